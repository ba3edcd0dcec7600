#include "player/phase_lock.h"

#include "base/macros.h"

#include <math.h>

#define SLOWEST 4.0
#define FASTEST 2000.0

// An error is made up at a rate that would end it in this many beats.
#define CATCH_UP 0.5
#define MAX_SPEEDUP 0.5

void wend_phase_lock_settle(PhaseLock *lock, const WendPosition *position)
{
    lock->lag = position->beat - position->song_beat;
    lock->deck = position->deck;
}

double wend_phase_lock_error(PhaseLock *lock, double leader, const WendPosition *position)
{
    if (fabs(position->beat - position->song_beat - lock->lag) > 0.001) {
        const double grid = position->deck != lock->deck ? 0.25 : 1;
        lock->offset += grid * round((position->song_beat - leader - lock->offset) / grid);
    }
    wend_phase_lock_settle(lock, position);
    return leader + lock->offset - position->song_beat;
}

double wend_phase_lock_tempo(double leaders_tempo, double error)
{
    const double tempo = leaders_tempo * (1 + CLAMP(error / CATCH_UP, -MAX_SPEEDUP, MAX_SPEEDUP));
    return CLAMP(tempo, SLOWEST, FASTEST);
}
