// How a clip's notes are played: their lengths and velocities, and how `t` marks, `humanize` and
// the clip's own swing move them off the song's grid. All of it follows from the note and the seed.
#ifndef WEND_PERFORM_FEEL_H
#define WEND_PERFORM_FEEL_H

#include "perform/onset.h"

typedef struct Feel {
    const Clip *clip;
    const Grid *grid;
    Tick rate;  // that `t` marks are shares of
    Tick lead;  // the furthest that those marks and `humanize` move a note, either way
    Tick reach; // the same, with swing. If it is 0, the rest is not used.

    // A note that belongs at or after one of these times is not played before it.
    Tick entry; // when the clip came in
    Tick exit;  // when it is expected to stop, or NEVER
} Feel;

// Keeps `entry` and `exit`. `nudge` is the largest of its `t` marks, where ONE_SLOT is `rate`.
void wend_feel_load(Feel *feel, const Clip *clip, const Grid *grid, Tick rate, uint32_t nudge);

static inline void wend_feel_enter(Feel *feel, Tick now)
{
    feel->entry = now;
    feel->exit = NEVER;
}

// Sets `exit`, unless it is so near that notes from beyond it may have been played or held back.
void wend_feel_expect_exit(Feel *feel, Tick exit, Tick now);

// Moves an onset, but to no earlier than `earliest`, and returns when it is then due.
Tick wend_feel_move(const Feel *feel, Onset *onset, Tick earliest);

// Takes the clip's swing, or else the song's, out of a time at which a slot of this length is
// heard.
Tick wend_feel_straighten(const Clip *clip, const Grid *grid, Tick heard, Tick slot);

// When a note of this clip ends, in the song's time.
Tick wend_feel_note_end(const Clip *clip, const Grid *grid, const Onset *onset);

int32_t wend_feel_marked_velocity(const Clip *clip, const Onset *onset, const WrittenNote *written);

// `written` is the onset's note, with the marks of its hit.
static inline int32_t wend_feel_velocity(const Clip *clip, const Onset *onset,
                                         const WrittenNote *written)
{
    const bool plain = !(written->velocity | written->accent | written->ghost | onset->accent |
                         clip->velocity_spread);
    return plain ? clip->velocity : wend_feel_marked_velocity(clip, onset, written);
}

#endif
