// The song's `tracks`.
#include "load/clips.h"

#include "base/random.h"
#include "theory/catalog.h"

#include <string.h>

enum {
    CHANNEL_COUNT = 16,
    MAX_CLIPS = 4096, // on one track
};

static const char *const clip_keys[] = {CLIP_KEYS};
static const Shape clip_shape = {"{steps: 0 1 2}", clip_keys, COUNT_OF(clip_keys),
                                 RESERVED_CLIP_KEYS};

static const char *const track_keys[] = {
    CLIP_KEYS, "instrument", "channel", "pan", "sync", "fade", "clips", "pick", "silence", "chart",
};
static const Shape track_shape = {"{steps: 0 1 2}", track_keys, COUNT_OF(track_keys),
                                  "port latency mpe " RESERVED_CLIP_KEYS};

static const Condition *load_when(Loader *loader, Field map, const char **text)
{
    const Field when = wend_field(map, "when");
    if (!when.value) {
        return NULL;
    }
    const Text condition = wend_field_text(loader, when, "");
    *text = wend_parser_string(loader->parser, condition);
    return wend_parse_condition(loader->parser, condition, loader->song);
}

static void load_listed_clip(Loader *loader, ClipFields fields, Track *track, Clip *clip)
{
    clip->name = wend_parse_new_name(loader->parser, fields.own.key->text, "clip");
    clip->dice = wend_hash_text(track->dice, clip->name, strlen(clip->name));
    clip->where = wend_text_location(fields.own.key->text);
    wend_field_check(loader, fields.own, &clip_shape);
    wend_load_clip(loader, fields, clip);
    clip->when = load_when(loader, fields.own, &clip->when_text);
    track->conditional |= clip->when != NULL;
    if ((clip->source == SOURCE_DRUMS) != (track->clips->source == SOURCE_DRUMS)) {
        wend_fail(loader->parser, fields.own.key->text,
                  "a track has one sound, so drums and pitched clips need a track each");
    }
}

static void load_clips(Loader *loader, Field field, Track *track)
{
    Parser *parser = loader->parser;
    const Field clips = wend_field(field, "clips");
    const size_t count =
        clips.value ? wend_field_entries(loader, clips, "{calm: {steps: 0 1}}") : 1;
    if (count == 0 || count > MAX_CLIPS) {
        wend_fail(parser, clips.key->text, "clips lists 1 to %d, as in {calm: {steps: 0 1}}",
                  MAX_CLIPS);
    }
    track->lists_clips = clips.value != NULL;
    track->clips = PARSER_NEW(parser, Clip, count);
    uint64_t weights = 0;
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        Clip *clip = &track->clips[track->clip_count++];
        if (track->lists_clips) {
            load_listed_clip(loader, (ClipFields){wend_field_entry(clips, i), field}, track, clip);
        } else {
            *clip = (Clip){.name = track->info.name, .dice = track->dice, .where = track->where};
            wend_load_clip(loader, (ClipFields){field, field}, clip);
        }
        weights += clip->weight;
        track->info.walks |= clip->source == SOURCE_WALK;
    }
    if (weights == 0 || weights > UINT32_MAX) {
        wend_fail(parser, clips.key->text,
                  weights ? "these weights add up to more than four million"
                          : "every weight is zero, so no clip could be drawn");
    }
}

static void load_lanes(Loader *loader, Field chart, Clip *clip)
{
    Lanes *lanes = PARSER_NEW(loader->parser, Lanes, 1);
    for (int32_t i = 0; lanes && i < clip->line_count; i++) {
        if (!wend_lanes_add(lanes, clip->lines[i], clip->source != SOURCE_CHOOSE)) {
            wend_fail(loader->parser, chart.key->text,
                      "%s has more different notes than a chart's %d lanes", clip->name,
                      WEND_MAX_LANES);
        }
        WendSongInfo *info = &loader->song->info;
        info->lane_count = MAX(info->lane_count, (uint32_t)MAX(lanes->count, 1));
    }
    clip->lanes = lanes;
}

static void load_chart(Loader *loader, Field field, Track *track)
{
    static const char *const keys[] = {"preview"};
    static const Shape shape = {"{preview: 4 beats}", keys, COUNT_OF(keys), ""};
    WendSong *song = loader->song;
    const Field chart = wend_field(field, "chart");
    const bool is_flag = chart.value && wend_text_is_flag(chart.value->text);
    track->info.chart =
        is_flag ? wend_parse_flag(loader->parser, chart.value->text, "chart") : chart.value != NULL;
    if (!track->info.chart) {
        return;
    }
    if (!is_flag) {
        wend_field_check(loader, chart, &shape);
    }
    track->preview = wend_field_period(loader, wend_field(chart, "preview"), "4 beats");
    song->info.preview =
        fmax(song->info.preview, (double)wend_song_ticks(song, track->preview) / BEAT);
    if (track->info.walks) {
        wend_fail(loader->parser, chart.key->text,
                  "a chart announces its notes ahead, which a walk cannot");
    } else if (track->fade.amount > 0) {
        wend_warn(loader->parser, wend_field(field, "fade").key->text,
                  "fade does nothing with chart");
        track->fade = (Duration){0};
    }
    for (int32_t i = 0; i < track->clip_count; i++) {
        load_lanes(loader, chart, &track->clips[i]);
    }
}

static void load_sound(Loader *loader, Field field, Track *track)
{
    WendTrackInfo *info = &track->info;
    const bool has_drums = track->clips->source == SOURCE_DRUMS;
    const WendSongOptions options = has_drums ? (WendSongOptions){0} : loader->options;
    const Field instrument = wend_field_or_option(loader, field, "instrument", options.instrument);
    const Field channel = wend_field_or_option(loader, field, "channel", options.channel);
    const Field pan = wend_field(field, "pan");
    if (instrument.value) {
        const Text name = wend_field_text(loader, instrument, "");
        info->instrument = has_drums
                               ? wend_parse_integer(loader->parser, name,
                                                    "a drum track's instrument (its kit)", 1, 128)
                               : wend_parse_sound(loader->parser, name, "instrument",
                                                  wend_instrument_find, 1, 128);
    }
    info->channel = has_drums ? DRUM_CHANNEL : 0;
    if (channel.value) {
        info->channel = wend_field_integer(loader, channel, "", 1, CHANNEL_COUNT);
    }
    info->pan = wend_field_number(loader, pan, "0", -1, 1);
    info->has_pan = pan.value != NULL;
    info->drums = has_drums || (info->channel == DRUM_CHANNEL && !instrument.value);
    info->octave = track->clips->octave;
    info->has_notes = true;
    info->bank = -1;
}

static void load_arranging(Loader *loader, Field field, Track *track)
{
    static const char *const picks[] = {"loop", "order"};
    Parser *parser = loader->parser;
    track->when = load_when(loader, field, &track->when_text);
    track->conditional |= track->when != NULL;
    const Text sync = wend_field_text(loader, wend_field(field, "sync"), "bar");
    track->sync = wend_parse_sync(parser, sync, loader->song);
    track->fade = wend_field_duration(loader, wend_field(field, "fade"), "none");
    const Text pick = wend_field_text(loader, wend_field(field, "pick"), "loop");
    track->in_order = wend_parse_keyword(parser, pick, "way to pick", picks, COUNT_OF(picks));
    track->silence = wend_field_number(loader, wend_field(field, "silence"), "0", 0, 1);
}

static void load_track(Loader *loader, Field field, Track *track)
{
    const char *name = wend_parse_new_name(loader->parser, field.key->text, "track");
    track->info.name = name;
    track->dice = wend_hash_text(loader->song->info.seed, name, strlen(name));
    track->where = wend_text_location(field.key->text);
    wend_field_check(loader, field, &track_shape);
    load_clips(loader, field, track);
    if (loader->parser->status == WEND_OK) {
        load_sound(loader, field, track);
        load_arranging(loader, field, track);
        load_chart(loader, field, track);
    }
}

// Tracks that name no channel take the free ones in order, and then the least crowded.
static void assign_channels(Track *tracks, int32_t count)
{
    int users[CHANNEL_COUNT + 1] = {0};
    for (int32_t i = 0; i < count; i++) {
        users[tracks[i].info.channel]++;
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t best = 1;
        for (int32_t channel = 2; channel <= CHANNEL_COUNT; channel++) {
            best = channel != DRUM_CHANNEL && users[channel] < users[best] ? channel : best;
        }
        if (tracks[i].info.channel == 0) {
            tracks[i].info.channel = best;
            users[best]++;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        tracks[i].info.shares_channel = users[tracks[i].info.channel] > 1;
    }
}

void wend_load_tracks(Loader *loader, Field tracks)
{
    Parser *parser = loader->parser;
    WendSong *song = loader->song;
    const size_t count = wend_field_entries(loader, tracks, "{melody: {steps: 0 1 2}}");
    if (count == 0) {
        wend_fail(parser, tracks.key->text,
                  "a song needs tracks, as in  tracks: {melody: {steps: 0 1 2}}");
    } else if (count > WEND_MAX_TRACKS) {
        wend_fail(parser, tracks.key->text, "past the limit of %d tracks", WEND_MAX_TRACKS);
    }
    song->tracks = PARSER_NEW(parser, Track, count);
    const WendTrackInfo **infos = PARSER_NEW(parser, const WendTrackInfo *, count);
    wend_loader_index(loader, &song->track_names, count);
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        load_track(loader, wend_field_entry(tracks, i), &song->tracks[i]);
        wend_index_add(&song->track_names, song->tracks[i].info.name);
        infos[i] = &song->tracks[i].info;
    }
    assign_channels(song->tracks, song->track_names.count);
    song->info.tracks = infos;
}
