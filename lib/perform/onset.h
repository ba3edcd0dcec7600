// A note of a pattern, placed in the song's time, but not yet given a pitch, a gate or a track.
#ifndef WEND_PERFORM_ONSET_H
#define WEND_PERFORM_ONSET_H

#include "perform/context.h"

typedef struct Onset {
    const WrittenNote *written;
    const WrittenNote *hit; // of the rhythm, whose marks it takes too; or null
    Tick start;             // straight
    Tick end;               // straight
    Tick last;              // the length of the share that the gate applies to
    Tick delay; // added after swing, for a tap off its grid point, and for the clip's feel
    Tick slide; // how much later again the note is that it may slide into
    bool accent;
    int64_t pass;
    int64_t steps_pass; // for < >; it differs from `pass` under a rhythm
    uint64_t seed;      // of the pattern or path, for its `?` marks
    int64_t position;   // the slots played before this one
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

// Its note with the marks of its hit. `room` is used if it has a hit.
static inline const WrittenNote *wend_onset_note(const Onset *onset, WrittenNote *room)
{
    if (!onset->hit) {
        return onset->written;
    }
    *room = *onset->written;
    wend_written_add_marks(room, onset->hit);
    return room;
}

bool wend_onset_conditions_hold(const Onset *onset, const DeckContext *context);

// Whether its `?` and its `< >` let it play this time.
static inline bool wend_onset_plays(const Onset *onset, const DeckContext *context)
{
    const bool plain =
        !wend_written_is_conditional(onset->written) && !onset->written->turns && !onset->hit;
    return plain || wend_onset_conditions_hold(onset, context);
}

#endif
