// Bar lines and swing, in the song's ticks.
//
// Clips count in straight time, where slots are evenly spaced. Swing bends that into the time at
// which things are heard. Bar lines are the same in both.
#ifndef WEND_PERFORM_GRID_H
#define WEND_PERFORM_GRID_H

#include "song/song.h"

typedef struct Grid {
    Tick bar;
    Tick pair;   // of the notes that swing; 0 if none do
    Tick second; // where in its pair the second falls
} Grid;

Grid wend_grid(const WendSong *song);

// When a straight time is heard. It is never further off than `pair`.
Tick wend_grid_swing(const Grid *grid, Tick straight);

// How many of the straight times origin, origin + period and so on are heard before `until`.
int64_t wend_grid_count(const Grid *grid, Tick origin, Tick period, Tick until);

// The first multiple of `period`, in straight time, that is heard at or after `from`.
Tick wend_grid_multiple(const Grid *grid, Tick period, Tick from);

// When that multiple is heard.
Tick wend_grid_next(const Grid *grid, Tick period, Tick from);

// The same for a `sync`: one shorter than a bar counts from each bar line, and 0 is `from` itself.
Tick wend_grid_sync(const Grid *grid, Tick period, Tick from);

#endif
