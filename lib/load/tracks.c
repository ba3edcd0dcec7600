// The song's `tracks`.
#include "load/fields.h"

#include "load/notation.h"
#include "theory/catalog.h"

enum {
    CHANNEL_COUNT = 16,
    MAX_OCTAVE_SHIFT = 10,
};

static const char *const track_keys[] = {
    "steps", "drums",     "walk",   "instrument", "channel", "pan",
    "when",  "sync",      "fade",   "velocity",   "volume",  "octave",
    "rate",  "direction", "rhythm", "octaves",    "gate",    "follow",
};
static const Shape track_shape = {"{steps: 0 1 2}", track_keys, COUNT_OF(track_keys),
                                  "clips pick silence weight chart port latency mpe cc audio "
                                  "choose like phrase repeats lengths leap mutate memory"};

// A number from `low` to `high`, or a name that `find` knows.
static int32_t parse_name_or_number(Parser *parser, Text text, const char *what,
                                    int32_t (*find)(Nearest *), int32_t low, int32_t high)
{
    if (wend_is_one_of(wend_text_peek(text), "-0123456789")) {
        return wend_parse_integer(parser, text, what, low, high);
    }
    Nearest nearest = wend_nearest(text.at, wend_text_length(text));
    const int32_t number = find(&nearest);
    if (number == NOT_FOUND) {
        wend_fail_unknown(parser, text, what, &nearest, "`wend instruments` lists them");
    }
    return MAX(number, low);
}

static ClipSource load_source(Loader *loader, Field track)
{
    const Field walk = wend_field(track, "walk");
    const Field sources[] = {
        [SOURCE_STEPS] = wend_field(track, "steps"),
        [SOURCE_DRUMS] = wend_field(track, "drums"),
        [SOURCE_WALK] =
            wend_parse_flag(loader->parser, wend_field_text(loader, walk, "false"), "walk")
                ? walk
                : (Field){0},
    };
    int source = NOT_FOUND;
    for (int i = 0; i < (int)COUNT_OF(sources); i++) {
        if (sources[i].value && source != NOT_FOUND) {
            wend_fail(loader->parser, sources[i].key->text,
                      "a track plays either %s or %s, not both", sources[source].name,
                      sources[i].name);
        } else if (sources[i].value) {
            source = i;
        }
    }
    if (source == NOT_FOUND) {
        wend_fail(loader->parser, track.key->text,
                  "%s has nothing to play; give it steps, drums or walk: true", track.name);
    } else if (source == SOURCE_WALK && loader->song->map.path_names.count == 0) {
        wend_fail(loader->parser, walk.key->text,
                  "there is nothing to walk: the song has no paths");
    }
    return (ClipSource)MAX(source, 0);
}

// Warns of the track's keys that its source has no use for.
static void warn_of_idle_keys(Loader *loader, Field track, ClipSource source)
{
    static const char *const idle[] = {
        [SOURCE_STEPS] = "",
        [SOURCE_DRUMS] = "octave octaves follow rhythm",
        [SOURCE_WALK] = "rate direction rhythm",
    };
    const size_t count = wend_field_entries(loader, track, "");
    for (size_t i = 0; i < count; i++) {
        const Field entry = wend_field_entry(track, i);
        if (wend_text_is(entry.key->text, idle[source])) {
            wend_warn(loader->parser, entry.key->text, "%s does nothing %s", entry.name,
                      source == SOURCE_DRUMS ? "for drums"
                                             : "here: the walker sets the pace and way");
        }
    }
}

static void load_drums(Loader *loader, Field drums, Clip *clip)
{
    Parser *parser = loader->parser;
    const size_t count = wend_field_entries(loader, drums, "{kick: x...x..., snare: 2 of 8}");
    if (count == 0) {
        wend_fail(parser, drums.key->text, "drums needs a line of hits, as in {kick: x...}");
    }
    clip->lines = PARSER_NEW(parser, const Pattern *, count);
    bool used[KEY_COUNT] = {false};
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Field line = wend_field_entry(drums, i);
        const int32_t key =
            parse_name_or_number(parser, line.key->text, "drum", wend_drum_find, 0, KEY_COUNT - 1);
        if (used[key]) {
            wend_fail(parser, line.key->text, "this drum (key %d) already has a line", key);
        }
        used[key] = true;
        clip->lines[clip->line_count++] =
            wend_parse_hits(parser, wend_field_items(loader, line, ""), key);
    }
}

static void load_steps(Loader *loader, Field track, Clip *clip)
{
    Parser *parser = loader->parser;
    const Text steps = wend_field_items(loader, wend_field(track, "steps"), "");
    clip->lines = PARSER_NEW(parser, const Pattern *, 1);
    if (clip->lines) {
        clip->lines[clip->line_count++] =
            wend_parse_steps(parser, steps, wend_song_ticks(loader->song, clip->rate));
    }
    const Field rhythm = wend_field(track, "rhythm");
    if (rhythm.value) {
        clip->rhythm = wend_parse_hits(parser, wend_field_items(loader, rhythm, ""), 0);
    }
}

static void load_harmony(Loader *loader, Field track, const WendSongOptions *options, Clip *clip)
{
    static const char *const followed[] = {"none", "chords"};
    const Field octave = wend_field_or_option(loader, track, "octave", options->octave);
    clip->octave = wend_field_integer(loader, octave, "4", MIN_OCTAVE, MAX_OCTAVE);
    clip->octaves =
        wend_field_cycle(loader, wend_field(track, "octaves"), "shifts", MAX_OCTAVE_SHIFT);
    const Text follow = wend_field_text(loader, wend_field(track, "follow"), "none");
    clip->follows_chords =
        wend_parse_keyword(loader->parser, follow, "thing to follow", followed, COUNT_OF(followed));
    if (clip->follows_chords && loader->song->chords.count == 0) {
        wend_warn(loader->parser, follow, "the song has no chords to follow");
    }
}

static void load_clip(Loader *loader, Field track, const WendSongOptions *options, Clip *clip)
{
    const Field rate = wend_field_or_option(loader, track, "rate", options->rate);
    const Field direction = wend_field_or_option(loader, track, "direction", options->direction);
    const Field gate = wend_field(track, "gate");
    const Field volume = wend_field(track, "volume");
    clip->rate = wend_field_period(loader, rate, clip->source == SOURCE_DRUMS ? "1/16" : "1/4");
    clip->direction =
        wend_parse_direction(loader->parser, wend_field_text(loader, direction, "forward"));
    clip->gate = gate.value ? wend_field_number(loader, gate, "", 0.001, MAX_GATE) : 0;
    clip->velocity = wend_field_integer(loader, wend_field(track, "velocity"), "96", 1, 127);
    clip->volume = wend_field_number(loader, volume, "1", 0, 1);
    clip->has_volume = volume.value != NULL;
    if (clip->source == SOURCE_DRUMS) {
        load_drums(loader, wend_field(track, "drums"), clip);
        return;
    }
    load_harmony(loader, track, options, clip);
    if (clip->source == SOURCE_STEPS) {
        load_steps(loader, track, clip);
    }
}

static void load_sound(Loader *loader, Field field, const WendSongOptions *options, Track *track)
{
    WendTrackInfo *info = &track->info;
    const bool has_drums = track->clip.source == SOURCE_DRUMS;
    const Field instrument = wend_field_or_option(loader, field, "instrument", options->instrument);
    const Field channel = wend_field_or_option(loader, field, "channel", options->channel);
    const Field pan = wend_field(field, "pan");
    const Text name = wend_field_text(loader, instrument, "1");
    if (has_drums) {
        info->instrument =
            wend_parse_integer(loader->parser, name, "a drum track's instrument (its kit)", 1, 128);
    } else {
        info->instrument =
            parse_name_or_number(loader->parser, name, "instrument", wend_instrument_find, 1, 128);
    }
    if (!instrument.value) {
        info->instrument = 0;
    }
    info->channel = has_drums ? DRUM_CHANNEL : 0;
    if (channel.value) {
        info->channel = wend_field_integer(loader, channel, "", 1, CHANNEL_COUNT);
    }
    info->pan = wend_field_number(loader, pan, "0", -1, 1);
    info->has_pan = pan.value != NULL;
    info->drums = has_drums || (info->channel == DRUM_CHANNEL && !instrument.value);
    info->walks = track->clip.source == SOURCE_WALK;
}

static void load_track(Loader *loader, Field field, Track *track)
{
    static const WendSongOptions no_options = {0};
    Parser *parser = loader->parser;
    track->where = wend_text_location(field.key->text);
    track->info.name = track->clip.name = wend_parse_new_name(parser, field.key->text, "track");
    wend_field_check(loader, field, &track_shape);
    track->clip.source = load_source(loader, field);
    warn_of_idle_keys(loader, field, track->clip.source);

    const WendSongOptions *options =
        track->clip.source == SOURCE_DRUMS ? &no_options : &loader->options;
    load_clip(loader, field, options, &track->clip);
    load_sound(loader, field, options, track);

    const Field when = wend_field(field, "when");
    if (when.value) {
        const Text text = wend_field_text(loader, when, "");
        track->when = wend_parse_condition(parser, text, loader->song);
        track->when_text = wend_parser_string(parser, text);
    }
    const Text sync = wend_field_text(loader, wend_field(field, "sync"), "bar");
    track->sync = wend_parse_sync(parser, sync, loader->song);
    track->fade = wend_field_duration(loader, wend_field(field, "fade"), "none");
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
