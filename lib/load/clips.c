#include "load/clips.h"

#include "base/random.h"
#include "load/audio.h"
#include "load/conditions.h"
#include "load/modulation.h"
#include "load/notation.h"
#include "load/phrase_rules.h"
#include "load/tunes.h"
#include "theory/general_midi.h"

enum {
    LAST_NRPN = 16383,
    MAX_HUMANIZE_MS = 250,
};

// Whether text that could be a number or a param's name is the name.
static bool is_param_name(Text text)
{
    double number = 0;
    Text item = wend_text_take_item(&text);
    Text first = wend_text_take_until(&item, "@");
    return !wend_text_empty(first) && !wend_text_is(first, ". _ ~") &&
           !wend_text_take_number(&first, &number);
}

Controller wend_parse_controller(Parser *parser, Text text)
{
    Text number = text;
    const Text word = wend_text_take_word(&number);
    if (wend_text_is(text, "pressure")) {
        return (Controller){WEND_CONTROL_PRESSURE, 0};
    }
    if (wend_text_is(text, "bend")) {
        return (Controller){WEND_CONTROL_BEND, 0};
    }
    if (wend_text_is(word, "nrpn")) {
        number = wend_text_trim(number);
        return (Controller){WEND_CONTROL_NRPN,
                            wend_parse_integer(parser, number, "an NRPN", 0, LAST_NRPN)};
    }
    if (!wend_is_digit(wend_text_peek(text))) {
        wend_fail(parser, text,
                  "a lane is a controller's number, pressure, bend or nrpn 1234, not '%.*s'",
                  SHOWN(text));
    }
    return (Controller){WEND_CONTROL_CC,
                        wend_parse_integer(parser, text, "a controller", 0, LAST_CC)};
}

// Returns its index among the track's controllers.
static int32_t find_or_add_controller(Parser *parser, Text name, Controller wanted, Track *track)
{
    for (int32_t i = 0; i < track->controller_count; i++) {
        if (track->controllers[i].kind == wanted.kind &&
            track->controllers[i].number == wanted.number) {
            return i;
        }
    }
    if (track->controller_count == MAX_CONTROLLERS) {
        wend_fail(parser, name, "past the limit of %d controllers on a track", MAX_CONTROLLERS);
        return 0;
    }
    track->controllers[track->controller_count] = wanted;
    return track->controller_count++;
}

int32_t wend_parse_lane_value(Parser *parser, Text text, WendControlKind kind)
{
    if (kind == WEND_CONTROL_BEND) {
        return wend_controller_value(kind,
                                     (wend_parse_number(parser, text, "a bend", -1, 1) + 1) / 2);
    }
    return wend_parse_integer(parser, text, "a controller's value", 0,
                              wend_controller_value(kind, 1));
}

static double parse_lane_share(Parser *parser, Text text, WendControlKind kind)
{
    const int32_t lowest = wend_controller_value(kind, 0);
    return (double)(wend_parse_lane_value(parser, text, kind) - lowest) /
           (wend_controller_value(kind, 1) - lowest);
}

static double parse_pan_share(Parser *parser, Text text, WendControlKind kind)
{
    (void)kind;
    return (wend_parse_in_range(parser, text, "pan", KEY_PAN) + 1) / 2;
}

static double parse_volume_share(Parser *parser, Text text, WendControlKind kind)
{
    (void)kind;
    return wend_parse_volume(parser, text, "volume");
}

// The seed is the track's, so that a random wave goes on through a change of clip.
static ModulationTarget lane_target(const Track *track, ControlLane *lane)
{
    const Controller controller = track->controllers[lane->controller];
    const uint64_t seed = wend_hash(wend_hash(track->seed, PURPOSE_WAVE), controller.kind);
    return (ModulationTarget){parse_lane_share,
                              controller.kind,
                              controller.kind == WEND_CONTROL_BEND ? "-1..1" : "20..100",
                              wend_hash(seed, (uint64_t)controller.number),
                              &lane->param,
                              &lane->wave};
}

static void load_lane(Loader *loader, Field entry, const Track *track, ControlLane *lane)
{
    if (wend_field_is_modulation(entry)) {
        wend_load_modulation(loader, entry, lane_target(track, lane));
        return;
    }
    const Text text = wend_field_items(loader, entry);
    if (is_param_name(text)) {
        lane->param = wend_parse_follower(loader->parser, text, loader->song);
    } else {
        lane->list = wend_parse_value_list(loader->parser, text, wend_parse_lane_value,
                                           track->controllers[lane->controller].kind);
        if (lane->list.count == 0) {
            wend_fail(loader->parser, text, "a lane takes a param, or values such as 0 40 80 127");
        }
    }
}

// A pan that moves is a lane of each of the track's clips.
static void load_moving_pan(Loader *loader, Field pan, Track *track, Clip *clip)
{
    if (!wend_field_is_modulation(pan) || loader->parser->status) {
        return;
    }
    const int32_t controller = find_or_add_controller(loader->parser, pan.key->text,
                                                      (Controller){WEND_CONTROL_CC, CC_PAN}, track);
    for (int32_t i = 0; i < clip->control_count; i++) {
        if (clip->controls[i].controller == controller) {
            wend_fail(loader->parser, pan.key->text,
                      "a pan that moves uses controller 10, which already has a lane");
        }
    }
    ControlLane *lane = &clip->controls[clip->control_count++];
    lane->controller = controller;
    ModulationTarget target = lane_target(track, lane);
    target.parse = parse_pan_share;
    target.example = "-1..1";
    wend_load_modulation(loader, pan, target);
}

static void load_control_lanes(Loader *loader, Field cc, Track *track, Clip *clip)
{
    Parser *parser = loader->parser;
    const size_t count = wend_field_entries(loader, cc);
    clip->controls = PARSER_NEW(parser, ControlLane, count + 1); // and one for a pan
    uint32_t used = 0;
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Field entry = wend_field_entry(cc, i);
        ControlLane *lane = &clip->controls[clip->control_count++];
        const int32_t known = track->controller_count;
        lane->controller = find_or_add_controller(
            parser, entry.key->text, wend_parse_controller(parser, entry.key->text), track);
        // Once for a track, however many of its clips inherit the lane.
        if (clip->audio && track->controller_count > known && !parser->status &&
            !wend_controller_is_in_strip(track->controllers[lane->controller])) {
            wend_warn(parser, entry.key->text,
                      "this lane does nothing with audio; use 74 or 71 for the filter, 91 for the "
                      "reverb, or volume");
        }
        if (used >> lane->controller & 1) {
            wend_fail(parser, entry.key->text, "this controller already has a lane");
        }
        used |= 1U << lane->controller;
        load_lane(loader, entry, track, lane);
    }
}

static const SongKey source_keys[] = {
    [SOURCE_STEPS] = KEY_STEPS,   [SOURCE_DRUMS] = KEY_DRUMS, [SOURCE_WALK] = KEY_WALK,
    [SOURCE_CHOOSE] = KEY_CHOOSE, [SOURCE_LIKE] = KEY_LIKE,   [SOURCE_AUDIO] = KEY_AUDIO,
    [SOURCE_TUNE] = KEY_TUNE,
};

// The source that this map itself names, or NOT_FOUND.
static int find_source(Loader *loader, Field map)
{
    int found = NOT_FOUND;
    for (int source = 0; source < (int)COUNT_OF(source_keys); source++) {
        const Field field = wend_field(map, source_keys[source]);
        if (!field.value || (source == SOURCE_WALK && !wend_field_flag(loader, field))) {
            continue;
        }
        if (found != NOT_FOUND) {
            wend_fail(loader->parser, field.key->text, "%s plays either %s or %s, not both",
                      map.name, wend_keys[source_keys[found]].name, field.name);
        } else if (source == SOURCE_WALK && loader->song->map.path_names.count == 0) {
            wend_fail(loader->parser, field.key->text,
                      "there is nothing to walk: the song has no paths");
        }
        found = source;
    }
    return found;
}

static ClipSource load_source(Loader *loader, ClipFields fields, const Track *track)
{
    int source = find_source(loader, fields.own);
    if (source == NOT_FOUND) {
        source = find_source(loader, fields.track);
    }
    if (source == NOT_FOUND && track->thru != THRU_OFF) {
        source = SOURCE_STEPS;
    }
    if (source == NOT_FOUND) {
        wend_fail(loader->parser, fields.own.key->text,
                  "'%s' has nothing to play; give it steps, drums, tune, choose, like, audio or "
                  "walk: true",
                  fields.own.name);
        return SOURCE_STEPS;
    }
    const size_t count = wend_field_entries(loader, fields.own);
    for (size_t i = 0; i < count; i++) {
        const Field entry = wend_field_entry(fields.own, i);
        const unsigned sources = wend_keys[wend_key_find(fields.own.id, entry.name)].sources;
        if (sources && !(sources >> source & 1)) {
            wend_warn(loader->parser, entry.key->text, "%s does nothing with %s", entry.name,
                      wend_keys[source_keys[source]].name);
        }
    }
    return (ClipSource)source;
}

static void load_drums(Loader *loader, Field drums, Clip *clip)
{
    Parser *parser = loader->parser;
    const size_t count = wend_field_entries(loader, drums);
    if (count == 0) {
        wend_fail(parser, drums.key->text, "drums needs a line of hits, as in {kick: x...}");
    }
    clip->lines = PARSER_NEW(parser, const Pattern *, count);
    bool used[KEY_COUNT] = {false};
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Field line = wend_field_entry(drums, i);
        const int32_t key =
            wend_parse_sound(parser, line.key->text, "drum", wend_drum_find, 0, KEY_COUNT - 1);
        if (used[key]) {
            wend_fail(parser, line.key->text, "this drum (key %d) already has a line", key);
        }
        used[key] = true;
        clip->lines[clip->line_count++] =
            wend_parse_hits(parser, wend_field_items(loader, line), loader->song,
                            wend_song_ticks(loader->song, clip->rate), key);
    }
}

static void load_pitches(Loader *loader, ClipFields fields, bool one_shot, Clip *clip)
{
    Parser *parser = loader->parser;
    Field source = wend_clip_field(fields, source_keys[clip->source]);
    source.fallback = "."; // for a `thru` track with no steps
    const Text steps = wend_field_items(loader, source);
    const Tick rate = wend_song_ticks(loader->song, clip->rate);
    clip->lines = PARSER_NEW(parser, const Pattern *, 1);
    if (clip->lines) {
        clip->lines[clip->line_count++] = wend_parse_steps(parser, steps, loader->song, rate);
    }
    const Field rhythm = wend_clip_field(fields, KEY_RHYTHM);
    if (rhythm.value) {
        clip->rhythm =
            wend_parse_hits(parser, wend_field_items(loader, rhythm), loader->song, rate, 0);
    }
    if (clip->source != SOURCE_STEPS && parser->status == WEND_OK) {
        wend_load_phrase_rules(loader, fields, one_shot, clip);
    }
}

// The caller's options, such as --rate, replace a pitched clip's own values. A band keeps its own.
static Field field_or_option(Loader *loader, ClipFields fields, const Clip *clip, SongKey key,
                             const char *option)
{
    return option && clip->source != SOURCE_DRUMS && !wend_clip_accompanies(clip)
               ? wend_field_or_option(loader, fields.own, key, option)
               : wend_clip_field(fields, key);
}

static bool has_chords(const WendSong *song)
{
    bool found = song->chords.from_keys || !wend_chord_sequence_is_empty(&song->chords);
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        found = found || song->sections[i].chords;
    }
    return found;
}

static void load_harmony(Loader *loader, ClipFields fields, Clip *clip)
{
    const Field octave =
        field_or_option(loader, fields, clip, KEY_OCTAVE, loader->song->options.octave);
    clip->octave = wend_field_integer(loader, octave);
    clip->octaves =
        wend_field_sequence(loader, wend_clip_field(fields, KEY_OCTAVES), KEY_OCTAVE_SHIFTS);
    if (clip->source == SOURCE_TUNE) {
        return;
    }
    const Text follow = wend_field_text(loader, wend_clip_field(fields, KEY_FOLLOW));
    clip->follow =
        (ChordFollow)wend_parse_word_of(loader->parser, follow, "thing to follow", KEY_FOLLOW);
    if (clip->follow != FOLLOW_NONE && !loader->has_tunes && !has_chords(loader->song)) {
        wend_warn(loader->parser, follow, "the song has no chords to follow");
    }
    const Text voicing = wend_field_text(loader, wend_clip_field(fields, KEY_VOICING));
    clip->voices_closely = wend_parse_word_of(loader->parser, voicing, "voicing", KEY_VOICING);
    if (clip->voices_closely && clip->follow == FOLLOW_NONE) {
        wend_warn(loader->parser, voicing, "voicing does nothing without follow: chords or tones");
    }
}

static void load_volume(Loader *loader, Field volume, const Track *track, Clip *clip)
{
    clip->has_volume = volume.value != NULL;
    if (wend_field_is_modulation(volume)) {
        wend_load_modulation(loader, volume,
                             (ModulationTarget){.parse = parse_volume_share,
                                                .example = "0.2..1",
                                                .seed = wend_hash(track->seed, PURPOSE_WAVE),
                                                .follower = &clip->volume_param,
                                                .wave = &clip->volume_wave});
        clip->volume = clip->volume_wave.from;
        return;
    }
    const Text text = wend_field_text(loader, volume);
    if (is_param_name(text)) {
        clip->volume_param = wend_parse_follower(loader->parser, text, loader->song);
    } else {
        clip->volume = wend_parse_volume(loader->parser, text, "volume");
    }
}

// 96, or 80..110.
static void load_velocity(Loader *loader, Field field, Clip *clip)
{
    Parser *parser = loader->parser;
    const Text text = wend_field_text(loader, field);
    Text high = text;
    const Text low = wend_text_trim(wend_text_take_until(&high, "."));
    const bool is_range = wend_text_take(&high, "..");
    clip->velocity =
        (int32_t)wend_parse_in_range(parser, is_range ? low : text, "velocity", KEY_VELOCITY);
    if (is_range) {
        clip->velocity_spread =
            (int32_t)wend_parse_in_range(parser, wend_text_trim(high), "velocity", KEY_VELOCITY) -
            clip->velocity;
    }
    if (clip->velocity_spread < 0) {
        wend_fail(parser, text, "a range runs from low to high, as in 80..110");
    }
}

static void load_timing(Loader *loader, ClipFields fields, Clip *clip)
{
    const Field length = wend_clip_field(fields, KEY_CLIP_LENGTH);
    const Field swing = wend_clip_field(fields, KEY_CLIP_SWING);
    const Field humanize = wend_clip_field(fields, KEY_HUMANIZE);
    if (length.value && (clip->source == SOURCE_STEPS || clip->source == SOURCE_DRUMS)) {
        clip->length = wend_field_period(loader, length);
    }
    if (swing.value) {
        clip->swing = wend_field_swing(loader, swing);
    }
    const Duration most = wend_field_duration(loader, humanize);
    clip->humanize = wend_song_ticks(loader->song, most);
    if (wend_duration_micros(most, loader->song->bar, loader->song->tempo) >
        (Micros)MAX_HUMANIZE_MS * 1000) {
        wend_fail(loader->parser, humanize.value->text, "humanize is from 0ms to %dms",
                  MAX_HUMANIZE_MS);
    }
}

static void load_notes(Loader *loader, ClipFields fields, Track *track, Clip *clip)
{
    const WendSongOptions *options = &loader->song->options;
    Field rate = field_or_option(loader, fields, clip, KEY_RATE, options->rate);
    const Field direction =
        field_or_option(loader, fields, clip, KEY_DIRECTION, options->direction);
    rate.fallback = clip->source == SOURCE_DRUMS ? "1/16" : rate.fallback;
    if (clip->source == SOURCE_STEPS && !wend_clip_field(fields, KEY_STEPS).value) {
        rate.fallback = "1/16"; // for `record`
    }
    clip->rate = wend_field_period(loader, rate);
    clip->direction = wend_parse_direction(loader->parser, wend_field_text(loader, direction));
    if (options->direction && !wend_clip_accompanies(clip) &&
        (clip->source == SOURCE_CHOOSE || clip->source == SOURCE_LIKE ||
         clip->source == SOURCE_TUNE)) {
        wend_warn(loader->parser, direction.key->text,
                  "direction does nothing to the generated phrases of %s", clip->info.name);
    }
    clip->gate =
        wend_field_number(loader, field_or_option(loader, fields, clip, KEY_GATE, options->gate));
    load_velocity(loader, wend_clip_field(fields, KEY_VELOCITY), clip);
    load_timing(loader, fields, clip);
    load_control_lanes(loader, wend_clip_field(fields, KEY_CC), track, clip);
    load_moving_pan(loader, wend_field(fields.track, KEY_PAN), track, clip);
    if (clip->source == SOURCE_DRUMS) {
        load_drums(loader, wend_clip_field(fields, KEY_DRUMS), clip);
        return;
    }
    load_harmony(loader, fields, clip);
    if (clip->source != SOURCE_WALK && clip->source != SOURCE_TUNE) {
        load_pitches(loader, fields, track->info.cue, clip);
    }
}

// A part has its style's gate unless the song gives one, and the band has its style's octaves.
static void load_tune(Loader *loader, ClipFields fields, Track *track, Clip *clip)
{
    const TuneStyle *style = wend_load_tune_part(loader, fields, clip);
    load_notes(loader, fields, track, clip);
    wend_load_tune(loader, fields, style, clip);
    if (clip->part == TUNE_DRUMS) {
        return;
    }
    const StylePlayer *player = &style->players[clip->part];
    clip->gate = clip->gate > 0 ? clip->gate : player->gate / 100.0;
    if (wend_clip_accompanies(clip) && !wend_clip_field(fields, KEY_OCTAVE).value) {
        clip->octave = player->octave;
    }
}

void wend_load_clip(Loader *loader, ClipFields fields, Track *track, Clip *clip)
{
    clip->source = load_source(loader, fields, track);
    clip->weight = wend_field_weight(loader, wend_clip_field(fields, KEY_WEIGHT));
    clip->info.weight = clip->weight / 1000.0;
    load_volume(loader, wend_clip_field(fields, KEY_VOLUME), track, clip);
    if (clip->source == SOURCE_TUNE) {
        load_tune(loader, fields, track, clip);
        return;
    }
    if (clip->source != SOURCE_AUDIO) {
        load_notes(loader, fields, track, clip);
        return;
    }
    clip->rate = wend_field_period(loader, wend_clip_field(fields, KEY_RATE)); // of its lanes
    clip->audio = wend_load_audio(loader, fields, track->info.cue);
    load_control_lanes(loader, wend_clip_field(fields, KEY_CC), track, clip);
    load_moving_pan(loader, wend_field(fields.track, KEY_PAN), track, clip);
    clip->info.audio = clip->audio ? clip->audio->path : NULL;
}
