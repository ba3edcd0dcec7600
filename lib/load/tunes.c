#include "load/tunes.h"

#include "load/conditions.h"
#include "load/modulation.h"
#include "load/notation.h"

#include <string.h>

enum {
    MAX_STYLES = 64,
    ITEMS_PER_TUNE = 256, // what a tune clip counts as, towards the limit on notation
};

static bool is_map(Field field)
{
    return field.value && field.value->kind == NODE_MAP;
}

bool wend_tracks_name_tune(Field tracks)
{
    bool found = false;
    for (size_t i = 0; is_map(tracks) && i < tracks.value->count / 2 && !found; i++) {
        const Field track = wend_field_entry(tracks, i);
        const Field clips = wend_field(track, KEY_CLIPS);
        found = wend_field(track, KEY_TUNE).value;
        for (size_t clip = 0; is_map(clips) && clip < clips.value->count / 2 && !found; clip++) {
            found = wend_field(wend_field_entry(clips, clip), KEY_TUNE).value;
        }
    }
    return found;
}

const TuneStyle *wend_parse_style(Parser *parser, Text text)
{
    const char *names[MAX_STYLES];
    int32_t count = 0;
    for (; count < MAX_STYLES && wend_style_at(count); count++) {
        names[count] = wend_style_at(count)->name;
    }
    return wend_style_at(wend_parse_keyword(parser, text, "style", names, (size_t)count));
}

const TuneStyle *wend_load_tune_part(Loader *loader, ClipFields fields, Clip *clip)
{
    const Text name = wend_field_text(loader, wend_clip_field(fields, KEY_TUNE));
    const Text part = wend_field_text(loader, wend_clip_field(fields, KEY_PART));
    const TuneStyle *style = wend_parse_style(loader->parser, name);
    clip->part = (TunePart)wend_parse_word_of(loader->parser, part, "part", KEY_PART);
    if (clip->part == TUNE_DRUMS && !style->drums[0].key) {
        wend_warn(loader->parser, part, "%s has no drums, so this is silent", style->name);
    }
    static const SongKey melodic[] = {KEY_THEME, KEY_TUNE_RANGE};
    for (size_t i = 0; wend_clip_accompanies(clip) && i < COUNT_OF(melodic); i++) {
        const Field field = wend_field(fields.own, melodic[i]);
        if (field.value) {
            wend_warn(loader->parser, field.key->text,
                      "%s shapes the melody, so give it to that clip", field.name);
        }
    }
    wend_parser_count_items(loader->parser, name, ITEMS_PER_TUNE);
    return style;
}

static void load_form(Loader *loader, Field field, TuneForm *form)
{
    const Text text = wend_field_items(loader, field);
    const size_t read = wend_form_read(form, text.at, wend_text_length(text));
    const Text rest = {text.at + read, text.end, text.origin};
    if (!wend_text_empty(rest) && form->count == MAX_FORM_PHRASES) {
        wend_fail(loader->parser, rest, "past the limit of %d phrases in a form", MAX_FORM_PHRASES);
    } else if (!wend_text_empty(rest) || form->count == 0) {
        wend_fail(loader->parser, rest,
                  "a tune's form has a letter for each phrase, as in A A B A'");
    }
}

static void load_range(Loader *loader, Field field, TuneSpec *spec)
{
    Parser *parser = loader->parser;
    const Text text = wend_field_text(loader, field);
    Text high = text;
    const Text low = wend_text_trim(wend_text_take_until(&high, "."));
    if (!wend_text_take(&high, "..")) {
        wend_fail(parser, text, "a range runs from the lowest step to the highest, as in -3..9");
    }
    spec->has_range = true;
    spec->lowest = wend_parse_integer(parser, low, "a step", -MAX_STEP, MAX_STEP);
    spec->highest = wend_parse_integer(parser, wend_text_trim(high), "a step", -MAX_STEP, MAX_STEP);
}

static int32_t load_repeats(Loader *loader, Field field)
{
    field.fallback = "1";
    return wend_text_is(wend_field_text(loader, field), "forever")
               ? -1
               : wend_field_integer(loader, field);
}

static double parse_energy(Parser *parser, Text text, WendControlKind kind)
{
    (void)kind;
    return wend_parse_in_range(parser, text, "energy", KEY_ENERGY);
}

static void load_energy(Loader *loader, Field field, Clip *clip)
{
    clip->has_energy = field.value != NULL;
    if (wend_field_is_modulation(field)) {
        if (!wend_field(field, KEY_WAVE_PARAM).value) {
            wend_fail(loader->parser, field.key->text, "energy follows a param, as in %s",
                      wend_keys[KEY_ENERGY].example);
        }
        wend_load_modulation(loader, field,
                             (ModulationTarget){parse_energy, .example = "1..0.2",
                                                .follower = &clip->energy_param,
                                                .wave = &(Wave){0}});
        return;
    }
    const Text text = wend_field_text(loader, field);
    Text rest = text;
    double number = 0;
    if (wend_text_take_number(&rest, &number)) {
        clip->energy = parse_energy(loader->parser, text, WEND_CONTROL_CC);
    } else {
        clip->energy_param = wend_parse_follower(loader->parser, text, loader->song);
    }
}

// Without a theme it is one rest, so that the clip has a line for the `steps` command to replace.
static const Pattern *load_theme(Loader *loader, Field field, const Clip *clip)
{
    Parser *parser = loader->parser;
    field.fallback = ".";
    const Text text = wend_field_items(loader, field);
    const Pattern *theme =
        wend_parse_steps(parser, text, loader->song, wend_song_ticks(loader->song, clip->rate));
    if (theme && field.value && theme->note_count == 0) {
        wend_fail(parser, text, "a theme needs a note, as in 0 4 2 5");
    }
    for (uint32_t i = 0; theme && i < theme->note_count; i++) {
        const Note *note = &theme->lists[0].notes[i];
        if (note->written.fixed) {
            wend_fail(parser, text, "a theme takes steps, not note names, so that it can develop");
        } else if (wend_written_is_conditional(&note->written) || theme->takes_turns) {
            wend_fail(parser, text, "a theme is always the same, so it takes no ? and no < >");
        } else if (i > 0 && note->slot == note[-1].slot && note->start == note[-1].start) {
            wend_fail(parser, text, "a theme takes single notes, not chords");
        }
    }
    return theme;
}

static void time_theme(Parser *parser, const Pattern *theme, Tick rate, TuneSpec *spec)
{
    const uint32_t count = MIN(theme->note_count, MAX_THEME_NOTES + 1);
    TuneNote *notes = count ? PARSER_NEW(parser, TuneNote, count) : NULL;
    for (uint32_t i = 0; notes && i < count; i++) {
        const Note *note = &theme->lists[0].notes[i];
        const Tick at = wend_note_start(note, rate);
        notes[i] = (TuneNote){at, MAX(wend_note_end(note, rate) - at, 1), note->written.step,
                              note->written.pitch.key, 0};
    }
    spec->theme = notes;
    spec->theme_count = notes ? (int32_t)count : 0;
    spec->theme_length = notes ? theme->slot_count * rate : 0;
}

static Text place_of(Field field)
{
    return (field.value ? field.value : field.key)->text;
}

static void report_problem(Loader *loader, ClipFields fields, Field theme, const TuneSpec *spec)
{
    Parser *parser = loader->parser;
    const Field form = wend_clip_field(fields, KEY_TUNE_FORM);
    const Tick phrase = spec->phrase ? spec->phrase : 4 * loader->song->bar;
    switch (wend_tune_check(spec)) {
    case TUNE_FINE:
        break;
    case TUNE_RANGE_TOO_NARROW:
        wend_fail(parser, place_of(wend_clip_field(fields, KEY_TUNE_RANGE)),
                  "a tune needs a range of at least three steps, from low to high, as in 0..7");
        break;
    case TUNE_THEME_TOO_LONG:
        wend_fail(parser, place_of(theme),
                  "this theme lasts %g beats, and its phrase only %g; shorten it, or give a "
                  "quicker rate or a longer phrase",
                  (double)spec->theme_length / BEAT, (double)phrase / BEAT);
        break;
    case TUNE_THEME_TOO_MANY:
        wend_fail(parser, place_of(theme), "past the limit of %d notes in a theme",
                  MAX_THEME_NOTES);
        break;
    case TUNE_TOO_LONG:
        wend_fail(parser, place_of(form.value ? form : wend_clip_field(fields, KEY_PHRASE)),
                  "past the limit of %d bars or %d beats in a tune; give a shorter phrase or form",
                  MAX_TUNE_BARS, MAX_TUNE_PULSES);
        break;
    }
}

// A tune that does not fit a section's meter keeps the timing of the opening one.
static void load_specs(Loader *loader, ClipFields fields, Field theme, const Clip *clip,
                       TuneSpec *specs)
{
    const Field phrase = wend_clip_field(fields, KEY_PHRASE);
    const Duration length = phrase.value ? wend_field_period(loader, phrase) : (Duration){0};
    if (phrase.value && wend_song_ticks(loader->song, length) < BEAT) {
        wend_fail(loader->parser, phrase.value->text, "a tune's phrase lasts at least a beat");
    }
    for (int32_t i = 0; i < loader->song->meter_count && !loader->parser->status; i++) {
        const Meter *meter = &loader->song->meters[i];
        TuneSpec spec = specs[0];
        spec.meter_count = meter->count;
        spec.meter_unit = meter->unit;
        spec.phrase = phrase.value ? MAX(wend_meter_ticks(meter, length), BEAT) : 0;
        time_theme(loader->parser, clip->lines[0], wend_meter_ticks(meter, clip->rate), &spec);
        if (i == 0) {
            report_problem(loader, fields, theme, &spec);
        }
        specs[i] = wend_tune_check(&spec) == TUNE_FINE ? spec : specs[0];
    }
}

void wend_load_tune(Loader *loader, ClipFields fields, const TuneStyle *style, Clip *clip)
{
    Parser *parser = loader->parser;
    const char *option = clip->part == TUNE_MELODY ? loader->song->options.theme : NULL;
    const Field theme = option ? wend_field_or_option(loader, fields.own, KEY_THEME, option)
                               : wend_clip_field(fields, KEY_THEME);
    const Field form = wend_clip_field(fields, KEY_TUNE_FORM);
    const Field range = wend_clip_field(fields, KEY_TUNE_RANGE);
    TuneRules *rules = PARSER_NEW(parser, TuneRules, 1);
    TuneSpec *specs = PARSER_NEW(parser, TuneSpec, loader->song->meter_count);
    clip->lines = PARSER_NEW(parser, const Pattern *, 1);
    if (!rules || !specs || !clip->lines) {
        return;
    }
    specs->style = style;
    specs->repeats = load_repeats(loader, wend_clip_field(fields, KEY_REPEATS));
    if (form.value) {
        load_form(loader, form, &specs->form);
    }
    if (range.value) {
        load_range(loader, range, specs);
    }
    load_energy(loader, wend_clip_field(fields, KEY_ENERGY), clip);
    clip->lines[clip->line_count++] = load_theme(loader, theme, clip);
    load_specs(loader, fields, theme, clip, specs);
    *rules = (TuneRules){specs, clip->seed};
    clip->tune = rules;
}

// The first melody of its style, and best of all one that has its name. Failing those, the first
// clip of its style, so that a band without a melody still plays together.
static const Clip *find_leader(const WendSong *song, const Track *own, const Clip *part)
{
    const Clip *best = part;
    int32_t best_rank = 0;
    for (const Track *track = song->tracks; track < song->tracks + song->track_names.count;
         track++) {
        for (const Clip *clip = track->clips;
             track->has_tunes && track->info.cue == own->info.cue &&
             clip < track->clips + track->clip_count;
             clip++) {
            if (!clip->tune || clip->tune->specs->style != part->tune->specs->style) {
                continue;
            }
            const int32_t rank =
                1 + 2 * (clip->part == TUNE_MELODY) + !strcmp(clip->info.name, part->info.name);
            if (rank > best_rank && (clip != part || best_rank == 0)) {
                best = clip;
                best_rank = rank;
            }
        }
    }
    return best;
}

void wend_join_bands(WendSong *song)
{
    for (Track *track = song->tracks; track < song->tracks + song->track_names.count; track++) {
        for (Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
            if (!wend_clip_accompanies(clip)) {
                continue;
            }
            const Clip *leader = find_leader(song, track, clip);
            clip->tune = leader->tune;
            if (!clip->has_energy) {
                clip->energy = leader->energy;
                clip->energy_param = leader->energy_param;
            }
        }
    }
}

static void add_drum_lane(ChartLanes *lanes, int32_t key)
{
    const WrittenNote drum = {.fixed = true, .pitch = wend_pitch_of_key(key)};
    if (key && wend_lanes_find(lanes, &drum) == lanes->count) {
        lanes->pitches[lanes->count++] = drum;
    }
}

void wend_tune_lanes(ChartLanes *lanes, const WendSong *song, const Clip *clip)
{
    const TuneSpec *spec = clip->tune->specs;
    if (clip->part == TUNE_DRUMS) {
        for (const StyleDrum *drum = spec->style->drums; drum->key; drum++) {
            add_drum_lane(lanes, drum->key);
        }
        add_drum_lane(lanes, spec->style->crash);
        return;
    }
    const int32_t steps = spec->highest - spec->lowest + 1;
    const bool fits = clip->part == TUNE_MELODY && spec->has_range && steps <= WEND_MAX_LANES;
    lanes->wraps = true;
    lanes->count = fits ? steps : MIN(song->scale.length, WEND_MAX_LANES);
    lanes->pitches[0].step = (int16_t)(fits ? spec->lowest : 0);
}
