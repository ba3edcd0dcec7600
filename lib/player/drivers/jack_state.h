// The inside of the JACK client.
#ifndef WEND_PLAYER_DRIVERS_JACK_STATE_H
#define WEND_PLAYER_DRIVERS_JACK_STATE_H

#include "player/drivers/jack.h"

#include <jack/jack.h>

typedef struct JackMidiPort {
    MidiConnection connection;
    struct JackMidiPort *next;
    Jack *jack;
    jack_port_t *port;
    Ring *inbox;               // null for an output
    atomic_bool from_hardware; // of an input
    void *buffer;              // of this cycle
    jack_nframes_t last_frame; // that was written in it
} JackMidiPort;

struct Jack {
    jack_client_t *client;
    uint32_t sample_rate;
    _Atomic uint32_t cycle;
    atomic_bool lost;

    // Set before it plays.
    JackMidiPort *connections;
    jack_port_t *speakers[2];
    uint32_t speakers_cycle; // in which they were connected
    FillFunc fill;
    void *user;
    atomic_bool playing;

    // For the cycle's thread.
    int64_t frame; // the first of this cycle, on the timeline
    jack_nframes_t period;
    jack_nframes_t latency; // from the start of a cycle until its sound is heard
    float samples[2 * MAX_FILL];
};

// Takes in what an input has received, or empties an output.
void wend_jack_midi_begin_cycle(JackMidiPort *connection);

#endif
