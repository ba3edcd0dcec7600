// Loading a song: its top-level keys, and the public loaders.
#include "load/song.h"

#include "base/assets.h"
#include "base/random.h"
#include "base/sized_struct.h"
#include "load/chords.h"
#include "load/density.h"
#include "load/file.h"
#include "load/gameplay.h"
#include "load/params.h"
#include "load/scale.h"
#include "load/sections.h"
#include "load/tracks.h"
#include "load/tunes.h"
#include "load/typography.h"
#include "platform/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_TITLE_LENGTH = 1000,
};

static void load_version(Loader *loader, Field field)
{
    const int32_t newest = (int32_t)wend_keys[KEY_VERSION].high;
    const Text text = wend_field_text(loader, field);
    if (wend_parse_integer(loader->parser, text, field.name, 1, INT32_MAX) > newest) {
        wend_fail(loader->parser, field.value->text,
                  "this song needs a later Wend: this one reads format %d", newest);
    }
}

static bool comment_follows(Text text)
{
    TextOrigin whole;
    Text after = wend_text_after(text, &whole);
    wend_text_skip(&after, " \t");
    return wend_text_peek(after) == '#';
}

// A title is one line, however YAML was made to wrap it.
static const char *load_title(Loader *loader, Field field)
{
    const Node *given = field.value;
    if (given && given->kind == NODE_SCALAR && wend_text_empty(given->text) &&
        !comment_follows(given->text)) {
        return "";
    }
    const Text text = wend_field_text(loader, field);
    if (wend_text_length(text) > MAX_TITLE_LENGTH) {
        wend_fail(loader->parser, text, "a title has at most %d bytes", MAX_TITLE_LENGTH);
    }
    char *title = PARSER_NEW(loader->parser, char, wend_text_length(text) + 1);
    for (size_t i = 0; title && i < wend_text_length(text); i++) {
        title[i] = (char)((unsigned char)text.at[i] < ' ' ? ' ' : text.at[i]);
    }
    return title;
}

// A random seed that is short enough to type again.
static uint64_t draw_seed(const WendSong *song)
{
    return wend_random_below(wend_hash(wend_calendar_time(), (uintptr_t)song), 1000000000);
}

static void load_seed(Loader *loader, Field field)
{
    WendSongInfo *info = &loader->song->info;
    const Text text = wend_text_less_point_zero(wend_field_text(loader, field));
    info->seed_was_drawn = wend_text_is(text, "random");
    if (info->seed_was_drawn) {
        // A recording names one seed, which must then decide every song that it loads.
        info->seed = loader->before ? loader->before->info.seed : draw_seed(loader->song);
        return;
    }
    for (const char *digit = text.at; digit < text.end; digit++) {
        const uint64_t value = (uint64_t)(*digit - '0');
        if (!wend_is_digit(*digit) || info->seed > (UINT64_MAX - value) / 10) {
            wend_fail(loader->parser, text,
                      "seed is random, or a whole number from 0 that fits "
                      "64 bits, not '%.*s'",
                      SHOWN(text));
            return;
        }
        info->seed = info->seed * 10 + value;
    }
}

static const char *load_font_path(Loader *loader, Field field)
{
    if (!field.value) {
        return NULL;
    }
    const Text path = wend_field_text(loader, field);
    return wend_text_is(path, "builtin") ? "builtin"
                                         : wend_parse_file_name(loader->parser, path, loader->song);
}

static void load_opening_time(Loader *loader, Field top)
{
    WendSong *song = loader->song;
    wend_load_meter(loader, wend_field(top, KEY_METER));
    song->bar = song->meters->bar;
    song->info.meter_count = song->meters->count;
    song->info.meter_unit = song->meters->unit;
    song->tempo_plan =
        wend_load_tempo(loader, wend_field_or_option(loader, top, KEY_TEMPO, song->options.tempo));
    song->info.tempo = (double)song->tempo / ONE_BPM;
    loader->written_tempo = song->options.tempo
                                ? wend_load_tempo(loader, wend_field(top, KEY_TEMPO)).from
                                : song->tempo;
}

static uint64_t fingerprint_node(uint64_t hash, const Node *node)
{
    const Text text = wend_text_trim(node->text);
    hash = node->kind == NODE_SCALAR ? wend_hash_text(hash, text.at, wend_text_length(text)) : hash;
    for (size_t i = 0; i < node->count; i++) {
        hash = fingerprint_node(hash, node->items[i]);
    }
    return wend_hash(hash, node->count);
}

static uint64_t fingerprint(const Node *root, const WendSongOptions *options)
{
    const char *const texts[] = {options->scale,     options->tempo, options->octave,
                                 options->direction, options->rate,  options->instrument,
                                 options->channel};
    uint64_t hash = fingerprint_node(0, root);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        hash = wend_hash(texts[i] ? wend_hash_text(hash, texts[i], strlen(texts[i])) : hash, i);
    }
    // These came later, and a song without them keeps the fingerprint that older saves have.
    const char *const later[] = {options->gate, options->swing, options->theme, options->leap};
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        hash = later[i] ? wend_hash_text(wend_hash(hash, i), later[i], strlen(later[i])) : hash;
    }
    return hash;
}

static void warn_of_unused_option(Loader *loader, Field top, SongKey key, const char *option,
                                  const char *needed)
{
    const WendSong *song = loader->song;
    bool used = !option;
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        for (int32_t i = 0; !used && i < track->clip_count; i++) {
            used = wend_keys[key].sources >> track->clips[i].source & 1;
        }
    }
    if (!used) {
        wend_warn(loader->parser, wend_field_or_option(loader, top, key, option).key->text,
                  "%s does nothing without %s", wend_keys[key].name, needed);
    }
}

static void load_song(Loader *loader, const Node *root)
{
    WendSong *song = loader->song;
    const Field top = {wend_keys[KEY_SONG].name, root, root, KEY_SONG, NULL};
    load_version(loader, wend_field(top, KEY_VERSION)); // first: a later format may have other keys
    wend_refuse_track_keys(loader, top);
    wend_field_check(loader, top);
    song->info.title = load_title(loader, wend_field(top, KEY_TITLE));
    load_opening_time(loader, top);
    const Field scale = wend_field_or_option(loader, top, KEY_SCALE, song->options.scale);
    // A file that an option names is relative to the working directory.
    const bool from_here = song->options.scale && song->options.files == WEND_FILES_ANY &&
                           !wend_assets_are_hosted(song->info.assets);
    wend_parse_scale(loader->parser, wend_field_items(loader, scale), from_here ? NULL : song,
                     &song->scale);
    song->info.scale = song->scale.name;
    load_seed(loader, wend_field_or_option(loader, top, KEY_SEED, song->options.seed));
    song->swing =
        wend_field_swing(loader, wend_field_or_option(loader, top, KEY_SWING, song->options.swing));
    song->info.soundfont = load_font_path(loader, wend_field(top, KEY_SOUNDFONT));
    loader->scale_field = wend_field(top, KEY_SCALE);
    song->chords = wend_load_chords(loader, wend_field(top, KEY_CHORDS), NULL);
    wend_load_params(loader, wend_field(top, KEY_PARAMS));
    wend_load_judge(loader, wend_field(top, KEY_JUDGE));
    song->info.grid = (double)wend_song_ticks(song, song->judge.grid) / BEAT;
    wend_load_sections(loader, wend_field(top, KEY_SECTIONS));
    wend_load_form(loader, wend_field(top, KEY_SONG_FORM));
    wend_load_paths(loader, wend_field(top, KEY_PATHS), wend_field(top, KEY_WALKER));
    loader->has_mix = wend_field(top, KEY_MIX).value != NULL;
    loader->has_tunes = wend_tracks_name_tune(wend_field(top, KEY_TRACKS));
    wend_load_tracks(loader, wend_field(top, KEY_TRACKS), wend_field(top, KEY_CUES));
    wend_load_lead_ins(loader, wend_field(top, KEY_SECTIONS));
    wend_load_mix(loader, wend_field(top, KEY_MIX));
    if (loader->parser->status == WEND_OK) {
        wend_join_bands(song);
        warn_of_unused_option(loader, top, KEY_THEME, song->options.theme, "a tune");
        warn_of_unused_option(loader, top, KEY_LEAP, song->options.leap, "choose");
        song->notes_per_beat = wend_song_density(song);
        wend_check_density(loader->parser, wend_field(top, KEY_TRACKS).key->text,
                           song->notes_per_beat, wend_fastest_tempo(song));
    }
    song->fingerprint = loader->parser->status ? 0 : fingerprint(root, &song->options);
}

static void load_yaml(Loader *loader, Text file)
{
    Parser *parser = loader->parser;
    Parser tree_parser = {
        .arena = loader->scratch, .diagnostics = parser->diagnostics, .cost = parser->cost};
    const Node *root = wend_yaml_parse(&tree_parser, file);
    parser->status = tree_parser.status;
    parser->cost.values = tree_parser.cost.values;
    if (root) {
        load_song(loader, root);
        parser->cost.bytes = MAX(parser->cost.bytes, MAX(tree_parser.cost.bytes, root->bytes));
    }
}

// Bare steps are the song {tracks: {melody: {SOURCE: ...}}}.
static void load_bare_steps(Loader *loader, Text steps, const char *source)
{
    const char *const keys[] = {source, "melody", "tracks"};
    const Node value = {.text = steps};
    const Node *inner = &value;
    Node key_nodes[COUNT_OF(keys)];
    TextOrigin origins[COUNT_OF(keys)];
    const Node *pairs[COUNT_OF(keys)][2];
    Node maps[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        origins[i] = (TextOrigin){keys[i], steps.origin->start, 0};
        key_nodes[i] = (Node){.text = {keys[i], strchr(keys[i], '\0'), &origins[i]}};
        pairs[i][0] = &key_nodes[i];
        pairs[i][1] = inner;
        maps[i] = (Node){.kind = NODE_MAP, .text = steps, .items = pairs[i], .count = 2};
        inner = &maps[i];
    }
    if (wend_text_empty(wend_text_trim(steps))) {
        wend_fail(loader->parser, steps, "there are no steps; write some, such as 3 2 3 0 1 2");
    }
    load_song(loader, inner);
}

static const char *copy_string(Parser *parser, const char *text)
{
    return text ? wend_parser_string(parser, (Text){text, strchr(text, '\0'), NULL}) : NULL;
}

// The song keeps its options, so that `reload` can give them again.
static void copy_options(Parser *parser, WendSongOptions *kept, const WendSongOptions *given)
{
    parser->status = wend_sized_read(kept, sizeof *kept, given, parser->diagnostics);
    kept->size = sizeof *kept;
    const char **const texts[] = {&kept->scale,     &kept->tempo, &kept->seed,       &kept->octave,
                                  &kept->direction, &kept->rate,  &kept->instrument, &kept->channel,
                                  &kept->gate,      &kept->swing, &kept->theme,      &kept->leap};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = copy_string(parser, *texts[i]);
    }
}

typedef struct SongSource {
    const char *bare_key;
    const char *text;
    size_t length;
    const char *name;
    bool is_file;
    const WendSong *before;
    size_t values_spent;      // by the songs that its script has loaded so far
    const FileText *recorded; // in place of its Scala files
    bool confined;            // as in Parser
} SongSource;

// The options' own, or else those of the song before. Null if there are none.
static WendAssets *given_assets(const WendSongOptions *options, const WendSong *before)
{
    WendSongOptions read;
    wend_sized_read(&read, sizeof read, options, NULL);
    return read.assets ? read.assets : before ? before->info.assets : NULL;
}

static void set_source(Parser *parser, WendSong *song, const SongSource *source,
                       const WendSongOptions *options)
{
    song->loaded_at = (int64_t)wend_calendar_time();
    copy_options(parser, &song->options, options);
    song->info.file = copy_string(parser, source->name);
    // Where a host with free access goes to another song, its observer may follow.
    const WendSong *before = source->before;
    const bool moves = !before || (song->options.files == WEND_FILES_ANY && !source->confined &&
                                   strcmp(source->name, before->info.file) != 0);
    song->first_file = moves ? song->info.file : copy_string(parser, before->first_file);
    song->from_file = source->is_file;
    song->info.assets = wend_assets_hold(given_assets(options, source->before));
    wend_require_memory(parser,
                        song->info.assets || !wend_assets_new(NULL, &song->info.assets, NULL));
}

static void list_tunings(Parser *parser, WendSong *song)
{
    size_t count = 0;
    for (const FileText *file = parser->tunings; file; file = file->next) {
        count++;
    }
    const char **paths = PARSER_NEW(parser, const char *, count + 1);
    song->info.tunings = paths;
    song->tunings = parser->tunings;
    for (const FileText *file = parser->tunings; paths && file; file = file->next) {
        *paths++ = file->name;
    }
}

static WendStatus load(SongSource source, const WendSongOptions *options, WendSong **result,
                       WendDiagnostics *diagnostics)
{
    *result = NULL;
    Arena arena = {0};
    Arena scratch = {0};
    Parser parser = {.arena = &arena,
                     .diagnostics = diagnostics,
                     .cost.values = source.values_spent,
                     .recorded = source.recorded,
                     .confined = source.confined};
    parser.status = wend_file_check(source.name, source.text, source.length, diagnostics);
    WendSong *song = parser.status ? NULL : wend_song_new(&arena);
    if (wend_require_memory(&parser, song != NULL)) {
        set_source(&parser, song, &source, options);
    }
    // The song keeps its text, so that a later check can point into it.
    char *text = PARSER_NEW(&parser, char, source.length + 1);
    if (song && text) {
        memcpy(text, source.text, source.length);
        const size_t length = wend_join_surrogates(text, wend_plain_spaces(text, source.length));
        Loader loader = {
            .parser = &parser, .scratch = &scratch, .song = song, .before = source.before};
        TextOrigin origin;
        const Text file = wend_text_of_file(&origin, song->info.file, text, length);
        song->text = text;
        song->text_length = length;
        song->bare_key = source.bare_key;
        if (source.bare_key) {
            load_bare_steps(&loader, file, source.bare_key);
        } else {
            load_yaml(&loader, file);
        }
        list_tunings(&parser, song);
    }
    wend_arena_free(&scratch);
    if (!song || parser.status) {
        wend_assets_release(song ? song->info.assets : NULL);
        wend_arena_free(&arena);
        return parser.status;
    }
    song->arena = arena;
    song->cost = (LoadCost){parser.cost.items, MAX(parser.cost.bytes, source.length),
                            parser.cost.values - source.values_spent};
    *result = song;
    return WEND_OK;
}

WendStatus wend_song_load_text(const char *text, size_t length, const char *name,
                               const WendSongOptions *options, WendSong **song,
                               WendDiagnostics *diagnostics)
{
    const SongSource source = {.text = text, .length = length, .name = name ? name : "<song>"};
    return load(source, options, song, diagnostics);
}

WendStatus wend_song_load_steps(const char *steps, const WendSongOptions *options, WendSong **song,
                                WendDiagnostics *diagnostics)
{
    const SongSource source = {"steps", steps, strlen(steps), .name = "<steps>"};
    return load(source, options, song, diagnostics);
}

WendStatus wend_song_load_choose(const char *steps, const WendSongOptions *options, WendSong **song,
                                 WendDiagnostics *diagnostics)
{
    const SongSource source = {"choose", steps, strlen(steps), .name = "<choose>"};
    return load(source, options, song, diagnostics);
}

WendStatus wend_song_load_like(const char *steps, const WendSongOptions *options, WendSong **song,
                               WendDiagnostics *diagnostics)
{
    const SongSource source = {"like", steps, strlen(steps), .name = "<like>"};
    return load(source, options, song, diagnostics);
}

WendStatus wend_song_load_after(const WendSong *before, const Parser *script, const char *path,
                                const WendSongOptions *options, WendSong **song,
                                WendDiagnostics *diagnostics)
{
    *song = NULL;
    char *text = NULL;
    size_t length = 0;
    const FileText *recorded = script->recorded;
    WendStatus status = wend_file_read_or_take(&recorded, given_assets(options, before), path,
                                               &text, &length, diagnostics);
    if (status == WEND_OK) {
        const SongSource source = {NULL,
                                   text,
                                   length,
                                   path,
                                   true,
                                   before,
                                   script->cost.values,
                                   recorded,
                                   script->confined};
        status = load(source, options, song, diagnostics);
    }
    free(text);
    return status;
}

WendStatus wend_song_reseed(const WendSong *original, uint64_t seed, WendSong **song,
                            WendDiagnostics *diagnostics)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, seed);
    WendSongOptions options = original->options;
    options.seed = digits;
    const SongSource source = {original->bare_key,
                               original->text,
                               original->text_length,
                               original->info.file,
                               original->from_file,
                               original,
                               0,
                               original->tunings,
                               false};
    return load(source, &options, song, diagnostics);
}

WendStatus wend_song_load_file(const char *path, const WendSongOptions *options, WendSong **song,
                               WendDiagnostics *diagnostics)
{
    return wend_song_load_after(NULL, &(Parser){0}, path, options, song, diagnostics);
}
