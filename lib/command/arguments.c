#include "command/arguments.h"

#include "base/controller_thru.h"
#include "command/loading.h"
#include "command/step_recording.h"
#include "load/chords.h"
#include "load/clips.h"
#include "load/density.h"
#include "load/notation.h"
#include "load/scale.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAYPOINTS = 256,
};

// A track's name wins over `wildcard`, which is the word for every track.
static void take_track_or(CommandReader *reader, const char *wildcard)
{
    const NameIndex *tracks = &reader->song->track_names;
    const Text name = next_word(reader);
    const bool named = wend_name_index_find(tracks, name.at, wend_text_length(name)) != NOT_FOUND;
    reader->command->target = !named && wend_text_is(name, wildcard)
                                  ? EVERY_TRACK
                                  : wend_parse_reference(reader->parser, name, "track", tracks);
}

static void parse_track(CommandReader *reader)
{
    take_track_or(reader, "");
}

// Takes a track, which must not play drums or paths where a reason against them is given.
static const Track *take_track(CommandReader *reader, const char *not_drums, const char *not_paths)
{
    const Text where = wend_text_trim(reader->rest);
    parse_track(reader);
    if (reader->parser->status) {
        return NULL;
    }
    const Track *track = &reader->song->tracks[reader->command->target];
    if (!track->info.has_notes) {
        wend_fail(reader->parser, where, "%s plays audio, not notes", track->info.name);
    } else if (track->has_drums && not_drums) {
        wend_fail(reader->parser, where, "%s plays drums, %s", track->info.name, not_drums);
    } else if (track->info.walks && not_paths) {
        wend_fail(reader->parser, where, "%s plays the paths, %s", track->info.name, not_paths);
    }
    return track;
}

static const Param *take_param(CommandReader *reader)
{
    const Text name = next_word(reader);
    const int32_t param =
        wend_parse_reference(reader->parser, name, "param", &reader->song->param_names);
    reader->command->target = param;
    return param == NOT_FOUND ? NULL : &reader->song->params[param];
}

static void parse_set(CommandReader *reader)
{
    const Param *param = take_param(reader);
    if (param) {
        const char *name = reader->song->param_names.names[reader->command->target];
        reader->command->number =
            wend_parse_param_value(reader->parser, next_word(reader), name, param);
    }
    const Text duration = split_off(reader, "over");
    if (!param || wend_text_empty(duration)) {
        return;
    }
    if (param->info.kind != WEND_PARAM_NUMBER) {
        wend_fail(reader->parser, duration,
                  "only a number can change gradually; to set %s later, write next bar set ...",
                  param->info.name);
    }
    reader->command->duration = wend_parse_duration(reader->parser, duration, "over");
}

static void parse_pulse(CommandReader *reader)
{
    const Text name = wend_text_trim(reader->rest);
    const Param *param = take_param(reader);
    if (param && param->info.kind != WEND_PARAM_FLAG) {
        wend_fail(reader->parser, name, "only a flag (true or false) can be pulsed; use set");
    }
}

static void parse_cue(CommandReader *reader)
{
    reader->command->target = wend_parse_cue(reader->parser, next_word(reader), reader->song);
}

static void require_paths(CommandReader *reader)
{
    if (reader->song->map.path_names.count == 0) {
        wend_fail(reader->parser, reader->verb, "the song has no paths to walk");
    }
}

static Waypoint parse_waypoint(CommandReader *reader, Text name)
{
    const Map *map = &reader->song->map;
    const NameIndex *const indexes[] = {&map->place_names, &map->path_names};
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        const int32_t index = wend_name_index_find(indexes[i], name.at, wend_text_length(name));
        if (index != NOT_FOUND) {
            return (Waypoint){.is_path = indexes[i] == &map->path_names, .index = index};
        }
    }
    const size_t places = (size_t)map->place_names.count;
    const size_t paths = (size_t)map->path_names.count;
    const char **names = PARSER_NEW(reader->parser, const char *, places + paths);
    if (names) {
        memcpy(names, map->place_names.names, places * sizeof *names);
        memcpy(names + places, map->path_names.names, paths * sizeof *names);
        wend_fail_not_among(reader->parser, name, "place or path", names, places + paths);
    }
    return (Waypoint){0};
}

static void add_waypoint(CommandReader *reader, Route *route, Text name)
{
    const Map *map = &reader->song->map;
    const Waypoint waypoint = parse_waypoint(reader, name);
    const int32_t component = wend_waypoint_component(&waypoint, map);
    const int32_t start = reader->song->walker.start;
    if (route->count == MAX_WAYPOINTS) {
        wend_fail(reader->parser, name, "a route has at most %d places and paths", MAX_WAYPOINTS);
        return;
    }
    if (route->count > 0 && component != wend_waypoint_component(route->waypoints, map)) {
        wend_fail(reader->parser, name, "no path leads to %.*s from the rest of the route",
                  SHOWN(name));
    } else if (component != map->places[start].component && !reader->context->may_have_jumped) {
        wend_fail(reader->parser, name, "no path leads to %.*s from %s, where the walker starts",
                  SHOWN(name), map->place_names.names[start]);
    }
    route->waypoints[route->count++] = waypoint;
}

// Works out which way each of its paths is to be walked.
static void plan_route(CommandReader *reader, Route *route)
{
    Arena scratch = {0};
    RouteSearch search;
    if (wend_require_memory(reader->parser,
                            wend_route_search_init(&search, &reader->song->map, &scratch))) {
        wend_route_plan(route, &reader->song->map, &search);
    }
    wend_arena_free(&scratch);
}

static void parse_go(CommandReader *reader)
{
    require_paths(reader);
    Route *route = PARSER_NEW(reader->parser, Route, 1);
    const size_t most = MIN(wend_text_length(reader->rest) / 2 + 1, MAX_WAYPOINTS);
    Waypoint *waypoints = PARSER_NEW(reader->parser, Waypoint, most);
    if (!route || !waypoints) {
        return;
    }
    route->waypoints = waypoints;
    bool names_a_path = false;
    do {
        const Text name = next_word(reader);
        route->loops = wend_text_is(name, "loop");
        if (!route->loops) {
            add_waypoint(reader, route, name);
            names_a_path |= waypoints[route->count - 1].is_path;
        } else if (route->count == 0 || !wend_text_empty(wend_text_trim(reader->rest))) {
            wend_fail(reader->parser, name, "loop comes last, after the places: %s", reader->usage);
        }
    } while (reader->parser->status == WEND_OK && !wend_text_empty(wend_text_trim(reader->rest)));
    if (reader->parser->status == WEND_OK && names_a_path) {
        plan_route(reader, route);
    }
    reader->command->route = route;
}

static void parse_at(CommandReader *reader)
{
    require_paths(reader);
    const NameIndex *paths = &reader->song->map.path_names;
    reader->command->target =
        wend_parse_reference(reader->parser, next_word(reader), "path", paths);
    reader->command->number =
        wend_parse_number(reader->parser, next_word(reader), "the fraction", 0, 1);
    reader->context->may_have_jumped = true;
}

static void parse_lane(CommandReader *reader)
{
    const int32_t lanes = (int32_t)reader->song->info.lane_count;
    const Text lane = next_word(reader);
    if (lanes == 0) {
        wend_fail(reader->parser, lane, "the song has no chart, and so no lane %.*s", SHOWN(lane));
    }
    reader->command->target = wend_parse_integer(reader->parser, lane, "a lane", 0, lanes - 1);
}

// The age may be negative: a calibrated offset can put a tap after the moment that it arrives.
static void split_off_ago(CommandReader *reader)
{
    const WendSong *song = reader->song;
    const Text age = split_off(reader, "ago");
    if (!wend_text_empty(age)) {
        reader->command->duration = wend_parse_offset(reader->parser, age, "ago");
    }
    if (llabs(wend_duration_micros(reader->command->duration, song->bar, song->tempo)) >
        MAX_TAP_AGE) {
        wend_fail(reader->parser, age, "a %.*s is at most 10s ago", SHOWN(reader->verb));
    }
}

static void parse_tap(CommandReader *reader)
{
    split_off_ago(reader);
    reader->command->target = NO_LANE;
    if (wend_is_one_of(wend_text_peek(wend_text_trim(reader->rest)), "-0123456789")) {
        parse_lane(reader);
    }
}

static void parse_auto(CommandReader *reader)
{
    reader->command->on = wend_parse_flag(reader->parser, next_word(reader), "auto");
}

static void parse_scale(CommandReader *reader)
{
    WendScale *scale = PARSER_NEW(reader->parser, WendScale, 1);
    if (scale) {
        wend_parse_scale(reader->parser, all_the_rest(reader), reader->song, scale);
    }
    reader->command->scale = scale;
}

static void parse_chord(CommandReader *reader)
{
    const Text text = all_the_rest(reader);
    ChordSymbol *chord =
        wend_text_is(text, "off") ? NULL : PARSER_NEW(reader->parser, ChordSymbol, 1);
    if (chord) {
        *chord = wend_parse_chord(reader->parser, text);
    }
    reader->command->chord = chord;
}

static void parse_tempo(CommandReader *reader)
{
    split_off_over(reader);
    const Text text = all_the_rest(reader);
    const Tempo tempo = wend_parse_tempo(reader->parser, text);
    wend_check_density(reader->parser, text, reader->song->notes_per_beat, tempo);
    reader->command->number = tempo;
}

static void parse_octave(CommandReader *reader)
{
    take_track(reader, "which have no octave", NULL);
    reader->command->number =
        wend_parse_integer(reader->parser, next_word(reader), "octave", MIN_OCTAVE, MAX_OCTAVE);
}

static void parse_transpose(CommandReader *reader)
{
    const Text rest = reader->rest;
    take_track_or(reader, "all");
    if (reader->command->target != EVERY_TRACK) {
        reader->rest = rest;
        take_track(reader, "which have no steps to move", NULL);
    }
    reader->command->number = wend_parse_integer(
        reader->parser, next_word(reader), "the number of steps", -MAX_TRANSPOSE, MAX_TRANSPOSE);
}

static void parse_direction(CommandReader *reader)
{
    take_track(reader, NULL, "which turn reverses");
    reader->command->direction = wend_parse_direction(reader->parser, next_word(reader));
}

static const ChartLanes *lanes_of(CommandReader *reader, Text text, const Pattern *pattern)
{
    const int32_t most = (int32_t)reader->song->info.lane_count;
    ChartLanes *lanes = PARSER_NEW(reader->parser, ChartLanes, 1);
    if (lanes && (!wend_lanes_add(lanes, pattern, true) || lanes->count > most)) {
        wend_fail(reader->parser, text,
                  "there are more different notes here than the chart's %d lanes", most);
    }
    return lanes;
}

static void parse_steps(CommandReader *reader)
{
    const Track *track = take_track(reader, "not steps", "not steps of its own");
    Steps *steps = PARSER_NEW(reader->parser, Steps, 1);
    if (!track || !steps) {
        return;
    }
    Tick fastest = NEVER;
    for (int32_t i = 0; i < track->clip_count; i++) {
        const Tick rate = wend_song_ticks(reader->song, track->clips[i].rate);
        fastest = track->clips[i].audio ? fastest : MIN(fastest, rate);
    }
    const Text text = all_the_rest(reader);
    steps->pattern = wend_parse_steps(reader->parser, text, reader->song, fastest);
    if (steps->pattern) {
        wend_check_density(reader->parser, text, wend_notes_per_beat(steps->pattern, fastest),
                           wend_fastest_tempo(reader->song));
    }
    steps->lanes = track->info.chart ? lanes_of(reader, text, steps->pattern) : NULL;
    reader->command->steps = steps;
}

static void parse_key(CommandReader *reader)
{
    split_off_ago(reader);
    const Text key = next_word(reader);
    const Text velocity = next_word(reader);
    const bool all = wend_text_is(key, "all");
    reader->command->target =
        all ? EVERY_KEY
            : wend_parse_integer(reader->parser, key, "a key (60 is middle C)", 0, KEY_COUNT - 1);
    if (wend_text_is(velocity, "off")) {
        return;
    }
    reader->command->number = wend_parse_integer(reader->parser, velocity, "a velocity", 0, 127);
    if (all) {
        wend_fail(reader->parser, velocity, "all keys can only be released: key all off");
    }
}

static void parse_control(CommandReader *reader)
{
    const Text name = next_word(reader);
    const Controller controller = wend_parse_controller(reader->parser, name);
    if (controller.kind == WEND_CONTROL_CC && !wend_controller_passes_thru(controller.number)) {
        wend_fail(reader->parser, name,
                  "controller %d would change the track's sound or hold its notes; use another",
                  controller.number);
    }
    reader->command->control.controller = controller;
    reader->command->control.value =
        wend_parse_lane_value(reader->parser, next_word(reader), controller.kind);
}

// The most cells that the recording may need, in any of the track's clips and the song's meters.
static int64_t cells_to_record(CommandReader *reader, const Track *track, Text length)
{
    const WendSong *song = reader->song;
    int64_t most = 0;
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        for (const Meter *meter = song->meters; meter < song->meters + song->meter_count; meter++) {
            const Tick ticks = wend_meter_ticks(meter, reader->command->duration);
            const Tick rate = wend_meter_ticks(meter, clip->rate);
            most = MAX(most, (ticks + rate - 1) / rate * wend_recorded_cells_in_slot(rate));
            if (clip->length.amount > 0 && wend_meter_ticks(meter, clip->length) < ticks) {
                wend_fail(reader->parser, length,
                          "the length of %s is shorter than that; record less, or raise it",
                          clip->info.name);
            }
        }
    }
    if (most > MAX_RECORDED_CELLS) {
        wend_fail(reader->parser, length, "past the limit of %d sixteenths or slots in a recording",
                  MAX_RECORDED_CELLS);
    }
    return most;
}

static void parse_record(CommandReader *reader)
{
    Parser *parser = reader->parser;
    const Text name = wend_text_trim(reader->rest);
    const Track *track = take_track(reader, NULL, NULL);
    if (track && wend_track_cannot_record(track)) {
        wend_fail(parser, name, "%s %s; record on a track with steps or thru", track->info.name,
                  wend_track_cannot_record(track));
    }
    const Text length = all_the_rest(reader);
    reader->command->duration = wend_parse_period(parser, length, "a recording", reader->song);
    if (!track || parser->status) {
        return;
    }
    const int64_t cells = cells_to_record(reader, track, length);
    if (!parser->status &&
        wend_parser_count_items(parser, length, (size_t)cells * MAX_RECORDED_CHORD)) {
        reader->command->recording =
            wend_step_recording_new(parser->arena, (int32_t)cells, track->info.name);
        wend_require_memory(parser, reader->command->recording);
    }
}

static void parse_solo(CommandReader *reader)
{
    const NameIndex *tracks = &reader->song->track_names;
    Text rest = reader->rest;
    const Text sign = wend_text_take_word(&rest);
    const bool has_sign =
        wend_text_is(sign, "+ -") && wend_name_index_find(tracks, sign.at, 1) == NOT_FOUND;
    if (has_sign) {
        reader->command->solo.change = *sign.at == '+' ? SOLO_ADD : SOLO_REMOVE;
        reader->rest = rest;
    }
    take_track_or(reader, has_sign ? "" : "off");
    const size_t most = wend_text_length(reader->rest) / 2 + 2;
    const char **names = PARSER_NEW(reader->parser, const char *, MIN(most, WEND_MAX_TRACKS + 1));
    reader->command->solo.names = names;
    size_t count = 0;
    for (int32_t track = reader->command->target; names && track >= 0;) {
        size_t place = 0;
        while (place < count && names[place] != tracks->names[track]) {
            place++;
        }
        names[place] = tracks->names[track];
        count = MAX(count, place + 1);
        track = wend_text_empty(wend_text_trim(reader->rest))
                    ? NOT_FOUND
                    : wend_parse_reference(reader->parser, next_word(reader), "track", tracks);
    }
}

static void parse_volume(CommandReader *reader)
{
    take_track_or(reader, "all");
    reader->command->number =
        wend_parse_volume(reader->parser, next_with_unit(reader, "db"), "volume");
    split_off_over(reader);
}

// Lists what `trim` may name, the buses first. Returns how many, and sets `*bus_count`.
static size_t list_trims(const WendSong *song, const char **names, size_t *bus_count)
{
    size_t count = 0;
    names[count++] = TRACK_BUS;
    names[count++] = CUE_BUS;
    for (uint32_t i = 0; i < song->info.track_count; i++) {
        size_t place = 0;
        names[count] = song->tracks[i].info.bus;
        while (strcmp(names[place], names[count]) != 0) {
            place++;
        }
        count += place == count;
    }
    *bus_count = count;
    for (uint32_t i = 0; i < song->info.track_count; i++) {
        names[count++] = song->tracks[i].info.name;
    }
    names[count++] = "all";
    return count;
}

static void find_trim(CommandReader *reader, Text name, TrimTarget *trim)
{
    const char *names[2 * WEND_MAX_TRACKS + 3];
    size_t bus_count = 0;
    const size_t count = list_trims(reader->song, names, &bus_count);
    trim->name = wend_parser_string(reader->parser, name);
    size_t place = 0;
    while (place < count && strcmp(names[place], trim->name) != 0) {
        place++;
    }
    trim->kind = place < bus_count ? WEND_TRIM_BUS : WEND_TRIM_TRACK;
    if (wend_text_is(name, "all")) {
        *trim = (TrimTarget){.kind = WEND_TRIM_ALL, .name = "all"};
    } else if (place == count) {
        wend_fail_not_among(reader->parser, name, "bus or track", names, count);
    }
}

// After `bus` or `track`, the name may be one that only another song has.
static void parse_trim(CommandReader *reader)
{
    TrimTarget *trim = PARSER_NEW(reader->parser, TrimTarget, 1);
    if (!trim) {
        return;
    }
    const Text name = next_word(reader);
    split_off_over(reader);
    Text rest = reader->rest;
    wend_text_take_word(&rest);
    const Text third = wend_text_take_word(&rest);
    if (wend_text_is(name, "bus track") && !wend_text_empty(third) && !wend_text_is(third, "db")) {
        const bool is_bus = wend_text_is(name, "bus");
        trim->kind = is_bus ? WEND_TRIM_BUS : WEND_TRIM_TRACK;
        trim->name =
            wend_parse_new_name(reader->parser, next_word(reader), is_bus ? "bus" : "track");
    } else {
        find_trim(reader, name, trim);
    }
    trim->level = wend_parse_volume(reader->parser, next_with_unit(reader, "db"), "trim");
    reader->command->trim = trim;
}

static void parse_seek(CommandReader *reader)
{
    const Text place = next_word(reader);
    const NameIndex *sections = &reader->song->section_type.choices;
    reader->command->target = NOT_FOUND;
    if (sections->count > 0 &&
        !wend_text_take_number(&(Text){place.at, place.end, NULL}, &(double){0})) {
        reader->command->target = wend_parse_reference(reader->parser, place, "section", sections);
    } else {
        reader->command->destination = wend_parse_time(reader->parser, place, reader->song->bar);
    }
}

static void parse_end(CommandReader *reader)
{
    split_off_over(reader);
    reader->command->sync = (Duration){IN_BARS, 1};
    if (!wend_text_empty(wend_text_trim(reader->rest))) {
        reader->command->sync = wend_parse_sync(reader->parser, all_the_rest(reader), reader->song);
    }
}

// The first `next` has been taken off by take_next().
static void refuse_second_next(CommandReader *reader)
{
    wend_fail(reader->parser, reader->verb, "a command takes next only once");
}

static void (*const parsers[VERB_COUNT])(CommandReader *reader) = {
#define DECK_VERB(id, name, parser, ...) parser,
#define TRANSPORT_VERB(id, name, parser, ...) parser,
#include "command/verbs.def"
};

void wend_parse_arguments(CommandReader *reader)
{
    if (parsers[reader->command->verb]) {
        parsers[reader->command->verb](reader);
    }
}
