#include "command/parse.h"

#include "load/density.h"
#include "load/notation.h"
#include "load/song.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAYPOINTS = 256,
    MAX_LOADS = 256, // in one script
};

typedef struct Call {
    Parser *parser;
    CommandContext *context;
    LoadedSong *loading; // of the song that it is read for
    const WendSong *song;
    Command *command;
    Text verb;
    Text rest;
    const char *usage;
} Call;

static Text required(Call *call, Text text)
{
    if (wend_text_empty(text)) {
        wend_fail(call->parser, text, "something is missing; write: %s", call->usage);
    }
    return text;
}

static Text next_word(Call *call)
{
    return required(call, wend_text_take_word(&call->rest));
}

static Text all_the_rest(Call *call)
{
    Text text = wend_text_trim(call->rest);
    call->rest.at = call->rest.end;
    if (wend_text_length(text) > 1 && *text.at == '"' && text.end[-1] == '"') {
        text.at++;
        text.end--;
    }
    return required(call, text);
}

// Cuts a keyword and what follows it off the end, and returns what followed, if anything did.
static Text split_off(Call *call, const char *keyword)
{
    Text scan = call->rest;
    for (Text word; word = wend_text_take_word(&scan), !wend_text_empty(word);) {
        if (wend_text_is(word, keyword)) {
            call->rest.end = word.at;
            return required(call, wend_text_trim(scan));
        }
    }
    return scan;
}

static void split_off_over(Call *call)
{
    const Text duration = split_off(call, "over");
    if (!wend_text_empty(duration)) {
        call->command->duration = wend_parse_duration(call->parser, duration, "over");
    }
}

// A track's name wins over `wildcard`, which is the word for every track.
static void take_track_or(Call *call, const char *wildcard)
{
    const NameIndex *tracks = &call->song->track_names;
    const Text name = next_word(call);
    const bool named = wend_name_index_find(tracks, name.at, wend_text_length(name)) != NOT_FOUND;
    call->command->target = !named && wend_text_is(name, wildcard)
                                ? EVERY_TRACK
                                : wend_parse_reference(call->parser, name, "track", tracks);
}

static void parse_track(Call *call)
{
    take_track_or(call, "");
}

// Takes a track, which must not play drums or paths where a reason against them is given.
static const Track *take_track(Call *call, const char *not_drums, const char *not_paths)
{
    const Text where = wend_text_trim(call->rest);
    parse_track(call);
    if (call->parser->status) {
        return NULL;
    }
    const Track *track = &call->song->tracks[call->command->target];
    if (!track->info.has_notes) {
        wend_fail(call->parser, where, "%s plays audio, not notes", track->info.name);
    } else if (track->has_drums && not_drums) {
        wend_fail(call->parser, where, "%s plays drums, %s", track->info.name, not_drums);
    } else if (track->info.walks && not_paths) {
        wend_fail(call->parser, where, "%s plays the paths, %s", track->info.name, not_paths);
    }
    return track;
}

static const Param *take_param(Call *call)
{
    const Text name = next_word(call);
    const int32_t param =
        wend_parse_reference(call->parser, name, "param", &call->song->param_names);
    call->command->target = param;
    return param == NOT_FOUND ? NULL : &call->song->params[param];
}

static void parse_set(Call *call)
{
    const Param *param = take_param(call);
    if (param) {
        const char *name = call->song->param_names.names[call->command->target];
        call->command->number = wend_parse_param_value(call->parser, next_word(call), name, param);
    }
}

static void parse_pulse(Call *call)
{
    const Text name = wend_text_trim(call->rest);
    const Param *param = take_param(call);
    if (param && param->info.kind != WEND_PARAM_FLAG) {
        wend_fail(call->parser, name, "only a flag (true or false) can be pulsed; use set");
    }
}

static void parse_cue(Call *call)
{
    call->command->target = wend_parse_cue(call->parser, next_word(call), call->song);
}

static void require_paths(Call *call)
{
    if (call->song->map.path_names.count == 0) {
        wend_fail(call->parser, call->verb, "the song has no paths to walk");
    }
}

static Waypoint parse_waypoint(Call *call, Text name)
{
    const Map *map = &call->song->map;
    const NameIndex *const indexes[] = {&map->place_names, &map->path_names};
    for (size_t i = 0; i < COUNT_OF(indexes); i++) {
        const int32_t index = wend_name_index_find(indexes[i], name.at, wend_text_length(name));
        if (index != NOT_FOUND) {
            return (Waypoint){.is_path = indexes[i] == &map->path_names, .index = index};
        }
    }
    const size_t places = (size_t)map->place_names.count;
    const size_t paths = (size_t)map->path_names.count;
    const char **names = PARSER_NEW(call->parser, const char *, places + paths);
    if (names) {
        memcpy(names, map->place_names.names, places * sizeof *names);
        memcpy(names + places, map->path_names.names, paths * sizeof *names);
        wend_fail_not_among(call->parser, name, "place or path", names, places + paths);
    }
    return (Waypoint){0};
}

static void add_waypoint(Call *call, Route *route, Text name)
{
    const Map *map = &call->song->map;
    const Waypoint waypoint = parse_waypoint(call, name);
    const int32_t island = wend_waypoint_island(&waypoint, map);
    const int32_t start = call->song->walker.start;
    if (route->count == MAX_WAYPOINTS) {
        wend_fail(call->parser, name, "a route has at most %d places and paths", MAX_WAYPOINTS);
        return;
    }
    if (route->count > 0 && island != wend_waypoint_island(route->waypoints, map)) {
        wend_fail(call->parser, name, "no path leads to %.*s from the rest of the route",
                  SHOWN(name));
    } else if (island != map->places[start].island && !call->loading->may_have_jumped) {
        wend_fail(call->parser, name, "no path leads to %.*s from %s, where the walker starts",
                  SHOWN(name), map->place_names.names[start]);
    }
    route->waypoints[route->count++] = waypoint;
}

static void parse_go(Call *call)
{
    require_paths(call);
    Route *route = PARSER_NEW(call->parser, Route, 1);
    const size_t most = MIN(wend_text_length(call->rest) / 2 + 1, MAX_WAYPOINTS);
    Waypoint *waypoints = PARSER_NEW(call->parser, Waypoint, most);
    if (!route || !waypoints) {
        return;
    }
    route->waypoints = waypoints;
    do {
        const Text name = next_word(call);
        route->loops = wend_text_is(name, "loop");
        if (!route->loops) {
            add_waypoint(call, route, name);
        } else if (route->count == 0 || !wend_text_empty(wend_text_trim(call->rest))) {
            wend_fail(call->parser, name, "loop comes last, after the places: %s", call->usage);
        }
    } while (call->parser->status == WEND_OK && !wend_text_empty(wend_text_trim(call->rest)));
    if (call->parser->status == WEND_OK) {
        wend_route_plan(route, &call->song->map, &call->loading->survey);
    }
    call->command->route = route;
}

static void parse_at(Call *call)
{
    require_paths(call);
    const NameIndex *paths = &call->song->map.path_names;
    call->command->target = wend_parse_reference(call->parser, next_word(call), "path", paths);
    call->command->number = wend_parse_number(call->parser, next_word(call), "the fraction", 0, 1);
    call->loading->may_have_jumped = true;
}

static void parse_lane(Call *call)
{
    const int32_t lanes = (int32_t)call->song->info.lane_count;
    const Text lane = next_word(call);
    if (lanes == 0) {
        wend_fail(call->parser, lane, "the song has no chart, and so no lane %.*s", SHOWN(lane));
    }
    call->command->target = wend_parse_integer(call->parser, lane, "a lane", 0, lanes - 1);
}

// The age may be negative: a calibrated offset can put a tap after the moment that it arrives.
static void parse_tap(Call *call)
{
    const WendSong *song = call->song;
    const Text age = split_off(call, "ago");
    if (!wend_text_empty(age)) {
        call->command->duration = wend_parse_offset(call->parser, age, "ago");
    }
    if (llabs(wend_duration_micros(call->command->duration, song->bar, song->tempo)) >
        MAX_TAP_AGE) {
        wend_fail(call->parser, age, "a tap is at most 10s ago");
    }
    call->command->target = NO_LANE;
    if (wend_is_one_of(wend_text_peek(wend_text_trim(call->rest)), "-0123456789")) {
        parse_lane(call);
    }
}

static void parse_auto(Call *call)
{
    call->command->on = wend_parse_flag(call->parser, next_word(call), "auto");
}

static void parse_scale(Call *call)
{
    WendScale *scale = PARSER_NEW(call->parser, WendScale, 1);
    if (scale) {
        wend_parse_scale(call->parser, all_the_rest(call), call->song, scale);
    }
    call->command->scale = scale;
}

static void parse_tempo(Call *call)
{
    split_off_over(call);
    const Text text = all_the_rest(call);
    const Tempo tempo = wend_parse_tempo(call->parser, text);
    wend_check_density(call->parser, text, call->song->notes_per_beat, tempo);
    call->command->number = tempo;
}

static void parse_octave(Call *call)
{
    take_track(call, "which have no octave", NULL);
    call->command->number =
        wend_parse_integer(call->parser, next_word(call), "octave", MIN_OCTAVE, MAX_OCTAVE);
}

static void parse_direction(Call *call)
{
    take_track(call, NULL, "which turn reverses");
    call->command->direction = wend_parse_direction(call->parser, next_word(call));
}

static const Lanes *lanes_of(Call *call, Text text, const Pattern *pattern)
{
    const int32_t most = (int32_t)call->song->info.lane_count;
    Lanes *lanes = PARSER_NEW(call->parser, Lanes, 1);
    if (lanes && (!wend_lanes_add(lanes, pattern, true) || lanes->count > most)) {
        wend_fail(call->parser, text,
                  "there are more different notes here than the chart's %d lanes", most);
    }
    return lanes;
}

static void parse_steps(Call *call)
{
    const Track *track = take_track(call, "not steps", "not steps of its own");
    Steps *steps = PARSER_NEW(call->parser, Steps, 1);
    if (!track || !steps) {
        return;
    }
    Tick fastest = NEVER;
    for (int32_t i = 0; i < track->clip_count; i++) {
        const Tick rate = wend_song_ticks(call->song, track->clips[i].rate);
        fastest = track->clips[i].audio ? fastest : MIN(fastest, rate);
    }
    const Text text = all_the_rest(call);
    steps->pattern = wend_parse_steps(call->parser, text, fastest);
    if (steps->pattern) {
        wend_check_density(call->parser, text, wend_notes_per_beat(steps->pattern, fastest),
                           wend_fastest_tempo(call->song));
    }
    steps->lanes = track->info.chart ? lanes_of(call, text, steps->pattern) : NULL;
    call->command->steps = steps;
}

static void parse_solo(Call *call)
{
    take_track_or(call, "off");
}

static void parse_volume(Call *call)
{
    take_track_or(call, "all");
    call->command->number = wend_parse_number(call->parser, next_word(call), "volume", 0, 1);
    split_off_over(call);
}

static void parse_seek(Call *call)
{
    call->command->destination = wend_parse_time(call->parser, next_word(call), call->song->bar);
}

static void add_song(Call *call, Text where, const char *path, const WendSongOptions *options)
{
    Parser *parser = call->parser;
    CommandContext *context = call->context;
    if (++context->loads > MAX_LOADS) {
        wend_fail(parser, where, "past the limit of %d loads in a script", MAX_LOADS);
    }
    if (parser->status) {
        return;
    }
    WendSong *song = NULL;
    const WendStatus status = wend_song_load_after(call->song, parser->cost.values, path, options,
                                                   &song, parser->diagnostics);
    if (status == WEND_ERROR_MEMORY) {
        parser->status = status;
    } else if (status) {
        wend_fail(parser, where, "%s was not loaded", path);
    } else if ((call->command->loading = wend_batch_add_song(context->batch, parser, song))) {
        context->playing = context->newest;
        context->newest = call->command->loading;
        context->loaded_bytes += song->arena.size;
        parser->cost.values += song->cost.values;
        wend_parser_spend(parser, where, song->cost.pieces);
        wend_parser_read(parser, where, song->cost.bytes);
    }
}

static void parse_load(Call *call)
{
    split_off_over(call);
    const Text name = all_the_rest(call);
    const WendSongOptions options = {.size = sizeof options, .files = call->song->options.files};
    add_song(call, name, wend_parse_file_name(call->parser, name, call->song), &options);
}

static void parse_reload(Call *call)
{
    if (!call->song->from_file) {
        wend_fail(call->parser, call->verb,
                  "the song is not from a file, so it cannot be reloaded");
    }
    add_song(call, call->verb, call->song->info.file, &call->song->options);
}

static void parse_end(Call *call)
{
    split_off_over(call);
    call->command->sync = (Duration){IN_BARS, 1};
    if (!wend_text_empty(wend_text_trim(call->rest))) {
        call->command->sync = wend_parse_sync(call->parser, all_the_rest(call), call->song);
    }
}

static const struct {
    const char *name;
    const char *usage;
    void (*parse)(Call *call);
} verbs[VERB_COUNT] = {
    [VERB_SET] = {"set", "set NAME VALUE", parse_set},
    [VERB_PULSE] = {"pulse", "pulse FLAG", parse_pulse},
    [VERB_CUE] = {"cue", "cue NAME", parse_cue},
    [VERB_GO] = {"go", "go PLACE... [loop]", parse_go},
    [VERB_TURN] = {"turn", "turn", require_paths},
    [VERB_AT] = {"at", "at PATH FRACTION", parse_at},
    [VERB_MOVE] = {"move", "move", require_paths},
    [VERB_TAP] = {"tap", "tap [LANE] [ago DURATION]", parse_tap},
    [VERB_RELEASE] = {"release", "release LANE", parse_lane},
    [VERB_AUTO] = {"auto", "auto on, or auto off", parse_auto},
    [VERB_SCALE] = {"scale", "scale ROOT NAME", parse_scale},
    [VERB_TEMPO] = {"tempo", "tempo BPM [over DURATION]", parse_tempo},
    [VERB_OCTAVE] = {"octave", "octave TRACK N", parse_octave},
    [VERB_DIRECTION] = {"direction", "direction TRACK WAY", parse_direction},
    [VERB_STEPS] = {"steps", "steps TRACK STEPS", parse_steps},
    [VERB_MUTE] = {"mute", "mute TRACK", parse_track},
    [VERB_UNMUTE] = {"unmute", "unmute TRACK", parse_track},
    [VERB_SOLO] = {"solo", "solo TRACK, or solo off", parse_solo},
    [VERB_VOLUME] = {"volume", "volume TRACK 0..1 [over DURATION]", parse_volume},
    [VERB_PAUSE] = {"pause", "pause", NULL},
    [VERB_RESUME] = {"resume", "resume", NULL},
    [VERB_SEEK] = {"seek", "seek TIME", parse_seek},
    [VERB_LOAD] = {"load", "load SONG [over DURATION]", parse_load},
    [VERB_RELOAD] = {"reload", "reload", parse_reload},
    [VERB_END] = {"end", "end [SYNC] [over DURATION]", parse_end},
    [VERB_STOP] = {"stop", "stop", NULL},
};

static void parse_for(LoadedSong *loading, Parser *parser, CommandContext *context, Text text,
                      Command *command)
{
    const char *names[VERB_COUNT];
    for (size_t i = 0; i < VERB_COUNT; i++) {
        names[i] = verbs[i].name;
    }
    *command = (Command){.song = loading->song, .at = command->at, .original = command};
    Call call = {parser, context, loading, loading->song, command, .rest = text};
    call.verb = wend_text_take_word(&call.rest);
    command->verb = (Verb)wend_parse_keyword(parser, call.verb, "command", names, VERB_COUNT);
    call.usage = verbs[command->verb].usage;
    if (parser->status == WEND_OK && verbs[command->verb].parse) {
        verbs[command->verb].parse(&call);
    }
    const Text extra = wend_text_trim(call.rest);
    if (!wend_text_empty(extra)) {
        wend_fail(parser, extra, "'%.*s' is one thing too many; write: %s", SHOWN(extra),
                  call.usage);
    }
    // A tap's age is left off, because it is only known in full when the tap is applied.
    text.end = command->verb == VERB_TAP ? call.rest.end : text.end;
    command->text = wend_parser_string(parser, wend_text_trim(text));
}

static bool reads_for(LoadedSong *loading, const Parser *parser, CommandContext *context, Text text)
{
    Parser quiet = {.arena = parser->arena, .cost = parser->cost};
    parse_for(loading, &quiet, context, text, &(Command){0});
    return quiet.status == WEND_OK;
}

// Between a `load` and its bar line, a command may be meant for either song.
void wend_parse_command(Parser *parser, CommandContext *context, Text text, Command *command)
{
    Text rest = text;
    const bool for_playing = context->playing != context->newest &&
                             !wend_text_is(wend_text_take_word(&rest), "load reload") &&
                             !reads_for(context->newest, parser, context, text) &&
                             reads_for(context->playing, parser, context, text);
    parse_for(for_playing ? context->playing : context->newest, parser, context, text, command);
}
