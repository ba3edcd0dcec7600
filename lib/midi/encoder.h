// Events to the MIDI messages of one destination. Nothing here allocates.
//
// The events of a tick are gathered, and leave together as offs, then controllers, then ons. Each
// on is followed by exactly one off before its key is struck again, whichever tracks share it.
#ifndef WEND_MIDI_ENCODER_H
#define WEND_MIDI_ENCODER_H

#include "midi/message.h"

#include <wend/event.h>
#include <wend/song.h>

typedef struct MidiEvent {
    int64_t tick;
    double seconds;
    int track; // an off is on the track of its on
    MidiMessage message;
    // An off whose key an earlier track strikes at this tick. Whoever keeps the tracks apart must
    // see that it still comes first. These lead the messages of their tick.
    bool urgent;
} MidiEvent;

typedef void (*MidiSink)(void *user, const MidiEvent *event);

typedef struct TrackSet {
    uint64_t words[WEND_MAX_TRACKS / 64];
} TrackSet;

typedef struct MidiVoice {
    TrackSet holders;  // tracks whose notes keep it sounding: several, if they struck together
    TrackSet strikers; // tracks that strike it at this tick
    uint8_t owner;     // the track that its on went out on
    uint8_t striker;   // the loudest of the strikers
    uint8_t velocity;  // and how loud that is
    bool sounding;
    bool touched; // it is in the encoder's list
} MidiVoice;

typedef struct MidiLevel {
    double volume;
    int wanted; // the value of its volume controller, or -1 while the synth's own is to be kept
    int sent;
} MidiLevel;

typedef struct MidiEncoder {
    const WendSongInfo *song;
    MidiSink sink;
    void *user;
    int64_t tick; // being gathered
    double seconds;
    bool levels_touched;
    int touched_count;
    uint16_t touched[MIDI_VOICES];
    MidiVoice voices[MIDI_VOICES];
    MidiLevel levels[WEND_MAX_TRACKS];
} MidiEncoder;

// `song` must outlive the encoder.
void wend_midi_encoder_init(MidiEncoder *encoder, const WendSongInfo *song, MidiSink sink,
                            void *user);

// Sends a track's program and pan, if the song gives them. Call it before the first event.
void wend_midi_encoder_set_up(MidiEncoder *encoder, int track);

// Takes the next event. One of a later tick sends what was gathered.
void wend_midi_encoder_handle(MidiEncoder *encoder, const WendEvent *event);

// Sends what was gathered. Call it when no more events of that tick can come.
void wend_midi_encoder_flush(MidiEncoder *encoder);

#endif
