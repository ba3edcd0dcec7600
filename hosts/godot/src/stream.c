#include "stream.h"

#include "errors.h"
#include "files.h"
#include "playback.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wend/compose.h>

// Values of Godot's PropertyHint.
enum {
    HINT_NONE = 0,
    HINT_RANGE = 1,
    HINT_ENUM_SUGGESTION = 3,
    HINT_FILE = 13
};

// The name, type and hint of each property.
#define PROPERTIES(X)                                 \
    X(file, STRING, HINT_FILE, "*.yaml,*.yml,*.json") \
    X(tune, STRING, HINT_ENUM_SUGGESTION, styles)     \
    X(theme, STRING, HINT_NONE, "")                   \
    X(scale, STRING, HINT_NONE, "")                   \
    X(tempo, STRING, HINT_NONE, "")                   \
    X(seed, STRING, HINT_NONE, "")                    \
    X(soundfont, STRING, HINT_FILE, "*.sf2,*.sf3")    \
    X(bars, INT, HINT_RANGE, "0,256,1,or_greater")    \
    X(extra_latency, FLOAT, HINT_RANGE, "0,0.5,0.001,or_greater,suffix:s")

#define ENUMERATE(name, ...) PROPERTY_##name,
typedef enum Property {
    PROPERTIES(ENUMERATE) PROPERTY_COUNT
} Property;

struct Stream {
    Instance instance;
    char *texts[PROPERTY_COUNT]; // null if empty
    double numbers[PROPERTY_COUNT];
    WendSong *song;
    WendFont *font;
    bool prepared;
};

// One for all streams, so that they share decoded recordings.
static WendAssets *assets;

WendStatus load_song(Stream *stream, WendSong **song, WendDiagnostics *errors)
{
    char *const *texts = stream->texts;
    const WendSongOptions options = {.size = sizeof options,
                                     .assets = assets,
                                     .scale = texts[PROPERTY_scale],
                                     .tempo = texts[PROPERTY_tempo],
                                     .seed = texts[PROPERTY_seed],
                                     .theme = texts[PROPERTY_theme]};
    if (!texts[PROPERTY_file] == !texts[PROPERTY_tune]) {
        drop(refuse("A WendStream needs either a `file` or a `tune`: set one of them."));
        return WEND_ERROR_ARGUMENT;
    }
    if (stream->prepared) {
        *song = stream->song;
        return WEND_OK;
    }
    const WendStatus status =
        texts[PROPERTY_file] ? wend_song_load_file(texts[PROPERTY_file], &options, song, errors)
                             : wend_song_load_tune(texts[PROPERTY_tune], &options, song, errors);
    wend_song_release(stream->song);
    stream->song = *song;
    return status;
}

// A font that is installed is never used, so that the game sounds the same for every player.
static WendStatus load_song_and_font(Stream *self, WendDiagnostics *errors)
{
    WendSong *song;
    const WendStatus status = load_song(self, &song, errors);
    if (status != WEND_OK) {
        return status;
    }
    const char *path = self->texts[PROPERTY_soundfont];
    path = path ? path : wend_song_info(song)->soundfont;
    path = path ? path : "builtin";
    if (self->font && strcmp(wend_font_name(self->font), path) == 0) {
        return WEND_OK;
    }
    wend_font_release(self->font);
    return wend_font_load_asset(assets, path, &self->font, errors);
}

static Variant prepare(const Call *call)
{
    Stream *self = call->self;
    WendDiagnostics *errors = wend_diagnostics_new();
    self->prepared = false;
    WendStatus status = load_song_and_font(self, errors);
    if (status == WEND_OK) {
        status = wend_song_decode(self->song, godot_mix_rate(), NULL, NULL, errors);
    }
    self->prepared = status == WEND_OK;
    return report(status, errors);
}

// The editor draws a thumbnail on another thread, while the user may be changing the properties.
static bool is_for_thumbnail(void)
{
    return to_bool(ask(singleton("Engine"), "is_editor_hint")) &&
           to_int(ask(singleton("OS"), "get_thread_caller_id")) !=
               to_int(ask(singleton("OS"), "get_main_thread_id"));
}

static Variant new_performance(Stream *self)
{
    const WendEngineOptions options = {.size = sizeof options,
                                       .bars = (uint32_t)(int64_t)self->numbers[PROPERTY_bars]};
    WendDiagnostics *errors = wend_diagnostics_new();
    WendEngine *engine = NULL;
    const bool failed = load_song_and_font(self, errors) ||
                        wend_engine_new(self->song, &options, &engine, errors) ||
                        wend_engine_use_synth(engine, self->font, godot_mix_rate(), errors);
    drop(report(WEND_OK, errors));
    if (failed) {
        wend_engine_free(engine);
        return NIL;
    }
    return new_playback(engine, from_object(self->instance.object));
}

static void instantiate_playback(void *instance, const GDExtensionConstTypePtr *arguments,
                                 void *result)
{
    (void)arguments;
    const Variant playback =
        is_for_thumbnail() ? new_object(&playback_class) : new_performance(instance);
    godot.ref_set_object(result, object_in(&playback));
    drop(playback);
}

static void add_path(Variant *paths, const char *path)
{
    if (path && strcmp(path, "builtin") != 0) {
        drop(CALL(copy(paths), "append", from_text(path)));
    }
}

// For exporting. It reports nothing, since it is tried on files that may not be songs.
static Variant list_files(const Call *call)
{
    Variant paths = new_value(TYPE(ARRAY));
    WendSong *song;
    if (load_song(call->self, &song, NULL) != WEND_OK) {
        return paths;
    }
    const WendSongInfo *info = wend_song_info(song);
    add_path(&paths, ((Stream *)call->self)->texts[PROPERTY_file]);
    add_path(&paths, info->soundfont);
    for (const char *const *tuning = info->tunings; *tuning; tuning++) {
        add_path(&paths, *tuning);
    }
    for (uint32_t track = 0; track < info->track_count; track++) {
        for (uint32_t clip = 0; clip < info->tracks[track]->clip_count; clip++) {
            add_path(&paths, info->tracks[track]->clips[clip]->audio);
        }
    }
    return paths;
}

static Variant get_property(const Call *call)
{
    const Stream *self = call->self;
    const Property property = *(const Property *)call->method->data;
    if (call->method->result.type == TYPE(STRING)) {
        return from_text(self->texts[property]);
    }
    const double number = self->numbers[property];
    return call->method->result.type == TYPE(INT) ? from_int((int64_t)number) : from_float(number);
}

static Variant set_property(const Call *call)
{
    Stream *self = call->self;
    const Property property = *(const Property *)call->method->data;
    if (call->method->parameters[0].type != TYPE(STRING)) {
        self->numbers[property] = to_float(copy(call->arguments[0]));
        return NIL;
    }
    free(self->texts[property]);
    self->texts[property] = to_text(copy(call->arguments[0]));
    if (!*self->texts[property]) {
        free(self->texts[property]);
        self->texts[property] = NULL;
    }
    self->prepared = false;
    return NIL;
}

static Variant new_stream(const Call *call)
{
    const Variant stream = new_object(&stream_class);
    drop(CALL(copy(&stream), call->method->data, copy(call->arguments[0])));
    return stream;
}

static void destroy(void *instance)
{
    Stream *self = instance;
    for (size_t i = 0; i < PROPERTY_COUNT; i++) {
        free(self->texts[i]);
    }
    wend_song_release(self->song);
    wend_font_release(self->font);
}

const Class stream_class = {
    .name = "WendStream",
    .parent = "AudioStream",
    .size = sizeof(Stream),
    .destroy = destroy,
    .virtuals = (const Virtual[]){{"_instantiate_playback", instantiate_playback}, {0}},
};

static void register_properties(void)
{
    char styles[512] = "";
    for (size_t i = 0; wend_style_name(i); i++) {
        const size_t length = strlen(styles);
        snprintf(styles + length, sizeof styles - length, i ? ",%s" : "%s", wend_style_name(i));
    }
#define REGISTER(key, kind, hint, hint_text)                                         \
    {                                                                                \
        static const Property property = PROPERTY_##key;                             \
        static const Method getter = {                                               \
            "get_" #key, get_property, {#key, TYPE(kind), NULL}, .data = &property}; \
        static const Method setter = {"set_" #key, set_property,                     \
                                      .parameters = {{#key, TYPE(kind), NULL}},      \
                                      .data = &property};                            \
        register_property(&stream_class, &getter, &setter, hint, hint_text);         \
    }
    PROPERTIES(REGISTER)
}

void register_stream(void)
{
    static const Method methods[] = {
        {"from_file",
         new_stream,
         {"stream", TYPE(OBJECT), "WendStream"},
         {{"path", TYPE(STRING), NULL}},
         GDEXTENSION_METHOD_FLAG_STATIC,
         "set_file"},
        {"from_tune",
         new_stream,
         {"stream", TYPE(OBJECT), "WendStream"},
         {{"style", TYPE(STRING), NULL}},
         GDEXTENSION_METHOD_FLAG_STATIC,
         "set_tune"},
        {"prepare", prepare, .result = {"error", TYPE(INT), NULL}},
        {"list_files", list_files, .result = {"paths", TYPE(ARRAY), NULL}},
    };
    assets = new_godot_assets();
    register_class(&stream_class);
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        register_method(&stream_class, &methods[i]);
    }
    register_properties();
}

void unregister_stream(void)
{
    unregister_class(&stream_class);
    wend_assets_release(assets);
}
