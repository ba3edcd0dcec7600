// The rules of melody, each as a cost: follow the skeleton, imitate the model, suit the chords and
// move as people's tunes do. A little chance in the costs makes each seed's line its own.
#ifndef WEND_COMPOSE_MELODY_RULES_H
#define WEND_COMPOSE_MELODY_RULES_H

#include "compose/idiom.h"
#include "compose/score.h"

// A cost of 7 makes a thing about half as likely.
enum {
    FORBIDDEN = 10000,
    CONTEXT = 3, // the notes before a passage that its costs look back on
    MAX_PASSAGE = 24,
    NO_PITCH = -1,
};

typedef struct MelodyRules {
    Tune *tune;
    const MelodyNote *peak; // or the end of the notes, if there is no high point
    int32_t highest;        // of the pitches so far
    int32_t chordal;        // what this tune adds for any note outside the chord
    int32_t appoggiatura;   // at most, for one that leans on a downbeat
    int32_t gapped;         // for one of `gaps`
    int32_t figurative;     // and, in proportion, for straying from a figure
    GamutSet gaps;          // the fourths and leading notes, which a major pentatonic lacks
    GamutSet minor_sixths, leading_notes;
    int8_t degrees[MAX_GAMUT];
    int8_t moves[MAX_GAMUT][MAX_GAMUT];       // in degrees, from one note to another
    int16_t move_costs[MAX_GAMUT][MAX_GAMUT]; // wherever they come
} MelodyRules;

// A way through the notes of a passage so far, after those that lead to it.
typedef struct MelodyLine {
    int32_t cost;
    int8_t pitches[CONTEXT + MAX_PASSAGE + 1];
} MelodyLine;

// What the costs of one note need.
typedef struct NoteChoice {
    const MelodyNote *note;
    const MelodyNote *downbeat; // the first note of its bar
    int32_t index;              // in a line
    IdiomBeat beat;
    IdiomPlace place;
    int32_t root, root_before; // the degrees of its chord and of the last note's
    bool closes;               // it is in the last bar of an answer
    int32_t lowest, highest;   // the pitches that it may have
    int8_t tones[MAX_GAMUT];   // of its chord
    int32_t costs[MAX_GAMUT];  // of each pitch by itself
    int32_t arrivals[IDIOM_MOVES];
} NoteChoice;

void wend_melody_rules_init(MelodyRules *rules, Tune *tune);

// Fills in a choice that has its `note` and `index`. A `settled` note has its pitch already.
void wend_melody_choice_init(NoteChoice *choice, const MelodyRules *rules, const TuneBar *bar,
                             bool settled);

// Writes what the line would cost with each pitch that the choice allows.
void wend_melody_costs(const MelodyRules *rules, const NoteChoice *choice, const MelodyLine *line,
                       int32_t costs[MAX_GAMUT]);

#endif
