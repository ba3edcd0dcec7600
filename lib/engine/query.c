// What the control thread may ask of the song that is playing.
#include "engine/state.h"

#include "load/conditions.h"

#include <string.h>

const WendSongInfo *wend_engine_song(WendEngine *engine)
{
    pthread_mutex_lock(&engine->control);
    Batch *held = engine->described ? engine->described->batch : NULL;
    LoadedSong *playing = atomic_load(&engine->performer.playing);
    engine->described = playing;
    wend_batch_use(&held, playing->batch);
    pthread_mutex_unlock(&engine->control);
    return &playing->song->info;
}

void wend_engine_read_song(WendEngine *engine, void (*read)(void *user, const WendSongInfo *song),
                           void *user)
{
    pthread_mutex_lock(&engine->control);
    read(user, &atomic_load(&engine->performer.playing)->song->info);
    pthread_mutex_unlock(&engine->control);
}

double wend_engine_loaded_latency(const WendEngine *engine)
{
    return atomic_load(&engine->loaded_latency);
}

uint64_t wend_engine_send_count(const WendEngine *engine)
{
    return atomic_load(&engine->inbox.written);
}

static double read_value(const WendEngine *engine, const LoadedSong *loaded, int32_t value)
{
    if (value != VALUE_SECONDS) {
        return atomic_load_explicit(&loaded->deck->value_readout[value], memory_order_relaxed);
    }
    return atomic_load_explicit(&engine->song_seconds, memory_order_relaxed);
}

WendStatus wend_engine_get(WendEngine *engine, const char *name, double *value,
                           WendDiagnostics *diagnostics)
{
    Parser parser = {.diagnostics = diagnostics};
    Origin origin;
    pthread_mutex_lock(&engine->control);
    const LoadedSong *playing = atomic_load(&engine->performer.playing);
    const Text text = wend_text_of_file(&origin, "<name>", name, strlen(name));
    const int32_t found = wend_parse_value_name(&parser, text, playing->song);
    *value = found == NOT_FOUND ? 0 : read_value(engine, playing, found);
    pthread_mutex_unlock(&engine->control);
    return parser.status;
}

WendStatus wend_engine_test(WendEngine *engine, const char *condition, bool *holds,
                            WendDiagnostics *diagnostics)
{
    Arena arena = {0};
    Parser parser = {.arena = &arena, .diagnostics = diagnostics};
    Origin origin;
    pthread_mutex_lock(&engine->control);
    const LoadedSong *playing = atomic_load(&engine->performer.playing);
    const Text text = wend_text_of_file(&origin, "<condition>", condition, strlen(condition));
    const Condition *parsed = wend_parse_condition(&parser, text, playing->song);
    const int32_t count = BUILT_IN_COUNT + playing->song->param_names.count;
    double *values = PARSER_NEW(&parser, double, count);
    for (int32_t i = 0; values && i < count; i++) {
        values[i] = read_value(engine, playing, i);
    }
    pthread_mutex_unlock(&engine->control);
    *holds = values && wend_condition_holds(parsed, values);
    wend_arena_free(&arena);
    return parser.status;
}

WendStatus wend_engine_track(WendEngine *engine, int32_t track, WendTrackState *state)
{
    pthread_mutex_lock(&engine->control);
    const LoadedSong *loaded =
        engine->described ? engine->described : atomic_load(&engine->performer.playing);
    const bool exists = track >= 0 && (uint32_t)track < loaded->song->info.track_count;
    if (exists) {
        const TrackReadout *readout = &loaded->deck->track_readout[track];
        const WendTrackState whole = {state->size, readout->clip, readout->muted, readout->volume};
        memcpy(state, &whole, MIN(whole.size, sizeof whole));
    }
    pthread_mutex_unlock(&engine->control);
    return exists ? WEND_OK : WEND_ERROR_ARGUMENT;
}
