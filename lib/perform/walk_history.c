#include "perform/walk_history.h"

#include "base/random.h"

#include <string.h>

void wend_walk_history_add(WalkHistory *history, const WendSong *song, const Grid *grid,
                           const Crossing *crossing, Tick start, Tick now)
{
    const NoteList *list = &song->map.paths[crossing->path].steps->lists[crossing->mirrored];
    const char *name = song->map.path_names.names[crossing->path];
    history->ring[history->count % KEPT_WALKED_SLOTS] = (WalkedSlot){
        .crossing = *crossing,
        .first = list->notes + list->first[crossing->slot],
        .next = list->notes + list->first[crossing->slot],
        .end = list->notes + list->first[crossing->slot + 1],
        .start = start,
        // The chances are the path's, so that every walking track plays the same notes.
        .shared =
            {
                .delay = now - wend_grid_swing(grid, start),
                .pass = crossing->pass,
                .steps_pass = crossing->pass,
                .seed = wend_hash_text(song->info.seed, name, strlen(name)),
                .position = history->count,
            },
    };
    history->count++;
    history->forgotten = MAX(history->forgotten, history->count - KEPT_WALKED_SLOTS);
    history->unfinished = MAX(history->unfinished, history->forgotten);
}

void wend_walk_history_clear(WalkHistory *history)
{
    history->unfinished = history->forgotten = history->count;
}

static Onset onset_of(const WalkHistory *history, const WalkedSlot *walked, const Note *note)
{
    Onset onset = walked->shared;
    wend_onset_place(&onset, note, walked->start,
                     walked->start + note->held_slots * history->slot_length, history->slot_length);
    return onset;
}

Tick wend_walk_history_due(const WalkHistory *history, const Grid *grid)
{
    Tick due = NEVER;
    for (int64_t i = history->unfinished; i < history->count; i++) {
        const WalkedSlot *walked = &history->ring[i % KEPT_WALKED_SLOTS];
        if (walked->next < walked->end) {
            const Onset onset = onset_of(history, walked, walked->next);
            due = MIN(due, wend_onset_due(&onset, grid));
        }
    }
    return due;
}

void wend_walk_history_play(WalkHistory *history, const Grid *grid, Tick now, OnsetFunc play,
                            void *user)
{
    for (int64_t i = history->unfinished; i < history->count; i++) {
        WalkedSlot *walked = &history->ring[i % KEPT_WALKED_SLOTS];
        for (; walked->next < walked->end; walked->next++) {
            const Onset onset = onset_of(history, walked, walked->next);
            if (wend_onset_due(&onset, grid) > now) {
                break;
            }
            play(user, &onset);
        }
        history->unfinished += i == history->unfinished && walked->next == walked->end;
    }
}

Tick wend_walk_history_play_moved(const WalkHistory *history, const Feel *feel, Tick since,
                                  Tick now, OnsetFunc play, void *user)
{
    Tick next = NEVER;
    for (int64_t i = history->forgotten; i < history->count; i++) {
        const WalkedSlot *walked = &history->ring[i % KEPT_WALKED_SLOTS];
        const Tick latest = walked->start + walked->shared.delay + history->slot_length +
                            feel->grid->pair + feel->reach;
        for (const Note *note = walked->first; latest > since && note < walked->end; note++) {
            // No note can come before the move that calls for it.
            const Tick moved = wend_grid_swing(feel->grid, walked->start) + walked->shared.delay;
            Onset onset = onset_of(history, walked, note);
            const Tick due = feel->reach ? wend_feel_move(feel, &onset, moved)
                                         : wend_onset_due(&onset, feel->grid);
            if (due > now) {
                next = MIN(next, due);
            } else if (due > since) {
                play(user, &onset);
            }
        }
    }
    return next;
}

static void skip(void *user, const Onset *onset)
{
    (void)user;
    (void)onset;
}

void wend_walk_history_inherit(WalkHistory *history, const WalkHistory *old, const WendSong *song,
                               const Grid *grid, Tick now)
{
    history->count = history->unfinished = history->forgotten = old->forgotten;
    for (int64_t i = old->forgotten; i < old->count; i++) {
        const WalkedSlot *walked = &old->ring[i % KEPT_WALKED_SLOTS];
        wend_walk_history_add(history, song, grid, &walked->crossing, walked->start,
                              wend_grid_swing(grid, walked->start) + walked->shared.delay);
    }
    wend_walk_history_play(history, grid, now - 1, skip, NULL);
}
