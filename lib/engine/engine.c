// Making, setting up and freeing an engine.
#include "engine/state.h"

#include "base/sized_struct.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_EVENT_CAPACITY = 8192,
    MIN_EVENT_CAPACITY = 4,
    MAX_EVENT_CAPACITY = 1 << 22,
};

// Keeps every tick and microsecond far from overflow: over a year at 120 beats a minute.
#define LONGEST_PERFORMANCE (100000000 * BEAT)

static WendStatus check_options(const WendSong *song, const WendEngineOptions *options,
                                WendDiagnostics *diagnostics)
{
    if (MAX(options->bars, options->fallback_bars) > WEND_MAX_BARS) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL, "the limit is %d bars",
                           WEND_MAX_BARS);
    }
    if (options->event_capacity > MAX_EVENT_CAPACITY) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL, "the limit is %d waiting events",
                           MAX_EVENT_CAPACITY);
    }
    if ((unsigned)options->streams > WEND_STREAMS_IN_RENDER) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "`streams` is no WendStreamMode");
    }
    if (options->repeats == 0) {
        return WEND_OK;
    }
    const Tick pass = wend_song_longest_clip(song);
    if (pass == 0) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "a song that only walks has nothing to repeat; give its length in bars");
    }
    const Tick most = MIN(LONGEST_PERFORMANCE / pass, WEND_MAX_REPEATS);
    if (options->repeats > most) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the limit for this song is %d repeats", (int)most);
    }
    return WEND_OK;
}

static void set_length(WendEngine *engine, const WendSong *song, const WendEngineOptions *options)
{
    Ending *ending = &engine->performer.ending;
    ending->by_bars = options->bars ? options->bars * song->bar : NEVER;
    ending->by_repeats = options->repeats ? options->repeats * wend_song_longest_clip(song) : NEVER;
    if (options->fallback_bars) {
        wend_engine_ensure_end(engine, options->fallback_bars);
    }
}

static bool set_up(WendEngine *engine, WendSong *song, uint32_t event_capacity)
{
    const size_t capacity =
        event_capacity ? MAX(event_capacity, MIN_EVENT_CAPACITY) : DEFAULT_EVENT_CAPACITY;
    engine->opening_bar = song->bar;
    engine->polled = true;
    engine->batches = wend_batch_of_song(song);
    LoadedSong *opening = engine->batches ? engine->batches->loads : NULL;
    return opening &&
           (opening->snapshots = wend_snapshot_buffer_new(song, &engine->batches->arena)) &&
           wend_ring_init(&engine->inbox, 2 * ((size_t)MAX_PENDING_BATCHES + 1), sizeof(Batch *)) &&
           wend_event_queue_init(&engine->events, capacity) &&
           wend_performer_init(&engine->performer, engine->batches, wend_engine_deliver, engine);
}

WendStatus wend_engine_new(WendSong *song, const WendEngineOptions *given, WendEngine **result,
                           WendDiagnostics *diagnostics)
{
    *result = NULL;
    WendEngineOptions options;
    WendStatus status = wend_sized_read(&options, sizeof options, given, diagnostics);
    status = status ? status : check_options(song, &options, diagnostics);
    if (status) {
        return status;
    }
    WendEngine *engine = calloc(1, sizeof *engine);
    if (!engine) {
        return wend_report_no_memory(diagnostics);
    }
    wend_mutex_init(&engine->control);
    wend_mutex_init(&engine->saver);
    if (!set_up(engine, song, options.event_capacity)) {
        wend_engine_free(engine);
        return wend_report_no_memory(diagnostics);
    }
    set_length(engine, song, &options);
    engine->stream_mode = options.streams;
    engine->performer.shared.emits_clock = options.clock_events;
    engine->performer.shared.watchdog = (Watchdog){.ask = options.watchdog, .user = options.user};
    wend_engine_publish(engine, 0, 0);
    wend_engine_publish_snapshot(engine);
    *result = engine;
    return WEND_OK;
}

void wend_engine_free(WendEngine *engine)
{
    if (!engine) {
        return;
    }
    while (engine->batches) {
        Batch *batch = engine->batches;
        engine->batches = batch->next_alive;
        wend_batch_free(batch);
    }
    wend_mixer_free(engine->mixer);
    wend_arena_free(&engine->bus_names);
    wend_event_queue_free(&engine->events);
    wend_ring_free(&engine->inbox);
    wend_mutex_destroy(&engine->control);
    wend_mutex_destroy(&engine->saver);
    free(engine);
}

bool wend_engine_is_fresh(const WendEngine *engine)
{
    return !engine->mixer && !engine->performer.begun;
}

WendStatus wend_engine_add_bus(WendEngine *engine, const char *name, bool dry,
                               WendDiagnostics *diagnostics)
{
    if (!wend_engine_is_fresh(engine) || engine->bus_count == WEND_MAX_BUSES) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "an engine takes up to %d buses, before it takes its synth",
                           WEND_MAX_BUSES);
    }
    const char *copy = name ? wend_arena_string(&engine->bus_names, name, strlen(name)) : NULL;
    if (name && !copy) {
        return wend_report_no_memory(diagnostics);
    }
    engine->buses[engine->bus_count++] = (BusOutput){copy, dry};
    return WEND_OK;
}

WendStatus wend_engine_use_synth(WendEngine *engine, WendFont *font, uint32_t sample_rate,
                                 WendDiagnostics *diagnostics)
{
    if (!wend_engine_is_fresh(engine)) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "an engine takes one synth, before its clock first moves");
    }
    engine->sample_rate = sample_rate;
    Mixer *mixer = NULL;
    const MixerConfig config = {.font = font,
                                .sample_rate = sample_rate,
                                .queries = &wend_song_audio_queries,
                                .buses = engine->buses,
                                .bus_count = engine->bus_count,
                                .streams = engine->stream_mode};
    WendStatus status = wend_mixer_new(wend_engine_song_info(engine), &config, &mixer, diagnostics);
    if (status == WEND_OK && (status = wend_engine_take_mixer(engine, mixer, diagnostics))) {
        wend_mixer_free(mixer);
    }
    return status;
}

void wend_engine_each_song(WendEngine *engine, void (*visit)(void *user, const WendSongInfo *song),
                           void *user)
{
    wend_mutex_lock(&engine->control);
    for (const Batch *batch = engine->batches; batch; batch = batch->next_alive) {
        for (const LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
            visit(user, &loaded->song->info);
        }
    }
    wend_mutex_unlock(&engine->control);
}

void wend_engine_listen(WendEngine *engine, EventListener listener, void *user, bool also_poll)
{
    engine->listener = listener;
    engine->listener_user = user;
    engine->is_diverted = NULL;
    engine->polled = also_poll || !listener;
}

void wend_engine_divert(WendEngine *engine, TrackFilter filter)
{
    engine->is_diverted = filter;
}

void wend_engine_enable_clock_events(WendEngine *engine)
{
    engine->performer.shared.emits_clock = true;
}

const WendSongInfo *wend_engine_song_info(const WendEngine *engine)
{
    return &engine->performer.deck->context.song->info;
}

void wend_engine_ensure_end(WendEngine *engine, uint32_t bars)
{
    Ending *ending = &engine->performer.ending;
    if (ending->fallback == NEVER) {
        ending->fallback_bars = bars;
        ending->fallback = bars * engine->opening_bar;
    }
}
