#include "compose/gamut.h"

#include "base/macros.h"
#include "base/ticks.h"

#include <stdlib.h>

enum {
    FEWEST_NOTES = 5,
};

// Keeps the notes in order of pitch, which a tuning's steps need not be.
static void insert(Gamut *gamut, int32_t step, int32_t cents)
{
    int32_t at = gamut->count++;
    for (; at > 0 && gamut->cents[at - 1] > cents; at--) {
        gamut->steps[at] = gamut->steps[at - 1];
        gamut->cents[at] = gamut->cents[at - 1];
    }
    gamut->steps[at] = step;
    gamut->cents[at] = cents;
}

// The first of the steps `lowest` to `highest` that reaches `cents`, or else the last.
static int32_t step_reaching(const TuneMode *mode, int32_t lowest, int32_t highest, int32_t cents)
{
    while (lowest < highest) {
        const int32_t middle = lowest + (highest - lowest) / 2;
        if (wend_mode_cents(mode, middle) < cents) {
            lowest = middle + 1;
        } else {
            highest = middle;
        }
    }
    return lowest;
}

static void take_semitones(Gamut *gamut, const TuneMode *mode, int32_t first, int32_t last)
{
    for (int32_t step = first; step <= last && gamut->count < MAX_GAMUT; step++) {
        bool wanted = false;
        for (int32_t semitone = 0; semitone < 2 * SEMITONES && !wanted; semitone++) {
            wanted = mode->nearest[semitone] == wend_mode_class(mode, step);
        }
        if (wanted) {
            insert(gamut, step, wend_mode_cents(mode, step));
        }
    }
}

static void classify(Gamut *gamut, const TuneMode *mode)
{
    gamut->tonics = gamut->accidentals = 0;
    const int32_t lowest = wend_mode_letters(mode, gamut->steps[0]);
    const int32_t tonic = (int32_t)wend_floor_div(lowest, LETTERS) * LETTERS;
    int32_t naturals = 0;
    for (int32_t note = 0; note < gamut->count; note++) {
        const bool accidental = wend_mode_is_accidental(mode, gamut->steps[note]);
        gamut->classes[note] = wend_mode_class(mode, gamut->steps[note]);
        gamut->heights[note] = wend_mode_letters(mode, gamut->steps[note]) - tonic;
        gamut->degrees[note] = (uint8_t)wend_floor_mod(gamut->heights[note], LETTERS);
        gamut->tonics |= (GamutSet)(gamut->classes[note] == 0) << note;
        gamut->accidentals |= (GamutSet)accidental << note;
        naturals += !accidental;
    }
    if (naturals < FEWEST_NOTES) {
        gamut->accidentals = 0;
    }
    for (int32_t note = 0, rank = 0; note < gamut->count; note++) {
        rank += !wend_gamut_has(gamut->accidentals, note);
        gamut->ranks[note] = rank;
    }
}

void wend_gamut_init(Gamut *gamut, const TuneMode *mode, int32_t lowest, int32_t highest,
                     int32_t low, int32_t high)
{
    int32_t first = step_reaching(mode, lowest, highest, low - 50);
    int32_t last = step_reaching(mode, lowest, highest, high + 50);
    last -= last > first && wend_mode_cents(mode, last) >= high + 50;
    while (last - first + 1 < MIN(mode->octave + 1, FEWEST_NOTES) + (mode->octave == 1) &&
           last - first < highest - lowest) {
        first -= first > lowest;
        last += last < highest;
    }
    gamut->count = 0;
    if (last - first >= MAX_GAMUT) {
        take_semitones(gamut, mode, first, last);
    }
    if (gamut->count < FEWEST_NOTES) {
        gamut->count = 0;
        for (int32_t step = first; step <= last && gamut->count < MAX_GAMUT; step++) {
            insert(gamut, step, wend_mode_cents(mode, step));
        }
    }
    classify(gamut, mode);
}

int32_t wend_gamut_nearest(const Gamut *gamut, GamutSet set, int32_t cents)
{
    int32_t best = -1;
    for (int32_t note = 0; note < gamut->count; note++) {
        if ((!set || wend_gamut_has(set, note)) &&
            (best < 0 || abs(gamut->cents[note] - cents) < abs(gamut->cents[best] - cents))) {
            best = note;
        }
    }
    return best;
}

GamutSet wend_gamut_chord(const Gamut *gamut, const TuneMode *mode, const TuneChord *chord)
{
    GamutSet set = 0;
    for (int32_t i = 0; i < chord->count; i++) {
        const int32_t tone = wend_mode_class(mode, chord->tones[i]);
        for (int32_t note = 0; note < gamut->count; note++) {
            set |= (GamutSet)(gamut->classes[note] == tone) << note;
        }
    }
    return set;
}
