// Chooses the inversion of each chord that moves a clip's notes least.
#ifndef WEND_THEORY_VOICING_H
#define WEND_THEORY_VOICING_H

#include "theory/chord.h"
#include "theory/pattern.h"

enum {
    MAX_VOICES = 8,
};

// An inversion moves each voice the same number of places along the ladder of the notes that the
// voices have between them. So it keeps both those notes and the outline of an arpeggio.
typedef struct Voicing {
    ChordFollow follow;
    int32_t voices[MAX_VOICES]; // the different steps that the clip opens with
    int32_t voice_count;

    // Under the last chord:
    bool begun;
    Chord chord;
    BentStep ladder[MAX_VOICES]; // rising, within one octave
    int32_t ladder_count;
    int32_t inversion;          // in places on the ladder
    double heights[MAX_VOICES]; // of the voices
} Voicing;

// `pattern` may be null, and then notes only move by octaves.
void wend_voicing_init(Voicing *voicing, const Pattern *pattern, ChordFollow follow);

// Moves on to a chord. The first takes the inversion that is nearest to the clip's own octave.
void wend_voicing_move(Voicing *voicing, const Chord *chord);

// As wend_chord_follow(), under the last chord.
BentStep wend_voicing_follow(const Voicing *voicing, int32_t step);

#endif
