// The player: the judge, the walker with the slots that it has lately crossed, and the chart.
#include "save/serialize.h"

static void serialize_judge(const Archive *archive, Judge *judge)
{
    wend_serialize_heading(archive, "judge");
    judge->streak = wend_serialize_int(archive, judge->streak, 0, INT32_MAX);
    judge->level = wend_serialize_int(archive, judge->level, 0, judge->rules->level_count);
    judge->score = wend_serialize_whole(archive, judge->score, 0, NEVER);
    judge->automatic = wend_serialize_flag(archive, judge->automatic);
    judge->newest_hit = wend_serialize_whole(archive, judge->newest_hit, 0, FURTHEST);
    const uint64_t older =
        (uint64_t)wend_serialize_whole(archive, (int64_t)(judge->hits >> 32), 0, UINT32_MAX);
    judge->hits =
        older << 32 | (uint64_t)wend_serialize_whole(archive, (uint32_t)judge->hits, 0, UINT32_MAX);
    judge->idle_at = wend_serialize_tick_or_never(archive, judge->idle_at);
}

// Most paths of a large map have not been walked, so only the others are listed.
static void serialize_passes(const Archive *archive, Walker *walker)
{
    const int32_t count = walker->map->path_names.count;
    wend_serialize_heading(archive, "walked");
    for (int32_t path = 0; archive->codec && path < count; path++) {
        int32_t next = path;
        while (!archive->restores && next < count && walker->passes[next] == 0) {
            next++;
        }
        path = wend_serialize_int(archive, next, path, count);
        if (path < count) {
            walker->passes[path] = wend_serialize_whole(archive, walker->passes[path], 0, FURTHEST);
        }
    }
}

static void serialize_goal(const Archive *archive, Deck *deck)
{
    Walker *walker = &deck->walker;
    walker->goal = (Goal)wend_serialize_int(archive, walker->goal, GOAL_NONE, GOAL_ROUTE);
    if (walker->goal == GOAL_POINT) {
        const int32_t slots =
            walker->path == NOT_FOUND ? 0 : walker->map->paths[walker->path].info.slots;
        walker->goal_offset =
            (uint32_t)wend_serialize_whole(archive, walker->goal_offset, 0, slots);
        wend_serialize_require(archive,
                               walker->goal_offset != walker->offset &&
                                   walker->backward == (walker->goal_offset < walker->offset));
    } else if (walker->goal == GOAL_ROUTE) {
        walker->along_waypoint = wend_serialize_flag(archive, walker->along_waypoint);
        deck->route_command = wend_serialize_command(archive, deck->route_command, VERB_GO);
        walker->route = deck->route_command ? deck->route_command->route : NULL;
        wend_serialize_heading(archive, "waypoint");
        walker->waypoint = wend_serialize_int(archive, walker->waypoint, 0,
                                              walker->route ? walker->route->count - 1 : 0);
        wend_serialize_require(archive,
                               walker->route && wend_walker_can_follow(walker, walker->route));
    }
}

static void serialize_walker(const Archive *archive, Deck *deck)
{
    Walker *walker = &deck->walker;
    wend_serialize_heading(archive, "walker");
    walker->path = wend_serialize_index(archive, walker->path, walker->map->path_names.count);
    if (walker->path == NOT_FOUND) {
        walker->place =
            wend_serialize_int(archive, walker->place, 0, walker->map->place_names.count - 1);
    } else {
        const Path *path = &walker->map->paths[walker->path];
        const int32_t offset =
            wend_serialize_int(archive, (int32_t)walker->offset, 0, path->info.slots);
        walker->offset = (uint32_t)offset;
        walker->backward = wend_serialize_flag(archive, walker->backward);
        walker->place = offset % path->info.slots == 0 ? path->ends[offset != 0] : NOT_FOUND;
    }
    serialize_goal(archive, deck);
    serialize_passes(archive, walker);
}

// A slot matters for as long as one of its notes could be sounding.
static int64_t first_that_matters(const Deck *deck)
{
    const WalkHistory *walk_history = &deck->walk_history;
    int64_t first = walk_history->forgotten;
    for (; first < walk_history->unfinished; first++) {
        const WalkedSlot *walked = &walk_history->ring[first % KEPT_WALKED_SLOTS];
        const Pattern *steps = deck->context.song->map.paths[walked->crossing.path].steps;
        const Tick reach = (steps->longest_hold + MAX_GATE + 2) * walk_history->slot_length;
        if (walked->start + walked->shared.delay + reach > deck->saved_position.song_now) {
            break;
        }
    }
    return first;
}

static void serialize_walked_slot(const Archive *archive, Deck *deck, WalkedSlot *walked)
{
    const DeckContext *context = &deck->context;
    const Map *map = &context->song->map;
    Crossing crossing = {
        .path = wend_serialize_int(archive, walked->crossing.path, 0, map->path_names.count - 1)};
    crossing.mirrored = wend_serialize_flag(archive, walked->crossing.mirrored);
    crossing.slot = (uint32_t)wend_serialize_whole(archive, walked->crossing.slot, 0,
                                                   map->paths[crossing.path].info.slots - 1);
    crossing.pass = wend_serialize_whole(archive, walked->crossing.pass, 0, FURTHEST);
    const Tick start = wend_serialize_tick(archive, walked->start);
    const Tick delay = wend_serialize_tick(archive, walked->shared.delay);
    if (archive->restores) {
        wend_walk_history_add(&deck->walk_history, context->song, &context->grid, &crossing, start,
                              wend_grid_swing(&context->grid, start) + delay);
    }
    walked->next = walked->first + wend_serialize_whole(archive, walked->next - walked->first, 0,
                                                        walked->end - walked->first);
}

static void serialize_walk_history(const Archive *archive, Deck *deck)
{
    WalkHistory *walk_history = &deck->walk_history;
    wend_serialize_heading(archive, "strides");
    const int64_t first = wend_serialize_whole(archive, first_that_matters(deck), 0, FURTHEST);
    const int64_t count =
        wend_serialize_whole(archive, walk_history->count - first, 0, KEPT_WALKED_SLOTS);
    if (archive->restores) {
        walk_history->count = walk_history->unfinished = walk_history->forgotten = first;
    }
    for (int64_t i = first; i < first + count; i++) {
        serialize_walked_slot(archive, deck, &walk_history->ring[i % KEPT_WALKED_SLOTS]);
    }
}

static void serialize_strike(const Archive *archive, Strike *strike)
{
    strike->fixed = wend_serialize_flag(archive, strike->fixed);
    strike->step = (int16_t)wend_serialize_int(archive, strike->step, -MAX_STEP, MAX_STEP);
    strike->pitch.letters =
        wend_serialize_int(archive, strike->pitch.letters, -KEY_COUNT, 2 * KEY_COUNT);
    strike->pitch.key = wend_serialize_int(archive, strike->pitch.key, -KEY_COUNT, 2 * KEY_COUNT);
    strike->velocity = (uint8_t)wend_serialize_int(archive, strike->velocity, 0, 127);
    strike->accent = wend_serialize_flag(archive, strike->accent);
}

static void serialize_chart_note(const Archive *archive, Deck *deck, ChartNote *note)
{
    const WendSong *song = deck->context.song;
    wend_serialize_heading(archive, "note");
    note->id = (uint32_t)wend_serialize_whole(archive, note->id, 1, UINT32_MAX);
    note->lane = wend_serialize_int(archive, note->lane, 0, WEND_MAX_LANES - 1);
    note->state =
        wend_serialize_flag(archive, note->state == CHART_WAITING) ? CHART_WAITING : CHART_PLAYED;
    note->due = wend_serialize_tick(archive, note->due);
    note->track = &deck->tracks[wend_serialize_int(archive, note->track ? note->track->index : 0, 0,
                                                   song->first_cue - 1)];
    const Track *spec = note->track->spec;
    wend_serialize_require(archive, spec->info.chart);
    note->clip = &spec->clips[wend_serialize_whole(
        archive, note->clip ? note->clip - spec->clips : 0, 0, spec->clip_count - 1)];
    note->onset.start = wend_serialize_tick(archive, note->onset.start);
    note->onset.end = wend_serialize_whole(archive, note->onset.end, note->onset.start, FURTHEST);
    note->onset.last = wend_serialize_whole(archive, note->onset.last, 0, FURTHEST);
    note->onset.accent = wend_serialize_flag(archive, note->onset.accent);
    serialize_strike(archive, &note->strike);
}

void wend_serialize_gameplay(const Archive *archive, Deck *deck)
{
    const WendSong *song = deck->context.song;
    Chart *chart = &deck->chart;
    serialize_judge(archive, &deck->judge);
    if (song->map.path_names.count > 0) {
        serialize_walker(archive, deck);
        serialize_walk_history(archive, deck);
    }
    if (song->info.lane_count > 0) {
        wend_serialize_heading(archive, "chart");
        chart->last_id = (uint32_t)wend_serialize_whole(archive, chart->last_id, 0, UINT32_MAX);
        chart->count = wend_serialize_int(archive, chart->count, 0, MAX_ANNOUNCED);
        for (ChartNote *note = chart->notes; note < chart->notes + chart->count; note++) {
            serialize_chart_note(archive, deck, note);
        }
    }
}
