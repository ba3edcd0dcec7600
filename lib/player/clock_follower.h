// Following another device's MIDI clock. It is a phase-locked loop whose output is ordinary
// commands, so that a recording replays it. It knows no device, thread or clock of its own.
#ifndef WEND_PLAYER_CLOCK_FOLLOWER_H
#define WEND_PLAYER_CLOCK_FOLLOWER_H

#include "player/clock_filter.h"
#include "player/phase_lock.h"
#include "player/timeline.h"

// All zeros waits for Start, with the song at its beginning and not playing.
typedef struct ClockFollower {
    bool joins; // set it to take pulses for a Start, until the leader sends Stop

    // What the leader has sent.
    ClockFilter filter;
    double received_at; // the last pulse, unfiltered
    int64_t next_pulse; // of the leader's song
    int64_t entry;      // the pulse with which it last began to play
    bool started;       // it has sent Start or Continue, and not Stop
    bool rolling;       // and its pulses are coming
    bool entering;      // the song has not been resumed yet
    bool moved;         // it has sent a position that the song has not moved to

    // What the engine has been sent.
    bool playing;
    int unsettled;  // blocks to wait for before its position shows that
    double seen_at; // its seconds when that was last counted
    PhaseLock lock;
    int64_t steered_at; // the pulse at which its tempo was last set
    int64_t checked_at; // and last checked
} ClockFollower;

void wend_clock_follower_receive(ClockFollower *follower, const TimedMessage *timed);

// Writes the commands that keep the song with the leader, or "". Call it at least once a block.
// `now` and the position's `heard_at` are on the clock of the messages.
void wend_clock_follower_steer(ClockFollower *follower, double now, const WendPosition *position,
                               char commands[FOLLOWER_TEXT_SIZE]);

#endif
