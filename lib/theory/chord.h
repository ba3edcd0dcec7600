// Chords in a scale: which steps their tones are, and how they bend the steps that do not fit.
#ifndef WEND_THEORY_CHORD_H
#define WEND_THEORY_CHORD_H

#include "theory/chord_symbol.h"
#include "theory/scale.h"

// How a clip's steps are counted.
typedef enum ChordFollow {
    FOLLOW_NONE,   // along the scale, from its root
    FOLLOW_CHORDS, // along the bent scale, from the chord's root
    FOLLOW_TONES,  // along the chord's tones
    FOLLOW_BASS,   // along the bent scale, from the chord's bass
} ChordFollow;

// A step of the scale, and the interval by which a chord moves it.
typedef struct BentStep {
    int32_t step;
    Pitch bend;
} BentStep;

typedef struct Chord {
    const WendScale *scale;
    int32_t octave;                       // the steps after which it repeats
    int32_t count;                        // at least 1
    BentStep tones[WEND_MAX_CHORD_TONES]; // rising from the root
    BentStep bass;                        // the root, but for a chord such as C/E
} Chord;

// Ties a symbol to the tonic of the scale that it is written in, so that it follows a change of
// scale: by its degrees if it lies in this scale, and otherwise by its distance from the tonic.
ChordSymbol wend_chord_relative(ChordSymbol symbol, const WendScale *written);

// The scale must outlive the chord.
Chord wend_chord_in_scale(const ChordSymbol *symbol, const WendScale *scale);

// A chord of 1 to WEND_MAX_CHORD_TONES steps that rise from its root. It bends nothing.
Chord wend_chord_of_steps(const WendScale *scale, const int16_t *steps, int32_t count);

// A step of the scale as the chord bends it.
BentStep wend_chord_bend(const Chord *chord, int32_t step);

// What a clip's step stands for under the chord.
BentStep wend_chord_follow(const Chord *chord, ChordFollow follow, int32_t step);

// How many semitones a step lies above the scale's root.
double wend_bent_step_height(const WendScale *scale, BentStep bent);

// The step that is nearest to so many semitones above the root; of two, the lower.
int32_t wend_nearest_step(const WendScale *scale, double height);

// A short period, as in a tuning of one equal step, is repeated until it makes about an octave.
int32_t wend_steps_in_octave(const WendScale *scale);

// As wend_scale_tone().
TunedPitch wend_bent_step_tone(const WendScale *scale, BentStep bent, int32_t octave,
                               int32_t sharps);

// Its name and pitch classes. In a tuning, they are those of the nearest keys.
WendChord wend_chord_describe(const Chord *chord);

#endif
