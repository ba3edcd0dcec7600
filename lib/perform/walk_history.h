// The slots that the walker has lately crossed, laid out in time. A slot with a group in it has
// notes still to come, and they are played even if the walker has moved on.
#ifndef WEND_PERFORM_WALK_HISTORY_H
#define WEND_PERFORM_WALK_HISTORY_H

#include "perform/onset.h"
#include "perform/walker.h"

enum {
    KEPT_STRIDES = 256,
};

typedef struct Stride {
    Crossing crossing;
    const Note *first;
    const Note *next;
    const Note *end;
    Tick start;   // straight
    Onset shared; // what its notes have in common
} Stride;

typedef struct Strides {
    Stride ring[KEPT_STRIDES];
    int64_t count;      // ever taken
    int64_t unfinished; // those before this one have played all their notes
    int64_t forgotten;  // those before this one are gone
    Tick slot_length;
} Strides;

// Adds a slot that belongs at the straight time `start` and is heard from `now`.
void wend_strides_add(Strides *strides, const WendSong *song, const Grid *grid,
                      const Crossing *crossing, Tick start, Tick now);

void wend_strides_clear(Strides *strides);

// When the next note is heard, or NEVER.
Tick wend_strides_due(const Strides *strides, const Grid *grid);

// Gives out the notes that are due by `now`.
void wend_strides_play(Strides *strides, const Grid *grid, Tick now, OnsetFunc play, void *user);

// Goes over the notes of the slots that are kept, played or not, oldest first.
void wend_strides_recall(const Strides *strides, OnsetFunc play, void *user);

#endif
