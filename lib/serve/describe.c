#include "describe.h"

#include "json_values.h"

#include <math.h>
#include <string.h>

static json_t *names_of(const char *const *names, uint32_t count)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++) {
        wend_json_append(&array, wend_json_of_text(names[i]));
    }
    return array;
}

static json_t *value_of(const WendParamInfo *param, double value)
{
    switch (param->kind) {
    case WEND_PARAM_FLAG:
        return json_boolean(value != 0);
    case WEND_PARAM_CHOICE:
        return wend_json_of_text(param->choices[(uint32_t)value]);
    default:
        return wend_json_of_number(value);
    }
}

static json_t *describe_param(const WendParamInfo *param)
{
    static const char *const kinds[] = {"flag", "choice", "number"};
    json_t *json = json_pack("{ss ss so sb}", "name", param->name, "kind", kinds[param->kind],
                             "start", value_of(param, param->start), "hold", param->has_hold);
    if (param->kind == WEND_PARAM_CHOICE) {
        wend_json_put(&json, "choices", names_of(param->choices, param->choice_count));
    } else if (param->kind == WEND_PARAM_NUMBER && param->has_range) {
        wend_json_put(
            &json, "range",
            json_pack("[oo]", wend_json_of_number(param->low), wend_json_of_number(param->high)));
    }
    return json;
}

static json_t *describe_track(const WendTrackInfo *track)
{
    json_t *clips = json_array();
    for (uint32_t i = 0; i < track->clip_count; i++) {
        const WendClipInfo *clip = track->clips[i];
        wend_json_append(&clips, json_pack("{ss ss? so}", "name", clip->name, "when", clip->when,
                                           "weight", wend_json_of_number(clip->weight)));
    }
    const WendName *sound = track->drums ? NULL : wend_instrument_name(track->instrument);
    return json_pack("{ss ss? ss? si sb sb sb so ss}", "name", track->name, "when", track->when,
                     "instrument", sound ? sound->name : NULL, "channel", track->channel, "drums",
                     track->drums, "walks", track->walks, "chart", track->chart, "clips", clips,
                     "bus", track->bus);
}

static void put_parts(json_t **json, const WendSongInfo *song)
{
    json_t *params = json_array();
    json_t *sections = json_array();
    json_t *tracks = json_array();
    json_t *cues = json_array();
    for (uint32_t i = 0; i < song->param_count; i++) {
        wend_json_append(&params, describe_param(song->params[i]));
    }
    for (uint32_t i = 0; i < song->section_count; i++) {
        const WendSectionInfo *section = song->sections[i];
        wend_json_append(&sections,
                         json_pack("{ss ss? so}", "name", section->name, "when", section->when,
                                   "bars",
                                   section->bars ? json_integer(section->bars) : json_null()));
    }
    for (uint32_t i = 0; i < song->track_count; i++) {
        const WendTrackInfo *track = song->tracks[i];
        if (track->cue) {
            wend_json_append(&cues,
                             json_pack("{ss ss? sb ss}", "name", track->name, "trigger",
                                       track->when, "drums", track->drums, "bus", track->bus));
        } else {
            wend_json_append(&tracks, describe_track(track));
        }
    }
    wend_json_put(json, "params", params);
    wend_json_put(json, "sections", sections);
    wend_json_put(json, "tracks", tracks);
    wend_json_put(json, "cues", cues);
}

static void put_map(json_t **json, const WendSongInfo *song)
{
    json_t *paths = json_array();
    for (uint32_t i = 0; i < song->path_count; i++) {
        const WendPathInfo *path = song->paths[i];
        wend_json_append(&paths, json_pack("{ss ss ss si}", "name", path->name, "from",
                                           song->places[path->from], "to", song->places[path->to],
                                           "slots", path->slots));
    }
    wend_json_put(json, "places", names_of(song->places, song->place_count));
    wend_json_put(json, "paths", paths);
    wend_json_put(json, "moves_on_tap", json_boolean(song->moves_on_tap));
    wend_json_put(json, "lanes", json_integer(song->lane_count));
}

static json_t *meter_of(int32_t count, int32_t unit)
{
    return json_sprintf("%d/%d", count, unit);
}

json_t *wend_describe_song(const WendSongInfo *song)
{
    const char *slash = strrchr(song->file, '/');
    json_t *json = json_object();
    wend_json_put(&json, "title", wend_json_of_text(song->title));
    wend_json_put(&json, "file", wend_json_of_text(slash ? slash + 1 : song->file));
    wend_json_put(&json, "scale", wend_json_of_text(song->scale));
    wend_json_put(&json, "tempo", wend_json_of_number(song->tempo));
    wend_json_put(&json, "meter", meter_of(song->meter_count, song->meter_unit));
    put_parts(&json, song);
    put_map(&json, song);
    return json;
}

// All that the state is read from.
typedef struct StateSource {
    WendEngine *engine;
    WendObserver *observer;
    const EventHistory *history;
    const WendSongInfo *song;
    WendPosition now;
} StateSource;

static json_t *remembered(const StringBuilder *text)
{
    return wend_json_of_text(text->length ? text->bytes : NULL);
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
    return wend_json_of_text(clip < 0 ? NULL : track->clips[clip]->name);
}

static json_t *beats_of(double beats)
{
    return wend_json_of_number(round(beats * 1e6) / 1e6);
}

static json_t *track_state(const StateSource *source, uint32_t index)
{
    const WendTrackInfo *track = source->song->tracks[index];
    WendTrackState state = {.size = sizeof state};
    wend_observer_track(source->observer, (int32_t)index, &state);
    json_t *eligible = json_array();
    for (uint32_t i = 0; i < track->clip_count; i++) {
        if (holds(source->engine, track->clips[i]->when)) {
            wend_json_append(&eligible, json_string(track->clips[i]->name));
        }
    }
    json_t *json = json_object();
    wend_json_put(&json, "clip", clip_name(track, state.clip));
    wend_json_put(&json, "muted", json_boolean(state.muted));
    wend_json_put(&json, "volume", wend_json_of_number(state.volume));
    wend_json_put(&json, "holds", json_boolean(holds(source->engine, track->when)));
    wend_json_put(&json, "eligible", eligible);
    wend_json_put(&json, "why", remembered(&source->history->why[index]));
    wend_json_put(&json, "fading", clip_name(track, state.fading_clip));
    wend_json_put(&json, "drew_silence", json_boolean(state.drew_silence));
    wend_json_put(&json, "volume_param", wend_json_of_text(state.volume_param));
    wend_json_put(&json, "volume_commanded", json_boolean(state.volume_commanded));
    return json;
}

static void put_params(json_t **json, const StateSource *source)
{
    const WendSongInfo *song = source->song;
    json_t *params = json_object();
    json_t *clearing = json_object();
    for (uint32_t i = 0; i < song->param_count; i++) {
        const WendParamInfo *param = song->params[i];
        WendParamState state = {.size = sizeof state};
        wend_observer_param(source->observer, (int32_t)i, &state);
        wend_json_put(&params, param->name, value_of(param, state.value));
        if (state.clears_at >= 0) {
            wend_json_put(&clearing, param->name,
                          beats_of(fmax(0, state.clears_at - source->now.beat)));
        }
    }
    wend_json_put(json, "params", params);
    wend_json_put(json, "clearing", clearing);
}

static void put_tracks(json_t **json, const StateSource *source)
{
    const WendSongInfo *song = source->song;
    json_t *tracks = json_object();
    for (uint32_t i = 0; i < song->track_count && !song->tracks[i]->cue; i++) {
        wend_json_put(&tracks, song->tracks[i]->name, track_state(source, i));
    }
    wend_json_put(json, "tracks", tracks);
}

static json_t *arrival(const char *kind, const char *name, double beats)
{
    return json_pack("{ss ss so}", "kind", kind, "name", name, "beats", beats_of(fmax(0, beats)));
}

static json_t *upcoming_of(const StateSource *source)
{
    const WendSongInfo *song = source->song;
    const WendPosition *now = &source->now;
    json_t *upcoming = json_array();
    if ((uint32_t)now->next_section < song->section_count) {
        wend_json_append(&upcoming, arrival("section", song->sections[now->next_section]->name,
                                            now->next_section_beat - now->song_beat));
    }
    for (uint32_t i = 0; i < song->track_count; i++) {
        WendTrackState state = {.size = sizeof state};
        if (wend_observer_track(source->observer, (int32_t)i, &state) == WEND_OK &&
            state.next_start >= 0) {
            wend_json_append(&upcoming, arrival("cue", song->tracks[i]->name,
                                                state.next_start - now->song_beat));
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

static json_t *solos_of(const StateSource *source)
{
    const WendSongInfo *song = source->song;
    json_t *solos = json_array();
    for (uint32_t i = 0; i < song->track_count; i++) {
        WendTrackState state = {.size = sizeof state};
        if (wend_observer_track(source->observer, (int32_t)i, &state) == WEND_OK && state.soloed) {
            wend_json_append(&solos, json_string(song->tracks[i]->name));
        }
    }
    return solos;
}

static json_t *trims_of(const WendEngine *engine)
{
    static const char *const kinds[] = {
        [WEND_TRIM_ALL] = "all", [WEND_TRIM_BUS] = "bus", [WEND_TRIM_TRACK] = "track"};
    json_t *trims = json_array();
    WendTrimState trim = {.size = sizeof trim};
    for (int32_t i = 0; wend_engine_trim(engine, i, &trim) == WEND_OK; i++) {
        wend_json_append(&trims, json_pack("{ss ss so}", "name", trim.name, "of", kinds[trim.kind],
                                           "level", wend_json_of_number(trim.level)));
    }
    return trims;
}

// The position may be of a song that came in a moment after `song`, so its indexes are checked.
static void put_position(json_t **json, const WendPosition *now, const WendSongInfo *song)
{
    const bool in_section = (uint32_t)now->section < song->section_count;
    const bool has_solo = (uint32_t)now->solo < song->track_count;
    wend_json_put(json, "beat", beats_of(now->beat));
    wend_json_put(json, "seconds", wend_json_of_number(now->seconds));
    wend_json_put(json, "bar", json_integer(now->bar));
    wend_json_put(json, "section",
                  wend_json_of_text(in_section ? song->sections[now->section]->name : NULL));
    wend_json_put(json, "mix_bars_left",
                  now->mix_bars_left ? json_integer(now->mix_bars_left) : json_null());
    wend_json_put(json, "paused", json_boolean(now->paused));
    wend_json_put(json, "streak", json_integer(now->streak));
    wend_json_put(json, "level", json_integer(now->level));
    wend_json_put(json, "score", json_integer(now->score));
    wend_json_put(json, "solo", wend_json_of_text(has_solo ? song->tracks[now->solo]->name : NULL));
    wend_json_put(json, "volume", wend_json_of_number(now->volume));
    wend_json_put(json, "loads", json_integer(now->deck));
    wend_json_put(json, "tempo", wend_json_of_number(now->tempo));
}

json_t *wend_describe_state(WendEngine *engine, WendObserver *observer, const EventHistory *history)
{
    const WendSongInfo *song = wend_observer_song(observer);
    StateSource source = {engine, observer, history, song, .now = {.size = sizeof source.now}};
    wend_engine_position(engine, &source.now);
    const WendPosition *now = &source.now;

    json_t *json = json_object();
    put_position(&json, now, song);
    wend_json_put(&json, "scale", wend_json_of_text(now->scale));
    wend_json_put(&json, "chord",
                  wend_json_of_text(now->chord.tone_count > 0 ? now->chord.name : NULL));
    wend_json_put(&json, "meter", meter_of(now->meter.count, now->meter.unit));
    wend_json_put(&json, "auto", json_boolean(now->auto_taps));
    put_params(&json, &source);
    wend_json_put(&json, "solos", solos_of(&source));
    wend_json_put(&json, "trims", trims_of(engine));
    put_tracks(&json, &source);
    wend_json_put(&json, "upcoming", upcoming_of(&source));
    wend_json_put(&json, "walker", walker_of(now, song));
    wend_json_put(&json, "watch_error", remembered(&history->watch_error));
    return json;
}
