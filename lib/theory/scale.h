// Steps to pitches.
#ifndef WEND_THEORY_SCALE_H
#define WEND_THEORY_SCALE_H

#include "base/names.h"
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
    char name[160]; // with the root
};

// The number of the built-in scale with this name or alias, or NOT_FOUND.
int32_t wend_scale_find(Nearest *name);

void wend_scale_init_named(WendScale *scale, Pitch root, int32_t number);

// `semitones` rise from 0 to at most MAX_SCALE_SEMITONE.
void wend_scale_init_semitones(WendScale *scale, Pitch root, const int32_t *semitones,
                               int32_t count);

// The result may lie outside the MIDI keys.
Pitch wend_scale_pitch(const WendScale *scale, int32_t step, int32_t octave);

WendSignature wend_scale_signature(const WendScale *scale);

#endif
