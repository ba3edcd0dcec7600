// A player's MIDI inputs. A thread of its own turns what they bring into commands, which takes
// memory and a lock, and so is no job for the threads that they arrive on.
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
    atomic_bool running;
    uint64_t sends_at_first; // that the engine had taken
    ClockFollower follower;
    Knob knobs[128];
} MidiInput;

// A playout that is `held` is let go by the clock's first Start, or paused by a command from
// elsewhere, which it must move to obey. Errors: MEMORY.
WendStatus wend_midi_input_start(MidiInput *attendant, Playout *playout,
                                 WendDiagnostics *diagnostics);

void wend_midi_input_stop(MidiInput *attendant);

#endif
