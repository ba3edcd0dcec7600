// Steps to pitches.
#ifndef WEND_THEORY_SCALE_H
#define WEND_THEORY_SCALE_H

#include "base/name_match.h"
#include "theory/pitch.h"

#include <wend/event.h>

enum {
    MAX_SCALE_SEMITONE = 47,
    MAX_STEP = 9999,
    MIN_OCTAVE = -1,
    MAX_OCTAVE = 9,
};

struct WendScale {
    Pitch root;      // in octave -1
    int32_t octaves; // that it spans before it repeats
    int32_t length;
    Pitch intervals[MAX_SCALE_SEMITONE + 1];
    // For a tuning, in place of `octaves` and `intervals`: steps 1 to `length`, above the root.
    const double *cents;
    double root_detune; // in semitones, from a keyboard map
    char name[256];     // with the root
};

// What a step sounds as.
typedef struct TunedPitch {
    Pitch pitch; // the nearest key
    double hz;
    bool moved; // to fit the MIDI keys
} TunedPitch;

// The number of the built-in scale with this name or alias, or NOT_FOUND.
int32_t wend_scale_find(Nearest *name);

void wend_scale_init_named(WendScale *scale, Pitch root, int32_t number);

// `semitones` rise from 0 to at most MAX_SCALE_SEMITONE.
void wend_scale_init_semitones(WendScale *scale, Pitch root, const int32_t *semitones,
                               int32_t count);

// The last of `cents`, which must outlive the scale, is the period at which it repeats.
void wend_scale_init_tuning(WendScale *scale, Pitch root, const double *cents, int32_t count,
                            const char *name, size_t name_length);

// Not for a tuning. The result may lie outside the MIDI keys.
Pitch wend_scale_pitch(const WendScale *scale, int32_t step, int32_t octave);

// A step's height in semitones, on a measure where the root's is `root`. With 0 it is the interval.
double wend_scale_height(const WendScale *scale, int32_t step, double root);

// A step, raised by `sharps` semitones.
TunedPitch wend_scale_tone(const WendScale *scale, int32_t step, int32_t octave, int32_t sharps);

// A pitch that no scale tunes.
TunedPitch wend_fixed_tone(Pitch pitch);

WendSignature wend_scale_signature(const WendScale *scale);

#endif
