#include "describe.h"

#include "reply.h"

#include <math.h>
#include <string.h>

static void put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, checked(value));
}

static void append(json_t *array, json_t *value)
{
    json_array_append_new(array, checked(value));
}

static json_t *names_of(const char *const *names, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++) {
        append(array, json_of_text(names[i]));
    }
    return array;
}

static json_t *value_of(const WendParamInfo *param, double value)
{
    switch (param->kind) {
    case WEND_PARAM_FLAG:
        return json_boolean(value != 0);
    case WEND_PARAM_CHOICE:
        // The value may belong to a song that has just replaced this one.
        return json_of_text(
            param->choices[value >= 0 && value < param->choice_count ? (uint32_t)value : 0]);
    default:
        return json_of_number(value);
    }
}

static json_t *describe_param(const WendParamInfo *param)
{
    static const char *const kinds[] = {"flag", "choice", "number"};
    json_t *json = json_pack("{ss ss so sb}", "name", param->name, "kind", kinds[param->kind],
                             "start", value_of(param, param->start), "hold", param->has_hold);
    if (param->kind == WEND_PARAM_CHOICE) {
        put(json, "choices", names_of(param->choices, param->choice_count));
    } else if (param->kind == WEND_PARAM_NUMBER && param->has_range) {
        put(json, "range",
            json_pack("[oo]", json_of_number(param->low), json_of_number(param->high)));
    }
    return json;
}

static json_t *describe_track(const WendTrackInfo *track)
{
    json_t *clips = json_array();
    for (uint32_t i = 0; i < track->clip_count; i++) {
        const WendClipInfo *clip = track->clips[i];
        append(clips, json_pack("{ss ss? so}", "name", clip->name, "when", clip->when, "weight",
                                json_of_number(clip->weight)));
    }
    const WendName *sound = track->drums ? NULL : wend_instrument_name(track->instrument);
    return json_pack("{ss ss? ss? si sb sb sb so}", "name", track->name, "when", track->when,
                     "instrument", sound ? sound->name : NULL, "channel", track->channel, "drums",
                     track->drums, "walks", track->walks, "chart", track->chart, "clips", clips);
}

static void put_parts(json_t *json, const WendSongInfo *song)
{
    json_t *params = json_array();
    json_t *sections = json_array();
    json_t *tracks = json_array();
    json_t *cues = json_array();
    for (uint32_t i = 0; i < song->param_count; i++) {
        append(params, describe_param(song->params[i]));
    }
    for (uint32_t i = 0; i < song->section_count; i++) {
        const WendSectionInfo *section = song->sections[i];
        append(sections,
               json_pack("{ss ss? so}", "name", section->name, "when", section->when, "bars",
                         section->bars ? json_integer(section->bars) : json_null()));
    }
    for (uint32_t i = 0; i < song->track_count; i++) {
        const WendTrackInfo *track = song->tracks[i];
        if (track->cue) {
            append(cues, json_pack("{ss ss? sb}", "name", track->name, "trigger", track->when,
                                   "drums", track->drums));
        } else {
            append(tracks, describe_track(track));
        }
    }
    put(json, "params", params);
    put(json, "sections", sections);
    put(json, "tracks", tracks);
    put(json, "cues", cues);
}

static void put_map(json_t *json, const WendSongInfo *song)
{
    json_t *paths = json_array();
    for (uint32_t i = 0; i < song->path_count; i++) {
        const WendPathInfo *path = song->paths[i];
        append(paths,
               json_pack("{ss ss ss si}", "name", path->name, "from", song->places[path->from],
                         "to", song->places[path->to], "slots", path->slots));
    }
    put(json, "places", names_of(song->places, song->place_count));
    put(json, "paths", paths);
    put(json, "moves_on_tap", json_boolean(song->moves_on_tap));
    put(json, "lanes", json_integer(song->lane_count));
}

static json_t *meter_of(int32_t count, int32_t unit)
{
    return json_sprintf("%d/%d", count, unit);
}

json_t *describe_song(LiveSong *live_song)
{
    live_song_settle(live_song);
    pthread_mutex_lock(&live_song->lock);
    const WendSongInfo *song = wend_engine_song(live_song->engine);
    const char *slash = strrchr(song->file, '/');
    json_t *json = checked(json_object());
    put(json, "title", json_of_text(song->title));
    put(json, "file", json_of_text(slash ? slash + 1 : song->file));
    put(json, "scale", json_of_text(song->scale));
    put(json, "tempo", json_of_number(song->tempo));
    put(json, "meter", meter_of(song->meter_count, song->meter_unit));
    put_parts(json, song);
    put_map(json, song);
    pthread_mutex_unlock(&live_song->lock);
    return json;
}

static json_t *remembered(const StrBuf *text)
{
    return json_of_text(text->length ? text->bytes : NULL);
}

static bool holds(WendEngine *engine, const char *condition)
{
    bool result = !condition;
    if (condition) {
        wend_engine_test(engine, condition, &result, NULL);
    }
    return result;
}

static json_t *track_state(LiveSong *live_song, const WendSongInfo *song, uint32_t index)
{
    const WendTrackInfo *track = song->tracks[index];
    WendTrackState state = {.size = sizeof state, .clip = -1};
    wend_engine_track(live_song->engine, (int32_t)index, &state);
    json_t *eligible = json_array();
    for (uint32_t i = 0; i < track->clip_count; i++) {
        if (holds(live_song->engine, track->clips[i]->when)) {
            append(eligible, json_string(track->clips[i]->name));
        }
    }
    return json_pack("{ss? sb so sb so so}", "clip",
                     state.clip < 0 ? NULL : track->clips[state.clip]->name, "muted", state.muted,
                     "volume", json_of_number(state.volume), "holds",
                     holds(live_song->engine, track->when), "eligible", eligible, "why",
                     remembered(&live_song->history.why[index]));
}

static void put_params_and_tracks(json_t *json, LiveSong *live_song, const WendSongInfo *song)
{
    json_t *params = json_object();
    json_t *tracks = json_object();
    for (uint32_t i = 0; i < song->param_count; i++) {
        const WendParamInfo *param = song->params[i];
        double value = param->start;
        wend_engine_get(live_song->engine, param->name, &value, NULL);
        put(params, param->name, value_of(param, value));
    }
    for (uint32_t i = 0; i < song->track_count && !song->tracks[i]->cue; i++) {
        put(tracks, song->tracks[i]->name, track_state(live_song, song, i));
    }
    put(json, "params", params);
    put(json, "tracks", tracks);
}

static json_t *walker_of(const WendPosition *now, const WendSongInfo *song)
{
    if (song->path_count == 0) {
        return json_null();
    }
    const bool at_place = (uint32_t)now->place < song->place_count;
    const bool has_moved = (uint32_t)now->path < song->path_count;
    return json_pack("{ss? ss? so}", "place", at_place ? song->places[now->place] : NULL, "path",
                     has_moved ? song->paths[now->path]->name : NULL, "offset",
                     has_moved ? json_integer(now->offset) : json_null());
}

// The position may be of a song that came in a moment after `song`, so its indexes are checked.
static void put_position(json_t *json, const WendPosition *now, const WendSongInfo *song)
{
    const bool in_section = (uint32_t)now->section < song->section_count;
    const bool has_solo = (uint32_t)now->solo < song->track_count;
    put(json, "beat", json_of_number(round(now->beat * 1e6) / 1e6));
    put(json, "seconds", json_of_number(now->seconds));
    put(json, "bar", json_integer(now->bar));
    put(json, "section", json_of_text(in_section ? song->sections[now->section]->name : NULL));
    put(json, "mix_bars_left", now->mix_bars_left ? json_integer(now->mix_bars_left) : json_null());
    put(json, "paused", json_boolean(now->paused));
    put(json, "streak", json_integer(now->streak));
    put(json, "level", json_integer(now->level));
    put(json, "score", json_integer(now->score));
    put(json, "solo", json_of_text(has_solo ? song->tracks[now->solo]->name : NULL));
    put(json, "volume", json_of_number(now->volume));
    put(json, "loads", json_integer(now->deck));
    put(json, "tempo", json_of_number(now->tempo));
}

json_t *describe_state(LiveSong *live_song)
{
    live_song_settle(live_song);
    pthread_mutex_lock(&live_song->lock);
    const EventHistory *history = &live_song->history;
    const WendSongInfo *song = wend_engine_song(live_song->engine);
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);

    json_t *json = checked(json_object());
    put_position(json, &position, song);
    put(json, "scale", json_of_text(position.scale));
    put(json, "meter", meter_of(position.meter.count, position.meter.unit));
    put(json, "auto", json_boolean(position.auto_taps));
    put_params_and_tracks(json, live_song, song);
    put(json, "walker", walker_of(&position, song));
    put(json, "watch_error", remembered(&history->watch_error));
    pthread_mutex_unlock(&live_song->lock);
    return json;
}
