// A note of a pattern, placed in the song's time, but not yet given a pitch, a gate or a track.
#ifndef WEND_PERFORM_ONSET_H
#define WEND_PERFORM_ONSET_H

#include "base/random.h"
#include "perform/grid.h"

typedef struct Onset {
    const WrittenNote *written;
    Tick start; // straight
    Tick end;   // straight
    Tick last;  // the length of the share that the gate applies to
    Tick delay; // added after swing, for a tap off its grid point
    bool accent;
    int64_t pass;
    uint64_t seed;    // of the pattern or path, for its `?` marks
    int64_t position; // the slots played before this one
} Onset;

typedef void (*OnsetFunc)(void *user, const Onset *onset);

// Places a note whose first and last slots start at these times.
static inline void wend_onset_place(Onset *onset, const Note *note, Tick first_slot, Tick last_slot,
                                    Tick slot_length)
{
    onset->written = &note->written;
    onset->start = first_slot + wend_slot_ticks(note->start, slot_length);
    onset->end = last_slot + wend_slot_ticks(note->end, slot_length);
    onset->last = wend_slot_ticks(note->last, slot_length);
}

static inline Tick wend_onset_due(const Onset *onset, const Grid *grid)
{
    return wend_grid_swing(grid, onset->start) + onset->delay;
}

// Whether its `?` lets it play this time.
static inline bool wend_onset_plays(const Onset *onset)
{
    const WrittenNote *written = onset->written;
    if (written->passes) {
        return onset->pass % written->passes == written->on_pass;
    }
    if (written->percent == ALWAYS) {
        return true;
    }
    const uint64_t slot =
        wend_hash(wend_hash(onset->seed, PURPOSE_CHANCE), (uint64_t)onset->position);
    return wend_random_below(wend_hash(slot, written->draw), ALWAYS) < written->percent;
}

#endif
