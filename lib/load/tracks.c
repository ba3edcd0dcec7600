#include "load/tracks.h"

#include "base/random.h"
#include "load/clips.h"
#include "load/modulation.h"
#include "load/tunes.h"
#include "theory/general_midi.h"

#include <string.h>

enum {
    CHANNEL_COUNT = 16,
    MAX_LATENCY_MS = 500,
    MAX_ECHO_SECONDS = 8,
    MAX_SONG_CLIPS = 50000,
};

// One number, or the two that a synth's manual calls MSB and LSB.
static int32_t load_bank(Loader *loader, Field bank)
{
    Parser *parser = loader->parser;
    if (!bank.value) {
        return -1;
    }
    Text rest = wend_field_items(loader, bank);
    const Text first = wend_text_take_item(&rest);
    wend_text_skip(&rest, SEPARATORS);
    if (wend_text_empty(rest)) {
        return (int32_t)wend_parse_in_range(parser, first, "bank", KEY_BANK);
    }
    const int32_t coarse = wend_parse_integer(parser, first, "a bank's MSB", 0, 127);
    return coarse * 128 + wend_parse_integer(parser, rest, "a bank's LSB", 0, 127);
}

static void load_port(Loader *loader, Field field, bool has_channel, WendTrackInfo *info)
{
    Parser *parser = loader->parser;
    const Field port = wend_field(field, KEY_PORT);
    const Field latency = wend_field(field, KEY_LATENCY);
    info->mpe = wend_field_flag(loader, wend_field(field, KEY_MPE));
    const Duration early = wend_field_duration(loader, latency);
    if (early.amount > 0 && (early.unit != IN_MICROS || early.amount > MAX_LATENCY_MS * 1000)) {
        wend_fail(parser, latency.value->text, "latency is from 0ms to %dms", MAX_LATENCY_MS);
    }
    info->latency = early.amount / SECOND;
    if (!port.value) {
        return;
    }
    info->port = wend_parse_new_name(parser, wend_field_text(loader, port), "port");
    if (!info->has_notes) {
        wend_fail(parser, port.key->text, "a MIDI port takes notes, not audio");
    } else if (!has_channel) {
        wend_fail(parser, port.key->text,
                  "a track with a port must name the channel that its synth listens on, as in "
                  "channel: 1");
    }
}

// A tune has its style's instrument, unless it goes to a synth whose own sound would be replaced.
static const char *style_instrument(Field field, const Track *track)
{
    const Clip *clip = track->clips;
    const bool takes_it = clip->tune && !track->has_drums && !wend_field(field, KEY_PORT).value;
    return takes_it ? clip->tune->specs->style->players[clip->part].instrument : NULL;
}

// After the track's clips: its instrument, bank, channel, pan and port.
static void load_instrument(Loader *loader, Field field, Track *track)
{
    WendTrackInfo *info = &track->info;
    const bool pitched =
        info->has_notes && !track->has_drums && !wend_clip_accompanies(track->clips);
    const WendSongOptions options = pitched ? loader->song->options : (WendSongOptions){0};
    Field instrument = wend_field_or_option(loader, field, KEY_INSTRUMENT, options.instrument);
    instrument.fallback = style_instrument(field, track);
    const Field channel = wend_field_or_option(loader, field, KEY_CHANNEL, options.channel);
    const Field pan = wend_field(field, KEY_PAN);
    if (instrument.value || instrument.fallback) {
        const Text name = wend_field_text(loader, instrument);
        const KeySpec *spec = &wend_keys[KEY_INSTRUMENT];
        info->instrument =
            track->has_drums
                ? (int32_t)wend_parse_in_range(
                      loader->parser, name, "a drum track's instrument (its kit)", KEY_INSTRUMENT)
                : wend_parse_sound(loader->parser, name, "instrument", wend_instrument_find,
                                   (int32_t)spec->low, (int32_t)spec->high);
    }
    info->bank = load_bank(loader, wend_field(field, KEY_BANK));
    info->bend_range = wend_field_integer(loader, wend_field(field, KEY_BEND_RANGE));
    info->channel = track->has_drums ? DRUM_CHANNEL : 0;
    if (channel.value) {
        info->channel = wend_field_integer(loader, channel);
    }
    info->has_pan = pan.value && !wend_field_is_modulation(pan); // one that moves is a lane
    info->pan = info->has_pan ? wend_field_number(loader, pan) : 0;
    info->drums = track->has_drums || (info->channel == DRUM_CHANNEL && !info->instrument);
    load_port(loader, field, channel.value != NULL, info);
}

// Tracks that name no channel take the free ones in order, and then the least used. Audio tracks
// send no MIDI, so they do not count.
static void assign_channels(WendSong *song)
{
    Track *const end = song->tracks + song->track_names.count;
    int users[CHANNEL_COUNT + 1] = {0};
    for (const Track *track = song->tracks; track < end; track++) {
        users[track->info.channel] += track->info.has_notes;
    }
    for (Track *track = song->tracks; track < end; track++) {
        int32_t best = 1;
        for (int32_t channel = 2; channel <= CHANNEL_COUNT; channel++) {
            best = channel != DRUM_CHANNEL && users[channel] < users[best] ? channel : best;
        }
        if (track->info.channel == 0) {
            track->info.channel = best;
            users[best] += track->info.has_notes;
        }
    }
}

static void load_listed_clip(Loader *loader, ClipFields fields, Track *track, Clip *clip)
{
    clip->info.name = wend_parse_new_name(loader->parser, fields.own.key->text, "clip");
    clip->seed = wend_hash_text(track->seed, clip->info.name, strlen(clip->info.name));
    clip->where = wend_text_location(fields.own.key->text);
    wend_refuse_track_keys(loader, fields.own);
    wend_field_check(loader, fields.own);
    wend_load_clip(loader, fields, track, clip);
    clip->when =
        wend_field_condition(loader, wend_field(fields.own, KEY_CLIP_WHEN), &clip->info.when);
    track->conditional |= clip->when != NULL;
    if (clip->source != SOURCE_AUDIO && track->info.has_notes &&
        wend_clip_has_drums(clip) != track->has_drums) {
        wend_fail(loader->parser, fields.own.key->text,
                  "a track has one sound, so drums and pitched clips need a track each");
    }
}

static void add_clip_to_info(Track *track, const Clip *clip)
{
    WendTrackInfo *info = &track->info;
    if (!info->has_notes) {
        info->octave = clip->octave;
    }
    info->walks |= clip->source == SOURCE_WALK;
    info->has_audio |= clip->source == SOURCE_AUDIO;
    info->has_notes |= clip->source != SOURCE_AUDIO;
    track->has_drums |= wend_clip_has_drums(clip);
    track->has_tunes |= clip->source == SOURCE_TUNE;
    track->longest_pickup = MAX(track->longest_pickup, wend_clip_pickup(clip));
}

static void load_clips(Loader *loader, Field field, Track *track)
{
    Parser *parser = loader->parser;
    const Field clips = wend_field(field, KEY_CLIPS);
    const size_t count = clips.value ? wend_field_entries(loader, clips) : 1;
    const KeySpec *spec = &wend_keys[KEY_CLIPS];
    if (count < (size_t)spec->fewest || count > (size_t)spec->most) {
        wend_fail(parser, clips.key->text, "clips lists %d to %d, as in %s", spec->fewest,
                  spec->most, spec->example);
    }
    loader->clip_count += count;
    if (loader->clip_count > MAX_SONG_CLIPS) {
        wend_fail(parser, field.key->text, "past the limit of %d clips in a song", MAX_SONG_CLIPS);
    }
    track->lists_clips = clips.value != NULL;
    track->clips = PARSER_NEW(parser, Clip, count);
    const WendClipInfo **infos = PARSER_NEW(parser, const WendClipInfo *, count);
    uint64_t weights = 0;
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        Clip *clip = &track->clips[track->clip_count++];
        if (track->lists_clips) {
            load_listed_clip(loader, (ClipFields){wend_field_entry(clips, i), field}, track, clip);
        } else {
            *clip =
                (Clip){.info.name = track->info.name, .seed = track->seed, .where = track->where};
            wend_load_clip(loader, (ClipFields){field, field}, track, clip);
        }
        add_clip_to_info(track, clip);
        weights += clip->weight;
        infos[i] = &clip->info;
    }
    track->info.clips = infos;
    track->info.clip_count = (uint32_t)track->clip_count;
    if (weights == 0 || weights > UINT32_MAX) {
        wend_fail(parser, clips.key->text,
                  weights ? "these weights add up to more than four million"
                          : "every weight is zero, so no clip could be drawn");
    }
}

static void load_chart_lanes(Loader *loader, Field chart, Clip *clip)
{
    ChartLanes *lanes = PARSER_NEW(loader->parser, ChartLanes, 1);
    for (int32_t i = 0; lanes && i < clip->line_count; i++) {
        if (clip->tune) {
            wend_tune_lanes(lanes, loader->song, clip);
        } else if (!wend_lanes_add(lanes, clip->lines[i], clip->source != SOURCE_CHOOSE)) {
            wend_fail(loader->parser, chart.key->text,
                      "%s has more different notes than a chart's %d lanes", clip->info.name,
                      WEND_MAX_LANES);
        }
        WendSongInfo *info = &loader->song->info;
        info->lane_count = MAX(info->lane_count, (uint32_t)MAX(lanes->count, 1));
    }
    clip->lanes = lanes;
}

static void load_chart(Loader *loader, Field field, Track *track)
{
    WendSong *song = loader->song;
    const Field chart = wend_field(field, KEY_CHART);
    const bool is_flag = chart.value && wend_text_is_flag(chart.value->text);
    track->info.chart =
        is_flag ? wend_parse_flag(loader->parser, chart.value->text, "chart") : chart.value != NULL;
    if (!track->info.chart) {
        return;
    }
    if (!is_flag) {
        wend_field_check(loader, chart);
    }
    track->preview = wend_field_period(loader, wend_field(chart, KEY_PREVIEW));
    song->info.preview =
        fmax(song->info.preview, (double)wend_song_ticks(song, track->preview) / BEAT);
    if (track->info.walks) {
        wend_fail(loader->parser, chart.key->text,
                  "a chart announces its notes ahead, which a walk cannot");
    } else if (track->info.has_audio) {
        wend_fail(loader->parser, chart.key->text, "a chart needs notes to hit, not audio");
    } else if (track->fades) {
        wend_warn(loader->parser, wend_field(field, KEY_FADE).key->text,
                  "fade does nothing with chart");
        track->fade_in = track->fade_out = (Duration){0};
        track->fades = false;
    }
    for (int32_t i = 0; i < track->clip_count; i++) {
        load_chart_lanes(loader, chart, &track->clips[i]);
    }
}

static Thru load_thru(Loader *loader, Field field)
{
    const Text text = wend_field_text(loader, field);
    if (wend_text_is(text, "scale")) {
        return THRU_IN_SCALE;
    }
    if (!wend_text_is_flag(text)) {
        wend_fail(loader->parser, text, "thru is true, false or scale, not '%.*s'", SHOWN(text));
    }
    return wend_parse_flag(loader->parser, text, "thru") ? THRU_AS_PLAYED : THRU_OFF;
}

static void load_fade(Loader *loader, Field fade, Track *track)
{
    if (fade.value && fade.value->kind == NODE_MAP) {
        wend_field_check(loader, fade);
        track->fade_in = wend_field_duration(loader, wend_field(fade, KEY_FADE_IN));
        track->fade_out = wend_field_duration(loader, wend_field(fade, KEY_FADE_OUT));
    } else {
        track->fade_in = track->fade_out = wend_field_duration(loader, fade);
    }
    track->fades = track->fade_in.amount > 0 || track->fade_out.amount > 0;
}

static double load_level(Loader *loader, Field field)
{
    return wend_parse_volume(loader->parser, wend_field_text(loader, field), field.name);
}

static void load_echo(Loader *loader, Field field, WendTrackInfo *info)
{
    Parser *parser = loader->parser;
    const WendSong *song = loader->song;
    wend_field_check(loader, field);
    const Field time = wend_field(field, KEY_ECHO_TIME);
    const Field feedback = wend_field(field, KEY_ECHO_FEEDBACK);
    const Duration duration = wend_field_duration(loader, time);
    const double seconds = (double)wend_duration_micros(duration, song->bar, song->tempo) / SECOND;
    const bool in_seconds = duration.unit == IN_MICROS;
    info->echo = (WendEcho){
        .beats = in_seconds ? 0 : (double)wend_song_ticks(song, duration) / BEAT,
        .seconds = in_seconds ? seconds : 0,
        .feedback = load_level(loader, feedback),
        .level = load_level(loader, wend_field(field, KEY_ECHO_LEVEL)),
    };
    if (seconds < 0.001 || seconds > MAX_ECHO_SECONDS) {
        wend_fail(parser, (time.value ? time.value : field.key)->text,
                  "an echo's time is from 1ms to %ds at the song's tempo, as in time: 3/16",
                  MAX_ECHO_SECONDS);
    } else if (info->echo.feedback > wend_keys[KEY_ECHO_FEEDBACK].high) {
        wend_fail(parser, feedback.value->text,
                  "feedback is at most 0.99, or the echo would never die away");
    } else if (info->port) {
        wend_warn(parser, field.key->text,
                  "echo is an effect of the built-in sound, so a MIDI port does not get it");
    }
}

static void load_pauses(Loader *loader, Field pauses, Track *track)
{
    track->info.plays_in_pause = !wend_field_flag(loader, pauses);
    loader->song->plays_in_pause |= track->info.plays_in_pause;
    for (int32_t i = 0; i < track->clip_count && track->info.plays_in_pause && !track->info.cue;
         i++) {
        if (!track->clips[i].audio || !track->clips[i].audio->unsynced) {
            wend_fail(loader->parser, pauses.key->text,
                      "a track that keeps time with the song must pause with it; pauses: false is "
                      "for cues, and for audio with bpm: none");
        }
    }
}

static void load_mix_keys(Loader *loader, Field field, Track *track)
{
    WendTrackInfo *info = &track->info;
    const Field bus = wend_field(field, KEY_BUS);
    const Field reverb = wend_field(field, KEY_REVERB);
    const Field echo = wend_field(field, KEY_ECHO);
    info->bus = info->cue ? CUE_BUS : TRACK_BUS;
    if (bus.value) {
        const Text name = wend_field_text(loader, bus);
        info->bus = wend_parse_new_name(loader->parser, name, "bus");
        if (wend_text_is(name, "all")) {
            wend_fail(loader->parser, name,
                      "trim all means every bus, so a bus needs another name");
        }
    }
    info->has_reverb = reverb.value != NULL;
    info->reverb = reverb.value ? load_level(loader, reverb) : 0;
    if (echo.value) {
        load_echo(loader, echo, info);
    }
    load_pauses(loader, wend_field(field, KEY_PAUSES), track);
}

static void load_track_keys(Loader *loader, Field field, Track *track)
{
    Parser *parser = loader->parser;
    track->when =
        wend_field_condition(loader, wend_field(field, KEY_TRACK_WHEN), &track->info.when);
    track->conditional |= track->when != NULL;
    track->sync = wend_field_sync(loader, wend_field(field, KEY_TRACK_SYNC));
    load_fade(loader, wend_field(field, KEY_FADE), track);
    Field pick_field = wend_field(field, KEY_PICK);
    pick_field.fallback = loader->has_mix ? "mix" : pick_field.fallback;
    const Text pick = wend_field_text(loader, pick_field);
    track->pick = (Pick)wend_parse_word_of(parser, pick, "way to pick", KEY_PICK);
    if (track->pick == PICK_MIX && !loader->has_mix) {
        wend_warn(parser, pick, "the song has no mix, so a clip stays for as long as it holds");
    }
    track->silence = wend_field_number(loader, wend_field(field, KEY_SILENCE));
    load_chart(loader, field, track);
    if (track->thru != THRU_OFF && (track->info.chart || track->info.has_audio)) {
        wend_fail(parser, wend_field(field, KEY_THRU).key->text,
                  "keys cannot sound on a track with %s; give thru a track of its own",
                  track->info.chart ? "a chart" : "audio");
    }
    loader->song->takes_keys |= track->thru != THRU_OFF;
    track->info.crossfades = track->fades && track->clip_count > 1;
}

static void load_cue_keys(Loader *loader, Field field, Track *cue)
{
    cue->when = wend_field_condition(loader, wend_field(field, KEY_TRIGGER), &cue->info.when);
    cue->sync = wend_field_sync(loader, wend_field(field, KEY_CUE_SYNC));
    cue->duck = load_level(loader, wend_field(field, KEY_DUCK));
    if (cue->info.walks) {
        wend_fail(loader->parser, field.key->text, "a cue plays once, so its clips cannot walk");
    }
}

static void load_track(Loader *loader, Field field, bool is_cue, Track *track)
{
    Parser *parser = loader->parser;
    const char *name = wend_parse_new_name(parser, field.key->text, is_cue ? "cue" : "track");
    track->info.name = name;
    track->info.cue = is_cue;
    track->seed = wend_hash_text(loader->song->info.seed, name, strlen(name));
    track->where = wend_text_location(field.key->text);
    if (wend_name_index_find(&loader->song->track_names, name, strlen(name)) != NOT_FOUND) {
        wend_fail(parser, field.key->text, "a track is named %s too; a cue needs a name of its own",
                  name);
    } else if (is_cue && wend_field(field, KEY_TRACK_WHEN).value) {
        wend_fail(parser, wend_field(field, KEY_TRACK_WHEN).key->text,
                  "a cue plays once each time its condition turns true, so the key is trigger");
    }
    wend_field_check(loader, field);
    track->thru = is_cue ? THRU_OFF : load_thru(loader, wend_field(field, KEY_THRU));
    load_clips(loader, field, track);
    if (parser->status == WEND_OK) {
        load_instrument(loader, field, track);
        load_mix_keys(loader, field, track);
        (is_cue ? load_cue_keys : load_track_keys)(loader, field, track);
    }
}

void wend_load_tracks(Loader *loader, Field tracks, Field cues)
{
    Parser *parser = loader->parser;
    WendSong *song = loader->song;
    const size_t first_cue = wend_field_entries(loader, tracks);
    const size_t count = first_cue + wend_field_entries(loader, cues);
    if (count == 0) {
        wend_fail(parser, tracks.key->text,
                  "a song needs tracks, as in  tracks: {melody: {steps: 0 1 2}}");
    } else if (count > WEND_MAX_TRACKS) {
        wend_fail(parser, tracks.key->text, "past the limit of %d tracks and cues",
                  WEND_MAX_TRACKS);
    }
    song->tracks = PARSER_NEW(parser, Track, count);
    const WendTrackInfo **infos = PARSER_NEW(parser, const WendTrackInfo *, count);
    wend_loader_index(loader, &song->track_names, count);
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const bool is_cue = i >= first_cue;
        const Field field =
            is_cue ? wend_field_entry(cues, i - first_cue) : wend_field_entry(tracks, i);
        load_track(loader, field, is_cue, &song->tracks[i]);
        wend_name_index_add(&song->track_names, song->tracks[i].info.name);
        infos[i] = &song->tracks[i].info;
    }
    const int32_t ending = wend_name_index_find(&song->track_names, "ending", strlen("ending"));
    song->first_cue = (int32_t)first_cue;
    song->ending_cue = ending >= song->first_cue ? ending : NOT_FOUND;
    song->info.tracks = infos;
    song->info.track_count = (uint32_t)song->track_names.count;
    if (parser->status == WEND_OK) {
        assign_channels(song);
    }
}
