#include "perform/walk_history.h"

#include <string.h>

void wend_walk_history_add(WalkHistory *strides, const WendSong *song, const Grid *grid,
                           const Crossing *crossing, Tick start, Tick now)
{
    const Side *side = &song->map.paths[crossing->path].steps->sides[crossing->mirrored];
    const char *name = song->map.path_names.names[crossing->path];
    strides->ring[strides->count % KEPT_WALKED_SLOTS] = (WalkedSlot){
        .crossing = *crossing,
        .first = side->notes + side->first[crossing->slot],
        .next = side->notes + side->first[crossing->slot],
        .end = side->notes + side->first[crossing->slot + 1],
        .start = start,
        // The chances are the path's, so that every walking track plays the same notes.
        .shared =
            {
                .delay = now - wend_grid_swing(grid, start),
                .pass = crossing->pass,
                .dice = wend_hash_text(song->info.seed, name, strlen(name)),
                .turn = strides->count,
            },
    };
    strides->count++;
    strides->forgotten = MAX(strides->forgotten, strides->count - KEPT_WALKED_SLOTS);
    strides->unfinished = MAX(strides->unfinished, strides->forgotten);
}

void wend_walk_history_clear(WalkHistory *strides)
{
    strides->unfinished = strides->forgotten = strides->count;
}

static Onset onset_of(const WalkHistory *strides, const WalkedSlot *stride, const Note *note)
{
    Onset onset = stride->shared;
    wend_onset_place(&onset, note, stride->start,
                     stride->start + note->held_slots * strides->slot_length, strides->slot_length);
    return onset;
}

Tick wend_walk_history_due(const WalkHistory *strides, const Grid *grid)
{
    Tick due = NEVER;
    for (int64_t i = strides->unfinished; i < strides->count; i++) {
        const WalkedSlot *stride = &strides->ring[i % KEPT_WALKED_SLOTS];
        if (stride->next < stride->end) {
            const Onset onset = onset_of(strides, stride, stride->next);
            due = MIN(due, wend_onset_due(&onset, grid));
        }
    }
    return due;
}

void wend_walk_history_play(WalkHistory *strides, const Grid *grid, Tick now, OnsetFunc play,
                            void *user)
{
    for (int64_t i = strides->unfinished; i < strides->count; i++) {
        WalkedSlot *stride = &strides->ring[i % KEPT_WALKED_SLOTS];
        for (; stride->next < stride->end; stride->next++) {
            const Onset onset = onset_of(strides, stride, stride->next);
            if (wend_onset_due(&onset, grid) > now) {
                break;
            }
            play(user, &onset);
        }
        strides->unfinished += i == strides->unfinished && stride->next == stride->end;
    }
}

void wend_walk_history_recall(const WalkHistory *strides, OnsetFunc play, void *user)
{
    for (int64_t i = strides->forgotten; i < strides->count; i++) {
        const WalkedSlot *stride = &strides->ring[i % KEPT_WALKED_SLOTS];
        for (const Note *note = stride->first; note < stride->end; note++) {
            const Onset onset = onset_of(strides, stride, note);
            play(user, &onset);
        }
    }
}
