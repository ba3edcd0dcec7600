// The control threads' questions about the song that is playing: its description, values and state.
#include "engine/state.h"

#include "load/conditions.h"

#include <string.h>

// The song that is playing. It lasts until the caller gives up its use of `*batch`.
static const LoadedSong *use_playing_song(WendEngine *engine, Batch **batch)
{
    wend_mutex_lock(&engine->control);
    const LoadedSong *playing = atomic_load(&engine->performer.playing);
    wend_batch_use(batch, playing->batch);
    wend_mutex_unlock(&engine->control);
    return playing;
}

static const WendSongInfo *describe_playing(WendEngine *engine, LoadedSong **described)
{
    wend_mutex_lock(&engine->control);
    Batch *held = *described ? (*described)->batch : NULL;
    LoadedSong *playing = atomic_load(&engine->performer.playing);
    *described = playing;
    wend_batch_use(&held, playing->batch);
    wend_mutex_unlock(&engine->control);
    return &playing->song->info;
}

const WendSongInfo *wend_engine_song(WendEngine *engine)
{
    return describe_playing(engine, &engine->described);
}

const WendSongInfo *wend_observer_song(WendObserver *observer)
{
    return describe_playing(observer->engine, &observer->described);
}

void wend_engine_read_song(WendEngine *engine, void (*read)(void *user, const WendSongInfo *song),
                           void *user)
{
    Batch *batch = NULL;
    read(user, &use_playing_song(engine, &batch)->song->info);
    wend_batch_use(&batch, NULL);
}

bool wend_engine_takes_keys(WendEngine *engine)
{
    Batch *batch = NULL;
    const LoadedSong *playing = use_playing_song(engine, &batch);
    const bool takes = playing->song->takes_keys || playing->deck->armed_readout;
    wend_batch_use(&batch, NULL);
    return takes;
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
    TextOrigin origin;
    Batch *batch = NULL;
    const LoadedSong *playing = use_playing_song(engine, &batch);
    const Text text = wend_text_of_file(&origin, "<name>", name, strlen(name));
    const int32_t found = wend_parse_value_name(&parser, text, playing->song);
    *value = found == NOT_FOUND ? 0 : read_value(engine, playing, found);
    wend_batch_use(&batch, NULL);
    return parser.status;
}

WendStatus wend_engine_test(WendEngine *engine, const char *condition, bool *holds,
                            WendDiagnostics *diagnostics)
{
    Arena arena = {0};
    Parser parser = {.arena = &arena, .diagnostics = diagnostics};
    TextOrigin origin;
    Batch *batch = NULL;
    const LoadedSong *playing = use_playing_song(engine, &batch);
    const Text text = wend_text_of_file(&origin, "<condition>", condition, strlen(condition));
    const Condition *parsed = wend_parse_condition(&parser, text, playing->song);
    const int32_t count = BUILT_IN_COUNT + playing->song->param_names.count;
    double *values = PARSER_NEW(&parser, double, count);
    for (int32_t i = 0; values && i < count; i++) {
        values[i] = read_value(engine, playing, i);
    }
    wend_batch_use(&batch, NULL);
    *holds = values && wend_condition_holds(parsed, values);
    wend_arena_free(&arena);
    return parser.status;
}

// With the lock held.
static const LoadedSong *described_song(WendEngine *engine, const LoadedSong *described)
{
    return described ? described : atomic_load(&engine->performer.playing);
}

static double beat_or_none(Tick tick)
{
    return tick == NEVER ? -1 : (double)tick / BEAT;
}

// Of the built-in values, only `level` can be followed.
static const char *followed_name(const WendSong *song, int32_t value)
{
    if (value >= BUILT_IN_COUNT) {
        return song->params[value - BUILT_IN_COUNT].info.name;
    }
    return value == VALUE_LEVEL ? "level" : NULL;
}

static WendStatus read_track(WendEngine *engine, LoadedSong *const *described, int32_t track,
                             WendTrackState *state)
{
    wend_mutex_lock(&engine->control);
    const LoadedSong *loaded = described_song(engine, *described);
    const bool valid = track >= 0 && (uint32_t)track < loaded->song->info.track_count &&
                       state->size >= sizeof state->size;
    if (valid) {
        const TrackReadout *readout = &loaded->deck->track_readout[track];
        const WendTrackState whole = {
            .size = state->size,
            .clip = readout->clip,
            .muted = readout->muted,
            .soloed = readout->soloed,
            .volume = readout->volume,
            .fading_clip = readout->fading_clip,
            .drew_silence = readout->drew_silence,
            .volume_commanded = readout->volume_commanded,
            .volume_param = followed_name(loaded->song, readout->volume_value),
            .next_start = beat_or_none(readout->next_start),
        };
        memcpy(state, &whole, MIN(whole.size, sizeof whole));
    }
    wend_mutex_unlock(&engine->control);
    return valid ? WEND_OK : WEND_ERROR_ARGUMENT;
}

static WendStatus read_param(WendEngine *engine, LoadedSong *const *described, int32_t param,
                             WendParamState *state)
{
    wend_mutex_lock(&engine->control);
    const LoadedSong *loaded = described_song(engine, *described);
    const bool valid = param >= 0 && (uint32_t)param < loaded->song->info.param_count &&
                       state->size >= sizeof state->size;
    if (valid) {
        const WendParamState whole = {
            .size = state->size,
            .value = read_value(engine, loaded, BUILT_IN_COUNT + param),
            .clears_at = beat_or_none(loaded->deck->timer_readout[param]),
        };
        memcpy(state, &whole, MIN(whole.size, sizeof whole));
    }
    wend_mutex_unlock(&engine->control);
    return valid ? WEND_OK : WEND_ERROR_ARGUMENT;
}

WendStatus wend_engine_track(WendEngine *engine, int32_t track, WendTrackState *state)
{
    return read_track(engine, &engine->described, track, state);
}

WendStatus wend_observer_track(WendObserver *observer, int32_t track, WendTrackState *state)
{
    return read_track(observer->engine, &observer->described, track, state);
}

WendStatus wend_engine_param(WendEngine *engine, int32_t param, WendParamState *state)
{
    return read_param(engine, &engine->described, param, state);
}

WendStatus wend_observer_param(WendObserver *observer, int32_t param, WendParamState *state)
{
    return read_param(observer->engine, &observer->described, param, state);
}
