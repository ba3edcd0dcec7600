// What the package's JavaScript cannot do through the public functions alone: fill in and read
// their structs. Options come in, and answers go out, as JSON. The caller frees returned text.
#include "describe.h"
#include "json_values.h"

#include <wend/wend.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

// Emscripten exports what is marked as used, which also needs no prototype.
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#define EXPORT __attribute__((used, visibility("default")))
#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))

// A file's handle, or 0 if it is not there.
IMPORT("open") void *host_open(void *folder, const char *path);
IMPORT("length") size_t host_length(void *file);
IMPORT("version") uint32_t host_version(void *file);
IMPORT("read") size_t host_read(void *folder, void *file, size_t offset, void *to, size_t count);
IMPORT("forget") void host_close(void *folder, void *file);
IMPORT("release") void host_release(void *folder);
IMPORT("busy") void host_busy(void);
IMPORT("midi")
void host_midi(void *user, uint32_t output, double seconds, const uint8_t *bytes, size_t length);

typedef struct WebEngine {
    WendEngine *engine;
    WendObserver *observer;
    WendMidiOut *midi;
    EventHistory history;
} WebEngine;

static char *take_text(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(json);
    return text;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

// Also empties the list.
EXPORT char *web_diagnostics(WendDiagnostics *diagnostics)
{
    json_t *list = json_array();
    const WendDiagnostic *each = NULL;
    for (size_t i = 0; (each = wend_diagnostics_get(diagnostics, i)); i++) {
        json_array_append_new(list, json_pack("{sb si si so so so}", "warning",
                                              each->status == WEND_OK, "line", each->line, "column",
                                              each->column, "file", wend_json_of_text(each->file),
                                              "message", wend_json_of_text(each->message), "text",
                                              wend_json_of_text(each->text)));
    }
    wend_diagnostics_clear(diagnostics);
    return take_text(list);
}

EXPORT char *web_names(void)
{
    json_t *scales = json_array();
    json_t *instruments = json_array();
    json_t *drums = json_array();
    json_t *styles = json_array();
    const WendName *entry = NULL;
    for (size_t i = 0; (entry = wend_scale_name(i)); i++) {
        json_array_append_new(scales, json_string(entry->name));
    }
    for (int32_t i = 0; i <= 128; i++) {
        if ((entry = wend_instrument_name(i))) {
            json_array_append_new(instruments, json_string(entry->name));
        }
        if ((entry = wend_drum_name(i))) {
            json_array_append_new(drums, json_string(entry->name));
        }
    }
    for (size_t i = 0; wend_style_name(i); i++) {
        json_array_append_new(styles, json_pack("{ss ss}", "name", wend_style_name(i), "summary",
                                                wend_style_summary(i)));
    }
    return take_text(json_pack("{so so so so}", "scales", scales, "instruments", instruments,
                               "drums", drums, "styles", styles));
}

static bool open_file(void *folder, const char *path, WendAssetFile *file)
{
    void *handle = host_open(folder, path);
    if (handle) {
        *file = (WendAssetFile){handle, host_length(handle), host_version(handle)};
    }
    return handle;
}

EXPORT WendStatus web_assets_new(void *folder, WendAssets **assets, WendDiagnostics *diagnostics)
{
    const WendAssetCallbacks callbacks = {sizeof callbacks, open_file,    host_read,
                                          host_close,       host_release, folder};
    return wend_assets_new(&callbacks, assets, diagnostics);
}

static WendSongOptions song_options(const json_t *source, WendAssets *assets)
{
    return (WendSongOptions){
        .size = sizeof(WendSongOptions),
        .scale = text_at(source, "scale"),
        .tempo = text_at(source, "tempo"),
        .seed = text_at(source, "seed"),
        .octave = text_at(source, "octave"),
        .direction = text_at(source, "direction"),
        .rate = text_at(source, "rate"),
        .instrument = text_at(source, "instrument"),
        .channel = text_at(source, "channel"),
        .gate = text_at(source, "gate"),
        .swing = text_at(source, "swing"),
        .theme = text_at(source, "theme"),
        .leap = text_at(source, "leap"),
        .assets = assets,
    };
}

// `kind` is the key of `request` that has the song.
EXPORT WendStatus web_song_load(const char *kind, const char *request, WendAssets *assets,
                                WendSong **song, WendDiagnostics *diagnostics)
{
    json_t *source = json_loads(request, 0, NULL);
    const WendSongOptions options = song_options(source, assets);
    const char *text = text_at(source, kind);
    WendStatus (*const load)(const char *, const WendSongOptions *, WendSong **,
                             WendDiagnostics *) =
        strcmp(kind, "tune") == 0     ? wend_song_load_tune
        : strcmp(kind, "steps") == 0  ? wend_song_load_steps
        : strcmp(kind, "choose") == 0 ? wend_song_load_choose
        : strcmp(kind, "like") == 0   ? wend_song_load_like
                                      : wend_song_load_file;
    const WendStatus status = text ? load(text, &options, song, diagnostics) : WEND_ERROR_ARGUMENT;
    json_decref(source);
    return status;
}

EXPORT WendStatus web_compose(const char *request, WendAssets *assets, char **song,
                              WendDiagnostics *diagnostics)
{
    json_t *source = json_loads(request, 0, NULL);
    const WendSongOptions options = song_options(source, assets);
    const char *style = text_at(source, "tune");
    const WendStatus status =
        style ? wend_compose_memory(style, &options, song, diagnostics) : WEND_ERROR_ARGUMENT;
    json_decref(source);
    return status;
}

// With a null `name`, it is the song's own. A page has no installed fonts to look for.
EXPORT WendStatus web_font_load(const WendSong *song, const char *name, WendFont **font,
                                WendDiagnostics *diagnostics)
{
    const WendSongInfo *info = wend_song_info(song);
    name = name ? name : info->soundfont;
    return wend_font_load_asset(info->assets, name ? name : "builtin", font, diagnostics);
}

static bool report_busy(void *user, double seconds, double share)
{
    (void)user;
    (void)seconds;
    (void)share;
    host_busy();
    return true;
}

EXPORT WendStatus web_song_decode(WendSong *song, uint32_t sample_rate,
                                  WendDiagnostics *diagnostics)
{
    return wend_song_decode(song, sample_rate, report_busy, NULL, diagnostics);
}

EXPORT void web_engine_free(WebEngine *web)
{
    wend_midi_out_free(web->midi);
    wend_observer_free(web->observer);
    wend_engine_free(web->engine);
    wend_history_free(&web->history);
    free(web);
}

EXPORT WendStatus web_engine_new(WendSong *song, uint32_t bars, uint32_t repeats,
                                 uint32_t fallback_bars, WebEngine **result,
                                 WendDiagnostics *diagnostics)
{
    const WendEngineOptions options = {.size = sizeof options,
                                       .bars = bars,
                                       .repeats = repeats,
                                       .fallback_bars = fallback_bars,
                                       .streams = WEND_STREAMS_IN_RENDER};
    WebEngine *web = calloc(1, sizeof *web);
    if (!web) {
        return WEND_ERROR_MEMORY;
    }
    WendStatus status = wend_engine_new(song, &options, &web->engine, diagnostics);
    status = status ? status : wend_observer_new(web->engine, &web->observer, diagnostics);
    if (status) {
        web_engine_free(web);
        return status;
    }
    *result = web;
    return WEND_OK;
}

EXPORT WendEngine *web_engine_inner(const WebEngine *web)
{
    return web->engine;
}

// `aliases` is a list of strings and nulls.
EXPORT WendStatus web_engine_use_midi(WebEngine *web, void *listener, const char *aliases,
                                      bool clock, WendDiagnostics *diagnostics)
{
    json_t *list = json_loads(aliases, 0, NULL);
    const size_t count = json_array_size(list);
    const char **names = calloc(count + 1, sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        names[i] = json_string_value(json_array_get(list, i));
    }
    const WendMidiOutOptions options = {sizeof options, host_midi, listener, names, count, clock};
    const WendStatus status = wend_midi_out_new(web->engine, &options, &web->midi, diagnostics);
    free(names);
    json_decref(list);
    return status;
}

EXPORT double web_engine_update_midi(WebEngine *web)
{
    return web->midi ? wend_midi_out_update(web->midi) : 0;
}

EXPORT bool web_engine_finished(const WebEngine *web)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(web->engine, &position);
    return position.finished;
}

// The next event, or null. For a note, `spans` gets where its step and its hit were written.
EXPORT char *web_engine_poll(WebEngine *web, WendTextSpan spans[2])
{
    // The observer is only for questions, but its copies of the events keep old songs alive.
    while (wend_observer_poll(web->observer)) {
    }
    const WendEvent *event = wend_engine_poll(web->engine);
    if (!event) {
        return NULL;
    }
    wend_history_add(&web->history, event);
    if (event->type == WEND_EVENT_NOTE) {
        spans[0] = event->note.written;
        spans[1] = event->note.hit;
    }
    const size_t size = wend_event_to_json(event, NULL, 0) + 1;
    char *text = malloc(size);
    if (text) {
        wend_event_to_json(event, text, size);
    }
    return text;
}

EXPORT char *web_engine_song(WebEngine *web)
{
    return take_text(wend_describe_song(wend_observer_song(web->observer)));
}

EXPORT char *web_engine_state(WebEngine *web)
{
    return take_text(wend_describe_state(web->engine, web->observer, &web->history));
}

// `result` gets the address of the bytes, and their length.
EXPORT WendStatus web_engine_export(WebEngine *web, const char *format, WendFont *font,
                                    uint32_t sample_rate, size_t result[2],
                                    WendDiagnostics *diagnostics)
{
    const WendExportOptions options = {
        .size = sizeof options, .font = font, .sample_rate = sample_rate};
    void *bytes = NULL;
    const WendStatus status =
        wend_export_memory(web->engine, format, &options, &bytes, &result[1], diagnostics);
    result[0] = (size_t)bytes;
    return status;
}
