#include "compose/harmony.h"

#include "base/macros.h"
#include "compose/progression.h"

// The ticks for which the theme has this chord's tones, less those for which it has others,
// between two times. A note that starts there counts three times over.
static Tick theme_fit(const Tune *tune, const TuneChord *chord, Tick from, Tick to)
{
    Tick fit = 0;
    for (int32_t i = 0; i < tune->spec.theme_count; i++) {
        const TuneNote *note = &tune->spec.theme[i];
        const Tick overlap = MIN(note->at + note->length, to) - MAX(note->at, from);
        const Tick weight = MAX(overlap, 0) * (note->at == from ? 3 : 1);
        const TuneMode *mode = &tune->mode;
        const bool seventh = chord->tones[0] == mode->nearest[7] &&
                             wend_mode_class(mode, note->step) == mode->nearest[5];
        const bool fits = !note->sharps && (seventh || wend_mode_in_chord(mode, chord, note->step));
        fit += fits ? weight : -weight;
    }
    return fit;
}

// The planned chord stays unless another suits the theme clearly better. Plainer chords come first.
static TuneChord theme_chord(const Tune *tune, TuneChord planned, Tick from, Tick to)
{
    static const int32_t numerals[] = {0, 4, 3, 5, 1};
    TuneChord best = planned;
    Tick most = theme_fit(tune, &planned, from, to);
    for (size_t i = 0; i < COUNT_OF(numerals); i++) {
        const TuneChord *chord = &tune->mode.chords[numerals[i]];
        const Tick fit = theme_fit(tune, chord, from, to) - (to - from) * (Tick)(4 + i) / 6;
        if (fit > most) {
            most = fit;
            best = *chord;
        }
    }
    return best;
}

// Whether the theme holds one note through the second half of a bar.
static bool theme_settles(const Tune *tune, const TuneBar *bar)
{
    const Tick start = bar->at - bar->at % tune->spec.phrase;
    bool settles = false;
    for (int32_t i = 0; i < tune->spec.theme_count; i++) {
        const TuneNote *note = &tune->spec.theme[i];
        settles |=
            start + note->at == wend_score_halfway(tune, bar) && 2 * note->length >= bar->length;
    }
    return settles;
}

// Each chord of a bar in which the theme sounds is tried against it. A note that is held from
// halfway may have a chord of its own.
static void harmonize_theme(Tune *tune, const TuneBar *bar)
{
    const Tick start = bar->at - bar->at % tune->spec.phrase;
    const int32_t end = bar->first_pulse + bar->pulse_count;
    const int32_t split =
        theme_settles(tune, bar) ? bar->first_pulse + wend_pulse_halfway(bar->pulse_count) : end;
    for (int32_t first = bar->first_pulse, next = first; first < end; first = next) {
        const TuneChord planned = tune->chords[first];
        while (next < (first < split ? split : end) &&
               wend_tune_chords_equal(&tune->chords[next], &planned)) {
            next++;
        }
        const Tick to = next < end ? tune->pulses[next].at : bar->at + bar->length;
        const TuneChord chord =
            theme_chord(tune, planned, tune->pulses[first].at - start, to - start);
        for (int32_t pulse = first; pulse < next; pulse++) {
            tune->chords[pulse] = chord;
        }
    }
}

void wend_compose_chords(Tune *tune)
{
    const TuneSpec *spec = &tune->spec;
    const HarmonicPlan plan = {spec->style, tune->seed, tune->meter, spec->phrase, spec->form};
    Tick until = 0;
    int32_t numeral = 0;
    for (int32_t pulse = 0; pulse < tune->pulse_count; pulse++) {
        if (tune->pulses[pulse].at >= until) {
            numeral = wend_progression_numeral(&plan, tune->pulses[pulse].at, &until);
        }
        tune->chords[pulse] = tune->mode.chords[numeral];
    }
    for (int32_t i = 0; i < tune->bar_count && spec->theme_count; i++) {
        const TuneBar *bar = &tune->bars[i];
        const bool cadence = i >= tune->phrase_bars && bar->ending == ENDING_FULL;
        if (wend_score_phrase_of(tune, bar).letter == 0 && !cadence) {
            harmonize_theme(tune, bar);
        }
    }
}
