// Any scale, as the composer sees it: which steps serve as its third and fifth, and which chords
// serve as I to VII.
#ifndef WEND_COMPOSE_MODE_H
#define WEND_COMPOSE_MODE_H

#include "theory/scale.h"

enum {
    MAX_TUNE_CHORD_TONES = 6,
    MODE_NUMERALS = 7,
    OCTAVE_CENTS = 1200,
};

// Steps of the scale, in any octave. The root comes first, then the third, the fifth and the rest.
typedef struct TuneChord {
    int16_t count; // at least 1
    int16_t tones[MAX_TUNE_CHORD_TONES];
    int16_t bass;                        // the root, but for a chord such as C/E
    int8_t sharps[MAX_TUNE_CHORD_TONES]; // by which a chord from outside the scale moves its tones
} TuneChord;

typedef struct TuneMode {
    const WendScale *scale;
    int32_t octave;                  // the steps after which it repeats
    int32_t nearest[2 * SEMITONES];  // the step nearest to each semitone above the tonic
    TuneChord chords[MODE_NUMERALS]; // their roots lie in the first octave, and their tones rise
} TuneMode;

// The scale must outlive it.
void wend_mode_init(TuneMode *mode, const WendScale *scale);

// How far a step lies above the tonic.
int32_t wend_mode_cents(const TuneMode *mode, int32_t step);

// The same in letters, which for a scale that has not seven steps go by its pitches.
int32_t wend_mode_letters(const TuneMode *mode, int32_t step);

static inline bool wend_mode_is_minor(const TuneMode *mode)
{
    return wend_mode_cents(mode, mode->nearest[4]) < 350;
}

// The step in the first octave.
int32_t wend_mode_class(const TuneMode *mode, int32_t step);

// Whether a scale is so full, as the chromatic is, that this step serves only as an accidental.
bool wend_mode_is_accidental(const TuneMode *mode, int32_t step);

bool wend_mode_in_chord(const TuneMode *mode, const TuneChord *chord, int32_t step);

bool wend_tune_chords_equal(const TuneChord *a, const TuneChord *b);

#endif
