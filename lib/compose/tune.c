#include "compose/tune.h"

#include "compose/band.h"
#include "compose/development.h"
#include "compose/draw.h"
#include "compose/energy.h"
#include "compose/harmony.h"
#include "compose/melody.h"
#include "compose/rhythm.h"
#include "compose/skeleton.h"

#include <string.h>

enum {
    USUAL_PHRASE_BARS = 4,
    USUAL_TUNE_BARS = 16,
    WIDEST_RANGE = 3000, // in cents; a melody keeps to this much of a wider one
    FORM_DRAWS = 6,
};

static PulseMeter meter_of(const TuneSpec *spec)
{
    return wend_pulse_meter(spec->meter_count, spec->meter_unit,
                            wend_style_is_compound(spec->style));
}

static Tick bar_length(const TuneSpec *spec)
{
    return spec->meter_count * (WHOLE_NOTE / spec->meter_unit);
}

static Tick phrase_length(const TuneSpec *spec)
{
    return spec->phrase ? spec->phrase : USUAL_PHRASE_BARS * bar_length(spec);
}

// Without a form, a power of two, which makes sixteen bars or as near as it can.
static int32_t phrase_count(const TuneSpec *spec)
{
    if (spec->form.count) {
        return spec->form.count;
    }
    int32_t count = 1;
    while (count < USUAL_TUNE_BARS &&
           count * phrase_length(spec) * 3 < USUAL_TUNE_BARS * bar_length(spec) * 2) {
        count *= 2;
    }
    return count;
}

Tick wend_tune_length(const TuneSpec *spec)
{
    return phrase_count(spec) * phrase_length(spec);
}

// The pulses of the bar that starts `at` ticks into a phrase, which may be cut short by its end. A
// long bar of the meter is taken four pulses at a time.
static int32_t bar_pulses(const PulseMeter *meter, Tick at, Tick phrase, TunePulse *pulses)
{
    const int32_t first = (int32_t)(at % wend_pulse_bar_length(meter) / meter->length);
    const int32_t left = meter->count - first;
    int32_t count = 0;
    for (; count < (left > MAX_BAR_PULSES ? 4 : left) && at < phrase; count++) {
        const int32_t whole = count == left - 1 ? meter->last_length : meter->length;
        const int32_t length = (int32_t)MIN(whole, phrase - at);
        const int32_t units = length < whole ? 1 : meter->unit ? length / meter->unit : 0;
        pulses[count] = (TunePulse){(int32_t)at, length, units};
        at += length;
    }
    return count;
}

static bool is_too_long(const TuneSpec *spec)
{
    const PulseMeter meter = meter_of(spec);
    const int32_t phrases = phrase_count(spec);
    int32_t bars = 0;
    int32_t pulse_count = 0;
    for (Tick at = 0; at < phrase_length(spec);) {
        TunePulse pulses[MAX_BAR_PULSES] = {0};
        const int32_t count = bar_pulses(&meter, at, phrase_length(spec), pulses);
        at = pulses[count - 1].at + pulses[count - 1].length;
        bars += phrases;
        pulse_count += count * phrases;
        if (bars > MAX_TUNE_BARS || pulse_count > MAX_TUNE_PULSES) {
            return true;
        }
    }
    return false;
}

TuneProblem wend_tune_check(const TuneSpec *spec)
{
    if (spec->has_range && spec->highest - spec->lowest < 2) {
        return TUNE_RANGE_TOO_NARROW;
    }
    if (spec->theme_length > phrase_length(spec)) {
        return TUNE_THEME_TOO_LONG;
    }
    if (spec->theme_count > MAX_THEME_NOTES) {
        return TUNE_THEME_TOO_MANY;
    }
    return is_too_long(spec) ? TUNE_TOO_LONG : TUNE_FINE;
}

static void lay_out_phrase(Tune *tune, int32_t phrase)
{
    const int32_t start = phrase * (int32_t)tune->spec.phrase;
    for (int32_t at = 0; at < tune->spec.phrase;) {
        TunePulse *pulses = &tune->pulses[tune->pulse_count];
        TuneBar *bar = &tune->bars[tune->bar_count++];
        *bar = (TuneBar){.at = start + at, .first_pulse = tune->pulse_count, .model = NO_MODEL};
        bar->pulse_count = bar_pulses(&tune->meter, at, tune->spec.phrase, pulses);
        for (int32_t i = 0; i < bar->pulse_count; i++) {
            pulses[i].at += start;
            bar->length += pulses[i].length;
        }
        tune->pulse_count += bar->pulse_count;
        at += bar->length;
    }
    tune->bars[tune->bar_count - 1].ending =
        wend_form_answers(&tune->spec.form, phrase) ? ENDING_FULL : ENDING_HALF;
}

// The style's range, stretched to hold the theme; or as much as a melody can use of the one given.
static void choose_gamut(Tune *tune)
{
    const TuneSpec *spec = &tune->spec;
    int32_t low = 100 * spec->style->range[0];
    int32_t high = 100 * spec->style->range[1];
    for (int32_t i = 0; i < spec->theme_count; i++) {
        const int32_t cents = wend_mode_cents(&tune->mode, spec->theme[i].step);
        high = MAX(MIN(high, cents + WIDEST_RANGE), cents + 400);
        low = MIN(MAX(low, cents - WIDEST_RANGE), cents);
    }
    if (!spec->has_range) {
        wend_gamut_init(&tune->gamut, &tune->mode, -MAX_STEP / 2, MAX_STEP / 2, low, high);
        return;
    }
    const int32_t bottom = wend_mode_cents(&tune->mode, spec->lowest);
    const int32_t top = wend_mode_cents(&tune->mode, spec->highest);
    low = MAX(bottom, MIN((low + high - WIDEST_RANGE) / 2, top - WIDEST_RANGE));
    wend_gamut_init(&tune->gamut, &tune->mode, spec->lowest, spec->highest, low,
                    low + WIDEST_RANGE);
}

static void find_chord_tones(Tune *tune)
{
    for (int32_t i = 0; i < tune->pulse_count; i++) {
        const bool same = i > 0 && wend_tune_chords_equal(&tune->chords[i], &tune->chords[i - 1]);
        tune->chord_tones[i] = same ? tune->chord_tones[i - 1]
                                    : wend_gamut_chord(&tune->gamut, &tune->mode, &tune->chords[i]);
    }
}

static void take_chords(Tune *tune, const TuneHarmony *harmony, int64_t pass)
{
    const Tick start = pass * wend_tune_length(&tune->spec);
    for (int32_t i = 0; i < tune->pulse_count; i++) {
        tune->chords[i] = harmony->chord_at(harmony->context, start + tune->pulses[i].at);
    }
    find_chord_tones(tune);
}

static void draw_form(Tune *tune, int32_t draw)
{
    const int32_t count = phrase_count(&tune->spec);
    const char *text =
        wend_style_draw(tune->spec.style->forms, wend_draw(tune->seed, DRAW_FORM, draw));
    wend_form_read(&tune->spec.form, text, strlen(text));
    wend_form_resize(&tune->spec.form, count);
}

// Whether each letter comes back over the chords with which it opened.
static bool form_suits_chords(const Tune *tune)
{
    bool suits = true;
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        const TuneBar *bars = &tune->bars[phrase * tune->phrase_bars];
        const TuneBar *first =
            &tune->bars[wend_form_first(&tune->spec.form, phrase) * tune->phrase_bars];
        for (int32_t i = 0; i < (tune->phrase_bars + 1) / 2; i++) {
            suits = suits && wend_score_same_chords(tune, &bars[i], &first[i], bars[i].pulse_count);
        }
    }
    return suits;
}

static void lay_out(Tune *tune, const TuneSpec *spec, uint64_t seed)
{
    tune->spec = *spec;
    tune->spec.phrase = phrase_length(spec);
    tune->seed = seed;
    tune->meter = meter_of(spec);
    if (!spec->form.count) {
        draw_form(tune, 0);
    }
    tune->bar_count = tune->pulse_count = 0;
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        lay_out_phrase(tune, phrase);
        tune->phrase_bars = tune->bar_count / (phrase + 1);
    }
    wend_mode_init(&tune->mode, spec->scale);
    choose_gamut(tune);
}

void wend_tune_compose(Tune *tune, const TuneSpec *spec, uint64_t seed, int64_t pass,
                       const TuneHarmony *harmony)
{
    const int64_t first_pass =
        spec->repeats < 0 ? 0 : pass - wend_floor_mod(pass, MAX(spec->repeats, 1));
    const char *name = spec->style->name;
    lay_out(tune, spec,
            wend_draw(wend_hash_text(seed, name, strlen(name)), DRAW_TUNE,
                      first_pass / MAX(spec->repeats, 1)));
    if (harmony) {
        take_chords(tune, harmony, first_pass);
        for (int32_t draw = 1; draw < FORM_DRAWS && !spec->form.count && !form_suits_chords(tune);
             draw++) {
            draw_form(tune, draw);
        }
    } else {
        wend_compose_chords(tune);
        find_chord_tones(tune);
    }
    wend_compose_development(tune);
    wend_compose_rhythm(tune);
    wend_compose_skeleton(tune);
    wend_compose_melody(tune);
    if (harmony && pass != first_pass) { // the chords may have moved on under a repeat
        wend_tune_refit(tune, harmony, pass);
    }
}

void wend_tune_refit(Tune *tune, const TuneHarmony *harmony, int64_t pass)
{
    GamutSet before[MAX_TUNE_PULSES];
    memcpy(before, tune->chord_tones, (size_t)tune->pulse_count * sizeof(before[0]));
    take_chords(tune, harmony, pass);
    wend_compose_refit(tune, before);
}

int32_t wend_tune_bar_at(const Tune *tune, Tick at)
{
    int32_t bar = tune->bar_count - 1;
    while (bar > 0 && tune->bars[bar].at > at) {
        bar--;
    }
    return bar;
}

int32_t wend_tune_notes(const Tune *tune, TunePart part, int32_t bar, int32_t energy,
                        TuneNote notes[MAX_PART_NOTES])
{
    PartNotes written = {tune, &tune->bars[bar], CLAMP(energy, 0, FULL_ENERGY), notes, 0};
    switch (part) {
    case TUNE_MELODY:
        wend_part_melody(&written);
        break;
    case TUNE_BASS:
        wend_part_bass(&written);
        break;
    case TUNE_CHORDS:
        wend_part_chords(&written);
        break;
    case TUNE_DRUMS:
        wend_part_drums(&written);
        break;
    }
    return written.count;
}
