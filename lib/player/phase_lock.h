// Keeping a song on a leader's beat, by small changes of its tempo.
#ifndef WEND_PLAYER_PHASE_LOCK_H
#define WEND_PLAYER_PHASE_LOCK_H

#include <wend/engine.h>

enum {
    FOLLOWER_TEXT_SIZE = 96, // of the commands that a follower gives at one time
};

// An error of more beats than this is corrected by a seek.
#define PHASE_TOO_FAR 2.0

// A change of tempo by more than this ratio is sent at once, and a smaller one each sixteenth.
#define LARGE_TEMPO_CHANGE 0.05

// It starts zeroed.
typedef struct PhaseLock {
    double offset; // beats that the song is meant to be ahead, after `load` or `seek`
    double lag;    // of the song behind the performance, which changes when it jumps
    uint32_t deck;
} PhaseLock;

// Accepts a jump that the follower made itself.
void wend_phase_lock_settle(PhaseLock *lock, const WendPosition *position);

// How many beats the song is behind `leader`, which is that one's beat at the same moment. If the
// song has jumped, it goes on from its new place: one that was loaded on the leader's nearest
// sixteenth, and one moved or paused by hand on its nearest beat.
double wend_phase_lock_error(PhaseLock *lock, double leader, const WendPosition *position);

// The tempo that makes up for `error`, within what the command `tempo` takes.
double wend_phase_lock_tempo(double leaders_tempo, double error);

#endif
