// The notes that a melody may use, in rising order. The composer works with their indices.
#ifndef WEND_COMPOSE_GAMUT_H
#define WEND_COMPOSE_GAMUT_H

#include "compose/mode.h"

enum {
    MAX_GAMUT = 32,
};

// A bit for each note of a gamut.
typedef uint32_t GamutSet;

typedef struct Gamut {
    int32_t count;
    int32_t steps[MAX_GAMUT];
    int32_t cents[MAX_GAMUT];
    int32_t classes[MAX_GAMUT]; // each step in the first octave
    int32_t ranks[MAX_GAMUT];   // like its index, but an accidental has that of the note below
    int32_t heights[MAX_GAMUT]; // in letters above a tonic just below the first
    uint8_t degrees[MAX_GAMUT]; // and those in the first octave
    GamutSet tonics, accidentals;
} Gamut;

// Takes those of the steps `lowest` to `highest`, at least three, that lie from `low` to `high`
// cents; or, if too few do, the nearest. A fine tuning gives only a step for each semitone.
void wend_gamut_init(Gamut *gamut, const TuneMode *mode, int32_t lowest, int32_t highest,
                     int32_t low, int32_t high);

// The note of `set` that is nearest to `cents`. An empty set stands for all.
int32_t wend_gamut_nearest(const Gamut *gamut, GamutSet set, int32_t cents);

GamutSet wend_gamut_chord(const Gamut *gamut, const TuneMode *mode, const TuneChord *chord);

static inline bool wend_gamut_has(GamutSet set, int32_t note)
{
    return set >> note & 1;
}

// The notes from `low` to `high`.
static inline GamutSet wend_gamut_between(int32_t low, int32_t high)
{
    return (GamutSet)(((uint64_t)2 << high) - ((uint64_t)1 << low));
}

#endif
