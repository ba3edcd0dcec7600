// Bar lines and swing, in the song's ticks.
//
// Clips count in straight time, where slots are evenly spaced. Swing bends that into the time at
// which things are heard. Bar lines are the same in both.
#ifndef WEND_PERFORM_GRID_H
#define WEND_PERFORM_GRID_H

#include "song/song.h"

typedef struct Grid {
    const Meter *meter;
    Tick bar;
    Tick meter_start;    // the bar line at which this meter began,
    int64_t bars_before; // and the bars before that
    Tick origin;         // the bar line that clips, chords and syncs count from
    Tick pair;           // of the notes that swing; 0 if none do
    Tick second;         // where in its pair the second falls
} Grid;

Grid wend_grid(const WendSong *song);

static inline Tick wend_grid_bar_start(const Grid *grid, Tick tick)
{
    return tick - wend_floor_mod(tick - grid->meter_start, grid->bar);
}

// The bar that a time is in, from 1.
static inline int64_t wend_grid_bar_number(const Grid *grid, Tick tick)
{
    return grid->bars_before + wend_floor_div(tick - grid->meter_start, grid->bar) + 1;
}

// Starts a meter at the bar line `now`. The origin stays as many bars back as it was.
void wend_grid_change_meter(Grid *grid, const Meter *meter, Tick now);

// The time, or NEVER, that is as many bars after `now` as `tick` was before bars changed length.
Tick wend_rebar(Tick tick, Tick now, Tick old_bar, Tick new_bar);

// The first straight time that is heard at or after `heard`.
Tick wend_grid_straighten(const Grid *grid, Tick heard);

// wend_grid_swing() for a grid that has pairs.
Tick wend_grid_swing_in_pair(const Grid *grid, Tick straight);

// When a straight time is heard. It is never further off than `pair`.
static inline Tick wend_grid_swing(const Grid *grid, Tick straight)
{
    return grid->pair == 0 ? straight : wend_grid_swing_in_pair(grid, straight);
}

// How many of the straight times origin, origin + period and so on are heard before `until`.
int64_t wend_grid_count(const Grid *grid, Tick origin, Tick period, Tick until);

// The first multiple of `period`, in straight time, that is heard at or after `from`.
Tick wend_grid_multiple(const Grid *grid, Tick period, Tick from);

// When that multiple is heard.
Tick wend_grid_next(const Grid *grid, Tick period, Tick from);

// The first point of a `sync`, in straight time, that is heard at or after `from`. One shorter than
// a bar counts from each bar line, and a longer one from the origin.
Tick wend_grid_sync_point(const Grid *grid, Duration sync, Tick from);

// When that point is heard. For `now` it is `from` itself.
Tick wend_grid_sync(const Grid *grid, Duration sync, Tick from);

#endif
