#include "compose/layout.h"

#include "base/macros.h"
#include "compose/draw.h"
#include "compose/tune.h"

#include <string.h>

enum {
    USUAL_PHRASE_BARS = 4,
    USUAL_TUNE_BARS = 16,
    WIDEST_RANGE = 3000, // in cents; a melody keeps to this much of a wider one
    FIGURE_PLACES = 24,  // that are told apart in half a bar, or in a bar of three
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

void wend_layout_form(Tune *tune, int32_t draw)
{
    const int32_t count = phrase_count(&tune->spec);
    const char *text =
        wend_style_draw(tune->spec.style->forms, wend_draw(tune->seed, DRAW_FORM, draw));
    wend_form_read(&tune->spec.form, text, strlen(text));
    wend_form_resize(&tune->spec.form, count);
}

void wend_layout(Tune *tune, const TuneSpec *spec, uint64_t seed)
{
    tune->spec = *spec;
    tune->spec.phrase = phrase_length(spec);
    tune->seed = seed;
    tune->meter = meter_of(spec);
    if (!spec->form.count) {
        wend_layout_form(tune, 0);
    }
    tune->bar_count = tune->pulse_count = 0;
    for (int32_t phrase = 0; phrase < tune->spec.form.count; phrase++) {
        lay_out_phrase(tune, phrase);
        tune->phrase_bars = tune->bar_count / (phrase + 1);
    }
    wend_mode_init(&tune->mode, spec->scale);
    choose_gamut(tune);
}

void wend_layout_chords(Tune *tune)
{
    for (int32_t i = 0; i < tune->pulse_count; i++) {
        const bool same = i > 0 && wend_tune_chords_equal(&tune->chords[i], &tune->chords[i - 1]);
        tune->chord_tones[i] = same ? tune->chord_tones[i - 1]
                                    : wend_gamut_chord(&tune->gamut, &tune->mode, &tune->chords[i]);
        const int32_t root = wend_mode_letters(&tune->mode, tune->chords[i].tones[0]);
        tune->roots[i] = (uint8_t)wend_floor_mod(root, LETTERS);
    }
}

// A note that comes early and is held belongs to the chord that it anticipates.
static int32_t pulse_of(const Tune *tune, const TuneBar *bar, const MelodyNote *note)
{
    const int32_t pulse = wend_score_pulse_at(tune, bar, note->at);
    return pulse + (note->accent < ACCENT_PULSE && pulse + 1 < tune->pulse_count &&
                    note->at + note->length > tune->pulses[pulse + 1].at);
}

// A sixteenth, a triplet eighth, an eighth, a dotted one, a quarter, a dotted one, a half, or more.
static int32_t value_of(const Tune *tune, const MelodyNote *note)
{
    static const int32_t sixths[NOTE_VALUES - 1] = {4, 6, 7, 10, 15, 21, 27}; // of an eighth note
    const bool last = note == &tune->notes[tune->note_count - 1];
    const int32_t ticks = last ? note->length : note[1].at - note->at;
    const int32_t eighth = wend_score_division(tune, &tune->pulses[note->pulse]);
    int32_t value = 0;
    while (value < NOTE_VALUES - 1 && 6 * ticks >= sixths[value] * eighth) {
        value++;
    }
    return value;
}

void wend_layout_notes(Tune *tune)
{
    int16_t latest[FIGURE_PLACES];
    memset(latest, NO_MODEL, sizeof(latest));
    for (const TuneBar *bar = tune->bars; bar < tune->bars + tune->bar_count; bar++) {
        const int32_t figure = bar->length / (bar->pulse_count % 2 ? 1 : 2);
        for (int32_t i = bar->first_note; i < bar->first_note + bar->note_count; i++) {
            MelodyNote *note = &tune->notes[i];
            const int32_t place = (note->at - bar->at) * FIGURE_PLACES / figure % FIGURE_PLACES;
            note->accent = (uint8_t)wend_score_accent(tune, bar, note->at);
            note->pulse = (int16_t)pulse_of(tune, bar, note);
            note->value = (uint8_t)value_of(tune, note);
            note->same_place = latest[place];
            latest[place] = (int16_t)i;
        }
    }
}
