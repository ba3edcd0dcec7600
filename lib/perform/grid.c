#include "perform/grid.h"

Grid wend_grid(const WendSong *song)
{
    const Tick pair = 2 * song->swing.unit;
    const Tick second = llround((double)pair * song->swing.share);
    return (Grid){song->bar, 2 * second == pair ? 0 : pair, second};
}

Tick wend_grid_swing(const Grid *grid, Tick straight)
{
    if (grid->pair == 0) {
        return straight;
    }
    const Tick in_bar = straight % grid->bar;
    const Tick in_pair = in_bar % grid->pair;
    const Tick half = grid->pair / 2;
    if (in_bar - in_pair + grid->pair > grid->bar) {
        return straight; // an odd note at the end of the bar has no partner
    }
    const Tick bent = in_pair < half
                          ? in_pair * grid->second
                          : half * grid->second + (in_pair - half) * (grid->pair - grid->second);
    return straight - in_pair + (bent + half / 2) / half;
}

int64_t wend_grid_count(const Grid *grid, Tick origin, Tick period, Tick until)
{
    int64_t count = MAX(until - grid->pair - origin, 0) / period;
    while (wend_grid_swing(grid, origin + count * period) < until) {
        count++;
    }
    return count;
}

Tick wend_grid_multiple(const Grid *grid, Tick period, Tick from)
{
    return period * wend_grid_count(grid, 0, period, from);
}

Tick wend_grid_next(const Grid *grid, Tick period, Tick from)
{
    return wend_grid_swing(grid, wend_grid_multiple(grid, period, from));
}

Tick wend_grid_sync(const Grid *grid, Tick period, Tick from)
{
    if (period == 0) {
        return from;
    }
    if (period >= grid->bar) {
        return wend_grid_next(grid, period, from);
    }
    const Tick in_bar = wend_grid_next(grid, period, from % grid->bar);
    return from - from % grid->bar + MIN(in_bar, grid->bar);
}
