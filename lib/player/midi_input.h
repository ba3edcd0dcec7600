// A player's MIDI inputs, and the transport that it follows. A thread of its own turns what they
// bring into commands, which takes memory and a lock, and so cannot be done on the threads that
// they arrive on.
#ifndef WEND_PLAYER_MIDI_INPUT_H
#define WEND_PLAYER_MIDI_INPUT_H

#include "platform/clock.h"
#include "platform/thread.h"
#include "player/clock_follower.h"
#include "player/playout.h"

typedef struct Knob {
    uint8_t value;
    bool unsent;
} Knob;

// All zeros is stopped.
typedef struct MidiInput {
    Playout *playout;
    Thread thread;
    atomic_bool stopping;
    uint64_t initial_sends; // that the engine had accepted at the start, or from a follower
    ClockFollower follower;
    TransportFollower transport_follower;
    Knob knobs[128];
} MidiInput;

// A playout that is `held` begins at the clock's first Start. If a command comes from elsewhere
// before that, it begins paused, since only a running engine applies commands. False if its thread
// cannot be started.
bool wend_midi_input_start(MidiInput *input, Playout *playout);

void wend_midi_input_stop(MidiInput *input);

#endif
