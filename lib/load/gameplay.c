#include "load/gameplay.h"

#include "base/random.h"
#include "compose/path.h"
#include "load/notation.h"

#include <stdlib.h>
#include <string.h>

static void load_windows(Loader *loader, Field windows, JudgeRules *rules)
{
    static const SongKey keys[WINDOW_COUNT] = {KEY_PERFECT, KEY_GOOD, KEY_OK};
    const WendSong *song = loader->song;
    wend_field_check(loader, windows);
    Micros widest_given = 0;
    for (size_t grade = 0; grade < WINDOW_COUNT; grade++) {
        const Field window = wend_field(windows, keys[grade]);
        rules->windows[grade] = wend_field_duration(loader, window);
        const Micros width = wend_duration_micros(rules->windows[grade], song->bar, song->tempo);
        if (window.value && width < widest_given) {
            wend_fail(loader->parser, window.value->text,
                      "the windows widen from perfect to good to ok");
        } else if (window.value) {
            widest_given = width;
        }
    }
}

static void load_levels(Loader *loader, Field levels, JudgeRules *rules)
{
    Text text = wend_field_items(loader, levels);
    int32_t least = (int32_t)wend_keys[KEY_LEVELS].low;
    for (Text item; item = wend_text_take_item(&text), !wend_text_empty(item);) {
        if (rules->level_count == MAX_LEVELS) {
            wend_fail(loader->parser, item, "past the limit of %d levels", MAX_LEVELS);
            return;
        }
        least = wend_parse_integer(loader->parser, item, "the streak for this level", least,
                                   (int32_t)wend_keys[KEY_LEVELS].high);
        rules->levels[rules->level_count++] = least;
    }
}

// Unlike other durations it may be negative, for a player who is early.
static Micros load_offset(Loader *loader, Field field)
{
    const WendSong *song = loader->song;
    const Text text = wend_field_text(loader, field);
    const Duration duration = wend_parse_offset(loader->parser, text, "offset");
    const Micros offset = wend_duration_micros(duration, song->bar, song->tempo);
    if (offset > SECOND || offset < -SECOND) {
        wend_fail(loader->parser, text, "offset is at most a second either way");
    }
    return offset;
}

void wend_load_judge(Loader *loader, Field judge)
{
    JudgeRules *rules = &loader->song->judge;
    wend_field_check(loader, judge);
    rules->grid = wend_field_period(loader, wend_field(judge, KEY_GRID));
    load_windows(loader, wend_field(judge, KEY_WINDOWS), rules);
    load_levels(loader, wend_field(judge, KEY_LEVELS), rules);
    rules->offset = load_offset(loader, wend_field(judge, KEY_OFFSET));
    rules->idle = wend_field_duration(loader, wend_field(judge, KEY_IDLE));
    rules->points = wend_field_integer(loader, wend_field(judge, KEY_POINTS));
    rules->ramp = wend_field_duration(loader, wend_field(judge, KEY_RAMP));
}

// `go` takes places and paths in one list, which `loop` ends.
static const char *load_name(Loader *loader, Text text, const char *what)
{
    if (wend_text_is(text, "loop")) {
        wend_fail(loader->parser, text, "a %s cannot be named loop, a word of the go command",
                  what);
    }
    return wend_parse_new_name(loader->parser, text, what);
}

static int32_t load_place(Loader *loader, Field field)
{
    Map *map = &loader->song->map;
    const Text name = wend_field_text(loader, field);
    if (wend_name_index_find(&map->path_names, name.at, wend_text_length(name)) != NOT_FOUND) {
        wend_fail(loader->parser, name,
                  "'%.*s' is a path's name; a place needs another, so that "
                  "go can tell them apart",
                  SHOWN(name));
    }
    const int32_t known = wend_name_index_find(&map->place_names, name.at, wend_text_length(name));
    if (known != NOT_FOUND) {
        return known;
    }
    return wend_name_index_add(&map->place_names, load_name(loader, name, "place"));
}

static const Pattern *compose_path(Loader *loader, Field field, Field length, const Path *path)
{
    Parser *parser = loader->parser;
    const char *const *places = loader->song->map.place_names.names;
    const char *name = loader->song->map.path_names.names[path - loader->song->map.paths];
    const int32_t count = wend_field_integer(loader, length);
    if (!wend_parser_count_items(parser, field.key->text, (size_t)count)) {
        return NULL;
    }
    int32_t *steps = calloc((size_t)count, sizeof *steps);
    PatternItem *items = calloc((size_t)count, sizeof *items);
    const Pattern *pattern = NULL;
    if (steps && items) {
        wend_compose_path(loader->song->info.seed, name, places[path->ends[0]],
                          places[path->ends[1]], count, steps);
        for (int32_t i = 0; i < count; i++) {
            items[i] = (PatternItem){ITEM_NOTE,
                                     {.step = (int16_t)steps[i], .percent = ALWAYS},
                                     i * ONE_SLOT,
                                     (i + 1) * ONE_SLOT};
        }
        pattern = wend_pattern_new(parser->arena, items, (size_t)count, (uint32_t)count);
    }
    free(steps);
    free(items);
    wend_require_memory(parser, pattern != NULL);
    return pattern;
}

static void load_path(Loader *loader, Field field, Path *path)
{
    const WendSong *song = loader->song;
    wend_field_check(loader, field);
    path->where = wend_text_location(field.key->text);
    path->ends[0] = load_place(loader, wend_field(field, KEY_PATH_FROM));
    path->ends[1] = load_place(loader, wend_field(field, KEY_PATH_TO));
    const Field steps = wend_field(field, KEY_PATH_STEPS);
    const Field length = wend_field(field, KEY_PATH_LENGTH);
    if (steps.value && length.value) {
        wend_fail(loader->parser, length.key->text, "a path has steps or a length, not both");
    } else if (!steps.value && !length.value) {
        wend_fail(loader->parser, field.key->text,
                  "%s needs steps, or a length to compose them for, as in length: 8", field.name);
    }
    path->steps = length.value ? compose_path(loader, field, length, path)
                               : wend_parse_steps(loader->parser, wend_field_items(loader, steps),
                                                  song, wend_song_ticks(song, song->walker.slot));
    if (path->steps) {
        loader->song->walker.largest_nudge =
            MAX(song->walker.largest_nudge, path->steps->largest_nudge);
    }
}

static void load_moves(Loader *loader, Field moves)
{
    WendSong *song = loader->song;
    const Text text = wend_field_text(loader, moves);
    song->walker.on_tap = wend_text_is(text, "tap");
    if (wend_is_one_of(wend_text_peek(text), "tT") && !song->walker.on_tap) {
        wend_fail(loader->parser, text, "moves is tap, or a duration such as 1/8");
    }
    song->walker.slot = song->walker.on_tap
                            ? song->judge.grid
                            : wend_parse_period(loader->parser, text, "moves", song);
}

static uint64_t hash_path(uint64_t shape, const Map *map, const WendPathInfo *path)
{
    const char *const names[] = {path->name, map->place_names.names[path->from],
                                 map->place_names.names[path->to]};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        shape = wend_hash_text(shape, names[i], strlen(names[i]) + 1);
    }
    return wend_hash(shape, (uint64_t)path->slots);
}

static void fill_map_info(Loader *loader)
{
    WendSong *song = loader->song;
    Map *map = &song->map;
    const WendPathInfo **infos =
        PARSER_NEW(loader->parser, const WendPathInfo *, map->path_names.count);
    for (int32_t i = 0; infos && i < map->path_names.count; i++) {
        Path *path = &map->paths[i];
        path->info = (WendPathInfo){map->path_names.names[i], path->ends[0], path->ends[1],
                                    (int32_t)path->steps->slot_count};
        infos[i] = &path->info;
        map->fingerprint = hash_path(map->fingerprint, map, &path->info);
    }
    song->info.paths = infos;
    song->info.path_count = (uint32_t)map->path_names.count;
    song->info.places = map->place_names.names;
    song->info.place_count = (uint32_t)map->place_names.count;
    song->info.start_place = song->walker.start;
    song->info.moves_on_tap = song->walker.on_tap;
}

void wend_load_paths(Loader *loader, Field paths, Field walker)
{
    Parser *parser = loader->parser;
    Map *map = &loader->song->map;
    wend_field_check(loader, walker);
    load_moves(loader, wend_field(walker, KEY_MOVES));

    const size_t count = wend_field_limited_entries(loader, paths);
    if (count == 0 && walker.value) {
        wend_fail(parser, walker.key->text, "a walker needs paths to walk");
    }
    map->paths = PARSER_NEW(parser, Path, count);
    wend_loader_index(loader, &map->path_names, count);
    wend_loader_index(loader, &map->place_names, 2 * count);
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Text name = wend_field_entry(paths, i).key->text;
        wend_name_index_add(&map->path_names, load_name(loader, name, "path"));
    }
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        load_path(loader, wend_field_entry(paths, i), &map->paths[i]);
    }
    if (parser->status || !wend_require_memory(parser, wend_map_connect(map, parser->arena))) {
        return;
    }
    const Field start = wend_field(walker, KEY_WALKER_START);
    if (start.value) {
        const Text name = wend_field_text(loader, start);
        loader->song->walker.start = wend_parse_reference(parser, name, "place", &map->place_names);
    }
    fill_map_info(loader);
}
