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
        return json_of_text(param->choices[(uint32_t)value]);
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

static const char *bus_of(const WendTrackInfo *track)
{
    return track->cue ? "cues" : "music";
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
    return json_pack("{ss ss? ss? si sb sb sb so ss}", "name", track->name, "when", track->when,
                     "instrument", sound ? sound->name : NULL, "channel", track->channel, "drums",
                     track->drums, "walks", track->walks, "chart", track->chart, "clips", clips,
                     "bus", bus_of(track));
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
            append(cues, json_pack("{ss ss? sb ss}", "name", track->name, "trigger", track->when,
                                   "drums", track->drums, "bus", bus_of(track)));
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

static json_t *clip_name(const WendTrackInfo *track, int32_t clip)
{
    return json_of_text(clip < 0 ? NULL : track->clips[clip]->name);
}

static json_t *beats_of(double beats)
{
    return json_of_number(round(beats * 1e6) / 1e6);
}

static json_t *track_state(LiveSong *live_song, const WendSongInfo *song, uint32_t index)
{
    const WendTrackInfo *track = song->tracks[index];
    WendTrackState state = {.size = sizeof state};
    wend_engine_track(live_song->engine, (int32_t)index, &state);
    json_t *eligible = json_array();
    for (uint32_t i = 0; i < track->clip_count; i++) {
        if (holds(live_song->engine, track->clips[i]->when)) {
            append(eligible, json_string(track->clips[i]->name));
        }
    }
    json_t *json = checked(json_object());
    put(json, "clip", clip_name(track, state.clip));
    put(json, "muted", json_boolean(state.muted));
    put(json, "volume", json_of_number(state.volume));
    put(json, "holds", json_boolean(holds(live_song->engine, track->when)));
    put(json, "eligible", eligible);
    put(json, "why", remembered(&live_song->history.why[index]));
    put(json, "fading", clip_name(track, state.fading_clip));
    put(json, "drew_silence", json_boolean(state.drew_silence));
    put(json, "volume_param", json_of_text(state.volume_param));
    put(json, "volume_commanded", json_boolean(state.volume_commanded));
    return json;
}

static void put_params(json_t *json, WendEngine *engine, const WendPosition *now,
                       const WendSongInfo *song)
{
    json_t *params = json_object();
    json_t *clearing = json_object();
    for (uint32_t i = 0; i < song->param_count; i++) {
        const WendParamInfo *param = song->params[i];
        WendParamState state = {.size = sizeof state};
        wend_engine_param(engine, (int32_t)i, &state);
        put(params, param->name, value_of(param, state.value));
        if (state.clears_at >= 0) {
            put(clearing, param->name, beats_of(fmax(0, state.clears_at - now->beat)));
        }
    }
    put(json, "params", params);
    put(json, "clearing", clearing);
}

static void put_tracks(json_t *json, LiveSong *live_song, const WendSongInfo *song)
{
    json_t *tracks = json_object();
    for (uint32_t i = 0; i < song->track_count && !song->tracks[i]->cue; i++) {
        put(tracks, song->tracks[i]->name, track_state(live_song, song, i));
    }
    put(json, "tracks", tracks);
}

static json_t *arrival(const char *kind, const char *name, double beats)
{
    return json_pack("{ss ss so}", "kind", kind, "name", name, "beats", beats_of(fmax(0, beats)));
}

static json_t *upcoming_of(WendEngine *engine, const WendPosition *now, const WendSongInfo *song)
{
    json_t *upcoming = json_array();
    if ((uint32_t)now->next_section < song->section_count) {
        append(upcoming, arrival("section", song->sections[now->next_section]->name,
                                 now->next_section_beat - now->song_beat));
    }
    for (uint32_t i = 0; i < song->track_count; i++) {
        WendTrackState state = {.size = sizeof state};
        if (wend_engine_track(engine, (int32_t)i, &state) == WEND_OK && state.next_start >= 0) {
            append(upcoming,
                   arrival("cue", song->tracks[i]->name, state.next_start - now->song_beat));
        }
    }
    return upcoming;
}

static const char *place_name(const WendSongInfo *song, int32_t place)
{
    return (uint32_t)place < song->place_count ? song->places[place] : NULL;
}

static const char *path_name(const WendSongInfo *song, int32_t path)
{
    return (uint32_t)path < song->path_count ? song->paths[path]->name : NULL;
}

static json_t *walker_of(const WendPosition *now, const WendSongInfo *song)
{
    if (song->path_count == 0) {
        return json_null();
    }
    const char *path = path_name(song, now->path);
    return json_pack("{ss? ss? so ss? ss?}", "place", place_name(song, now->place), "path", path,
                     "offset", path ? json_integer(now->offset) : json_null(), "goal_place",
                     place_name(song, now->goal_place), "goal_path",
                     path_name(song, now->goal_path));
}

static json_t *solos_of(WendEngine *engine, const WendSongInfo *song)
{
    json_t *solos = json_array();
    for (uint32_t i = 0; i < song->track_count; i++) {
        WendTrackState state = {.size = sizeof state};
        if (wend_engine_track(engine, (int32_t)i, &state) == WEND_OK && state.soloed) {
            append(solos, json_string(song->tracks[i]->name));
        }
    }
    return solos;
}

// The position may be of a song that came in a moment after `song`, so its indexes are checked.
static void put_position(json_t *json, const WendPosition *now, const WendSongInfo *song)
{
    const bool in_section = (uint32_t)now->section < song->section_count;
    const bool has_solo = (uint32_t)now->solo < song->track_count;
    put(json, "beat", beats_of(now->beat));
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
    put(json, "chord", json_of_text(position.chord.tone_count > 0 ? position.chord.name : NULL));
    put(json, "meter", meter_of(position.meter.count, position.meter.unit));
    put(json, "auto", json_boolean(position.auto_taps));
    put_params(json, live_song->engine, &position, song);
    put(json, "solos", solos_of(live_song->engine, song));
    put_tracks(json, live_song, song);
    put(json, "upcoming", upcoming_of(live_song->engine, &position, song));
    put(json, "walker", walker_of(&position, song));
    put(json, "watch_error", remembered(&history->watch_error));
    pthread_mutex_unlock(&live_song->lock);
    return json;
}
