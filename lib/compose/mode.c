#include "compose/mode.h"

#include "base/macros.h"
#include "base/ticks.h"
#include "theory/chord.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_PERIOD = 20, // in cents; a tuning that rises by less is taken for seven even steps
    LARGEST_CENTS = 20000,
    SUBDOMINANT = 3,
    DOMINANT = 4,
};

// A tuning's step from 1 to its length. Rounding here keeps all else in whole numbers.
static int32_t tuned_cents(const WendScale *scale, int32_t step)
{
    return (int32_t)lround(CLAMP(scale->cents[step - 1], -LARGEST_CENTS, LARGEST_CENTS));
}

static int32_t period_of(const WendScale *scale)
{
    return scale->cents ? tuned_cents(scale, scale->length) : scale->octaves * OCTAVE_CENTS;
}

int32_t wend_mode_cents(const TuneMode *mode, int32_t step)
{
    const WendScale *scale = mode->scale;
    const int32_t period = period_of(scale);
    if (period < SMALLEST_PERIOD) {
        return step * OCTAVE_CENTS / LETTERS;
    }
    const int32_t periods = (int32_t)wend_floor_div(step, scale->length);
    const int32_t degree = step - periods * scale->length;
    if (!scale->cents) {
        return periods * period + 100 * scale->intervals[degree].key;
    }
    return periods * period + (degree ? tuned_cents(scale, degree) : 0);
}

int32_t wend_mode_letters(const TuneMode *mode, int32_t step)
{
    static const int32_t by_semitone[SEMITONES] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6};
    if (mode->octave == LETTERS) {
        return step;
    }
    const Tick semitones = wend_floor_div(wend_mode_cents(mode, step) + 50, 100);
    return (int32_t)wend_floor_div(semitones, SEMITONES) * LETTERS +
           by_semitone[wend_floor_mod(semitones, SEMITONES)];
}

int32_t wend_mode_class(const TuneMode *mode, int32_t step)
{
    return (step % mode->octave + mode->octave) % mode->octave;
}

// Finds each semitone's nearest step, and by how many cents it misses.
static void match_semitones(TuneMode *mode, int32_t *misses)
{
    for (int32_t semitone = 0; semitone < 2 * SEMITONES; semitone++) {
        misses[semitone] = INT32_MAX;
    }
    for (int32_t step = 0; step <= 2 * mode->octave; step++) {
        const int32_t cents = wend_mode_cents(mode, step);
        for (int32_t semitone = 0; semitone < 2 * SEMITONES; semitone++) {
            if (abs(cents - 100 * semitone) < misses[semitone]) {
                misses[semitone] = abs(cents - 100 * semitone);
                mode->nearest[semitone] = step;
            }
        }
    }
}

// The semitones from a root to the best third that the scale has, or else to a suspension.
static int32_t best_third(const int32_t *misses, int32_t numeral, int32_t *misfit)
{
    const bool minor = numeral == 1 || numeral == 2 || numeral == 5; // as in a major key
    const int32_t thirds[][2] = {{4, minor},
                                 {3, numeral == DOMINANT || numeral == SUBDOMINANT ? 30 : !minor},
                                 {5, 60},
                                 {2, 65}};
    int32_t best = 0;
    *misfit = INT32_MAX;
    for (size_t i = 0; i < COUNT_OF(thirds); i++) {
        if (misses[thirds[i][0]] + thirds[i][1] < *misfit) {
            *misfit = misses[thirds[i][0]] + thirds[i][1];
            best = thirds[i][0];
        }
    }
    return best;
}

static TuneChord triad(const TuneMode *mode, int32_t root, int32_t third)
{
    const int32_t steps[] = {mode->nearest[root], mode->nearest[root + third],
                             mode->nearest[root + 7]};
    const int32_t shift = steps[0] - wend_mode_class(mode, steps[0]);
    TuneChord chord = {.bass = (int16_t)(steps[0] - shift)};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (!wend_mode_in_chord(mode, &chord, steps[i])) {
            chord.tones[chord.count++] = (int16_t)(steps[i] - shift);
        }
    }
    return chord;
}

// The chord that does a numeral's job. Where the scale lacks its root or its fifth, or has a minor
// IV or V, another stands in, as in modal folk tunes: so a natural minor moves to bIII and cadences
// from bVII, and a phrygian from bII.
static TuneChord chord_for(const TuneMode *mode, const int32_t *misses, int32_t numeral)
{
    static const int32_t roots[MODE_NUMERALS][4] = {
        {0, 0, 0, 0},  {2, 10, 9, 5}, {4, 3, 9, 8},  {5, 3, 2, 9},
        {7, 10, 1, 2}, {9, 8, 3, 4},  {10, 7, 2, 1},
    };
    TuneChord best = {0};
    int32_t least = INT32_MAX;
    for (int32_t rank = 0; rank < 4; rank++) {
        const int32_t root = roots[numeral][rank];
        int32_t misfit = 0;
        const int32_t third = best_third(misses + root, numeral, &misfit);
        misfit += 20 * rank + 3 * misses[root] + misses[root + 7];
        if (misfit < least) {
            least = misfit;
            best = triad(mode, root, third);
        }
    }
    return best;
}

void wend_mode_init(TuneMode *mode, const WendScale *scale)
{
    int32_t misses[2 * SEMITONES];
    mode->scale = scale;
    mode->octave = period_of(scale) < SMALLEST_PERIOD
                       ? LETTERS
                       : MIN(wend_steps_in_octave(scale), MAX_STEP / 8);
    match_semitones(mode, misses);
    for (int32_t numeral = 0; numeral < MODE_NUMERALS; numeral++) {
        mode->chords[numeral] = chord_for(mode, misses, numeral);
    }
}

bool wend_mode_is_accidental(const TuneMode *mode, int32_t step)
{
    if (mode->nearest[SEMITONES] <= 9) {
        return false;
    }
    for (int32_t numeral = 0; numeral < MODE_NUMERALS - 1; numeral++) {
        if (wend_mode_in_chord(mode, &mode->chords[numeral], step)) {
            return false;
        }
    }
    return true;
}

bool wend_mode_in_chord(const TuneMode *mode, const TuneChord *chord, int32_t step)
{
    for (int32_t i = 0; i < chord->count; i++) {
        if ((step - chord->tones[i]) % mode->octave == 0) {
            return true;
        }
    }
    return false;
}

bool wend_tune_chords_equal(const TuneChord *a, const TuneChord *b)
{
    return a->count == b->count && a->bass == b->bass &&
           memcmp(a->tones, b->tones, (size_t)a->count * sizeof(a->tones[0])) == 0;
}
