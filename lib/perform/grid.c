#include "perform/grid.h"

Grid wend_grid(const WendSong *song)
{
    const Tick pair = 2 * song->swing.unit;
    const Tick second = llround((double)pair * song->swing.share);
    return (Grid){.meter = song->meters,
                  .bar = song->bar,
                  .pair = 2 * second == pair ? 0 : pair,
                  .second = second};
}

Tick wend_rebar(Tick tick, Tick now, Tick old_bar, Tick new_bar)
{
    if (tick == NEVER) {
        return NEVER;
    }
    return now + (tick - now) / old_bar * new_bar + (tick - now) % old_bar * new_bar / old_bar;
}

void wend_grid_change_meter(Grid *grid, const Meter *meter, Tick now)
{
    grid->origin = wend_rebar(grid->origin, now, grid->bar, meter->bar);
    grid->bars_before = wend_grid_bar_number(grid, now) - 1;
    grid->meter_start = now;
    grid->meter = meter;
    grid->bar = meter->bar;
}

Tick wend_grid_straighten(const Grid *grid, Tick heard)
{
    Tick low = heard - grid->pair;
    for (Tick high = heard + grid->pair; low < high;) {
        const Tick middle = low + (high - low) / 2;
        if (wend_grid_swing(grid, middle) < heard) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Tick wend_grid_swing_in_pair(const Grid *grid, Tick straight)
{
    const Tick in_bar = straight - wend_grid_bar_start(grid, straight);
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

Tick wend_grid_sync_point(const Grid *grid, Duration sync, Tick from)
{
    const Tick period = wend_meter_ticks(grid->meter, sync);
    if (period == 0) {
        return wend_grid_straighten(grid, from);
    }
    const Tick start = period < grid->bar ? wend_grid_bar_start(grid, from) : grid->origin;
    const Tick point = start + period * wend_grid_count(grid, start, period, from);
    return period < grid->bar ? MIN(point, start + grid->bar) : point;
}

Tick wend_grid_sync(const Grid *grid, Duration sync, Tick from)
{
    return sync.amount == 0 ? from : wend_grid_swing(grid, wend_grid_sync_point(grid, sync, from));
}
