// All that one output is sent: its tracks' events and the clock, as messages in order on the
// timeline. Nothing here allocates, or knows of a device.
#ifndef WEND_PLAYER_MIDI_OUTPUT_H
#define WEND_PLAYER_MIDI_OUTPUT_H

#include "midi/encoder.h"
#include "player/clock_out.h"
#include "player/routing.h"

typedef struct MidiOutputConfig {
    const Routes *routes;
    size_t output;
    bool sends_clock;
    TimedMidiSink sink;
    void *user;
} MidiOutputConfig;

typedef struct MidiOutput {
    MidiOutputConfig config;
    double start; // the performance's second 0, on the timeline: set it before the first event
    double lead;  // how far ahead of its messages it needs the events; it only grows
    MidiEncoder encoder;
    ClockOut clock;
    Throttle throttle;
} MidiOutput;

// The song's patches go out with the first release.
void wend_midi_output_init(MidiOutput *output, const MidiOutputConfig *config,
                           const WendSongInfo *song);

void wend_midi_output_handle(MidiOutput *output, const WendEvent *event);

// Passes on what is due before `until`. It must have had all the events of its last tick.
void wend_midi_output_release(MidiOutput *output, double until);

// Sends a device that was unplugged what it has missed, except for the notes.
void wend_midi_output_restore(MidiOutput *output);

#endif
