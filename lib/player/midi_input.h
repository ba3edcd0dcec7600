// A player's MIDI inputs. A thread of its own turns what they bring into commands, which takes
// memory and a lock, and so is no job for the threads that they arrive on.
#ifndef WEND_PLAYER_MIDI_INPUT_H
#define WEND_PLAYER_MIDI_INPUT_H

#include "platform/realtime.h"
#include "player/clock_follower.h"
#include "player/playout.h"

typedef struct Knob {
    uint8_t value;
    bool unsent;
} Knob;

// All zeros is stopped.
typedef struct Attendant {
    Playout *playout;
    pthread_t thread;
    atomic_bool running;
    uint64_t sends_at_first; // that the engine had taken
    Follower follower;
    Knob knobs[128];
} Attendant;

// A playout that is `held` is let go by the clock's first Start, or paused by a command from
// elsewhere, which it must move to obey. Errors: MEMORY.
WendStatus wend_attendant_start(Attendant *attendant, Playout *playout,
                                WendDiagnostics *diagnostics);

void wend_attendant_stop(Attendant *attendant);

#endif
