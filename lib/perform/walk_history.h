// The slots that the walker has lately crossed, laid out in time. A slot with a group in it has
// notes still to come, and they are played even if the walker has moved on.
#ifndef WEND_PERFORM_WALK_HISTORY_H
#define WEND_PERFORM_WALK_HISTORY_H

#include "perform/feel.h"
#include "perform/walker.h"

enum {
    KEPT_WALKED_SLOTS = 256,
};

typedef struct WalkedSlot {
    Crossing crossing;
    const Note *first;
    const Note *next;
    const Note *end;
    Tick start;   // straight
    Onset shared; // what its notes have in common
} WalkedSlot;

typedef struct WalkHistory {
    WalkedSlot ring[KEPT_WALKED_SLOTS];
    int64_t count;      // ever taken
    int64_t unfinished; // those before this one have played all their notes
    int64_t forgotten;  // those before this one are gone
    Tick slot_length;
} WalkHistory;

// Adds a slot that belongs at the straight time `start` and is heard from `now`.
void wend_walk_history_add(WalkHistory *history, const WendSong *song, const Grid *grid,
                           const Crossing *crossing, Tick start, Tick now);

// Takes over the slots that were walked in an earlier version of the song, on a map of the same
// shape. Their notes before `now` count as played.
void wend_walk_history_inherit(WalkHistory *history, const WalkHistory *old, const WendSong *song,
                               const Grid *grid, Tick now);

void wend_walk_history_clear(WalkHistory *history);

// When the next note is heard, or NEVER.
Tick wend_walk_history_due(const WalkHistory *history, const Grid *grid);

// Passes the notes that are due by `now` to `play`.
void wend_walk_history_play(WalkHistory *history, const Grid *grid, Tick now, OnsetFunc play,
                            void *user);

// For one clip: passes the notes that its feel makes due after `since` and by `now` to `play`,
// whether played or not, oldest slot first. Returns when the next is due, or NEVER.
Tick wend_walk_history_play_moved(const WalkHistory *history, const Feel *feel, Tick since,
                                  Tick now, OnsetFunc play, void *user);

#endif
