// The player: the judge, the walker with the slots that it has lately crossed, and the chart.
#include "save/serialize.h"

static void tour_judge(const Archive *tour, Judge *judge)
{
    wend_serialize_heading(tour, "judge");
    judge->streak = wend_serialize_int(tour, judge->streak, 0, INT32_MAX);
    judge->level = wend_serialize_int(tour, judge->level, 0, judge->rules->level_count);
    judge->score = wend_serialize_whole(tour, judge->score, 0, NEVER);
    judge->automatic = wend_serialize_flag(tour, judge->automatic);
    judge->newest_hit = wend_serialize_whole(tour, judge->newest_hit, 0, FURTHEST);
    const uint64_t older =
        (uint64_t)wend_serialize_whole(tour, (int64_t)(judge->hits >> 32), 0, UINT32_MAX);
    judge->hits =
        older << 32 | (uint64_t)wend_serialize_whole(tour, (uint32_t)judge->hits, 0, UINT32_MAX);
    judge->idle_at = wend_serialize_tick_or_never(tour, judge->idle_at);
}

// Most paths of a large map have not been walked, so only the others are listed.
static void tour_passes(const Archive *tour, Walker *walker)
{
    const int32_t count = walker->map->path_names.count;
    wend_serialize_heading(tour, "walked");
    for (int32_t path = 0; tour->guide && path < count; path++) {
        int32_t next = path;
        while (!tour->restores && next < count && walker->passes[next] == 0) {
            next++;
        }
        path = wend_serialize_int(tour, next, path, count);
        if (path < count) {
            walker->passes[path] = wend_serialize_whole(tour, walker->passes[path], 0, FURTHEST);
        }
    }
}

static void tour_goal(const Archive *tour, Deck *deck)
{
    Walker *walker = &deck->walker;
    walker->goal = (Goal)wend_serialize_int(tour, walker->goal, GOAL_NONE, GOAL_ROUTE);
    if (walker->goal == GOAL_POINT) {
        const int32_t slots =
            walker->path == NOT_FOUND ? 0 : walker->map->paths[walker->path].info.slots;
        walker->goal_offset = (uint32_t)wend_serialize_whole(tour, walker->goal_offset, 0, slots);
        wend_serialize_require(tour,
                               walker->goal_offset != walker->offset &&
                                   walker->backward == (walker->goal_offset < walker->offset));
    } else if (walker->goal == GOAL_ROUTE) {
        walker->along_waypoint = wend_serialize_flag(tour, walker->along_waypoint);
        deck->route_command = wend_serialize_command(tour, deck->route_command, VERB_GO);
        walker->route = deck->route_command ? deck->route_command->route : NULL;
        wend_serialize_heading(tour, "waypoint");
        walker->waypoint = wend_serialize_int(tour, walker->waypoint, 0,
                                              walker->route ? walker->route->count - 1 : 0);
        wend_serialize_require(tour,
                               walker->route && wend_walker_can_follow(walker, walker->route));
    }
}

static void tour_walker(const Archive *tour, Deck *deck)
{
    Walker *walker = &deck->walker;
    wend_serialize_heading(tour, "walker");
    walker->path = wend_serialize_index(tour, walker->path, walker->map->path_names.count);
    if (walker->path == NOT_FOUND) {
        walker->place =
            wend_serialize_int(tour, walker->place, 0, walker->map->place_names.count - 1);
    } else {
        const Path *path = &walker->map->paths[walker->path];
        const int32_t offset =
            wend_serialize_int(tour, (int32_t)walker->offset, 0, path->info.slots);
        walker->offset = (uint32_t)offset;
        walker->backward = wend_serialize_flag(tour, walker->backward);
        walker->place = offset % path->info.slots == 0 ? path->ends[offset != 0] : NOT_FOUND;
    }
    tour_goal(tour, deck);
    tour_passes(tour, walker);
}

// A slot matters for as long as one of its notes could be sounding.
static int64_t first_that_matters(const Deck *deck)
{
    const WalkHistory *strides = &deck->strides;
    int64_t first = strides->forgotten;
    for (; first < strides->unfinished; first++) {
        const WalkedSlot *stride = &strides->ring[first % KEPT_WALKED_SLOTS];
        const Pattern *steps = deck->stage.song->map.paths[stride->crossing.path].steps;
        const Tick reach = (steps->longest_hold + MAX_GATE + 2) * strides->slot_length;
        if (stride->start + stride->shared.delay + reach > deck->bookmark.song_now) {
            break;
        }
    }
    return first;
}

static void tour_stride(const Archive *tour, Deck *deck, WalkedSlot *stride)
{
    const DeckContext *stage = &deck->stage;
    const Map *map = &stage->song->map;
    Crossing crossing = {
        .path = wend_serialize_int(tour, stride->crossing.path, 0, map->path_names.count - 1)};
    crossing.mirrored = wend_serialize_flag(tour, stride->crossing.mirrored);
    crossing.slot = (uint32_t)wend_serialize_whole(tour, stride->crossing.slot, 0,
                                                   map->paths[crossing.path].info.slots - 1);
    crossing.pass = wend_serialize_whole(tour, stride->crossing.pass, 0, FURTHEST);
    const Tick start = wend_serialize_tick(tour, stride->start);
    const Tick delay = wend_serialize_tick(tour, stride->shared.delay);
    if (tour->restores) {
        wend_walk_history_add(&deck->strides, stage->song, &stage->grid, &crossing, start,
                              wend_grid_swing(&stage->grid, start) + delay);
    }
    stride->next = stride->first + wend_serialize_whole(tour, stride->next - stride->first, 0,
                                                        stride->end - stride->first);
}

static void tour_strides(const Archive *tour, Deck *deck)
{
    WalkHistory *strides = &deck->strides;
    wend_serialize_heading(tour, "strides");
    const int64_t first = wend_serialize_whole(tour, first_that_matters(deck), 0, FURTHEST);
    const int64_t count = wend_serialize_whole(tour, strides->count - first, 0, KEPT_WALKED_SLOTS);
    if (tour->restores) {
        strides->count = strides->unfinished = strides->forgotten = first;
    }
    for (int64_t i = first; i < first + count; i++) {
        tour_stride(tour, deck, &strides->ring[i % KEPT_WALKED_SLOTS]);
    }
}

static void tour_strike(const Archive *tour, Strike *strike)
{
    strike->fixed = wend_serialize_flag(tour, strike->fixed);
    strike->step = (int16_t)wend_serialize_int(tour, strike->step, -MAX_STEP, MAX_STEP);
    strike->pitch.letters =
        wend_serialize_int(tour, strike->pitch.letters, -KEY_COUNT, 2 * KEY_COUNT);
    strike->pitch.key = wend_serialize_int(tour, strike->pitch.key, -KEY_COUNT, 2 * KEY_COUNT);
    strike->velocity = (uint8_t)wend_serialize_int(tour, strike->velocity, 0, 127);
    strike->accent = wend_serialize_flag(tour, strike->accent);
}

static void tour_chart_note(const Archive *tour, Deck *deck, ChartNote *note)
{
    const WendSong *song = deck->stage.song;
    wend_serialize_heading(tour, "note");
    note->id = (uint32_t)wend_serialize_whole(tour, note->id, 1, UINT32_MAX);
    note->lane = wend_serialize_int(tour, note->lane, 0, WEND_MAX_LANES - 1);
    note->state =
        wend_serialize_flag(tour, note->state == CHART_WAITING) ? CHART_WAITING : CHART_PLAYED;
    note->due = wend_serialize_tick(tour, note->due);
    note->part = &deck->parts[wend_serialize_int(tour, note->part ? note->part->index : 0, 0,
                                                 song->first_cue - 1)];
    const Track *track = note->part->track;
    wend_serialize_require(tour, track->info.chart);
    note->clip = &track->clips[wend_serialize_whole(
        tour, note->clip ? note->clip - track->clips : 0, 0, track->clip_count - 1)];
    note->onset.start = wend_serialize_tick(tour, note->onset.start);
    note->onset.end = wend_serialize_whole(tour, note->onset.end, note->onset.start, FURTHEST);
    note->onset.last = wend_serialize_whole(tour, note->onset.last, 0, FURTHEST);
    note->onset.accent = wend_serialize_flag(tour, note->onset.accent);
    tour_strike(tour, &note->strike);
}

void wend_serialize_gameplay(const Archive *tour, Deck *deck)
{
    const WendSong *song = deck->stage.song;
    Chart *chart = &deck->chart;
    tour_judge(tour, &deck->judge);
    if (song->map.path_names.count > 0) {
        tour_walker(tour, deck);
        tour_strides(tour, deck);
    }
    if (song->info.lane_count > 0) {
        wend_serialize_heading(tour, "chart");
        chart->last_id = (uint32_t)wend_serialize_whole(tour, chart->last_id, 0, UINT32_MAX);
        chart->count = wend_serialize_int(tour, chart->count, 0, MAX_ANNOUNCED);
        for (ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
            tour_chart_note(tour, deck, note);
        }
    }
}
