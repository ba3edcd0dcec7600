// The rules of melody, each as a cost: follow the skeleton, imitate the model, suit the chords and
// move as a singer would. A little chance in the costs makes each seed's line its own.
#ifndef WEND_COMPOSE_MELODY_RULES_H
#define WEND_COMPOSE_MELODY_RULES_H

#include "compose/score.h"

// A cost of 7 makes a thing about half as likely.
enum {
    FORBIDDEN = 1000,
    CONTEXT = 3, // the notes before a passage that its costs look back on
    MAX_PASSAGE = 24,
    NO_PITCH = -1,
};

typedef struct MelodyRules {
    Tune *tune;
    int32_t strictness; // about appoggiaturas, in per cent
    int32_t chordal;    // what any note outside the chord costs
    GamutSet subdominants, submediants, leading_notes;
    uint8_t moves[MAX_GAMUT][MAX_GAMUT]; // a MelodicMove, from one note to another
    int16_t move_costs[MAX_GAMUT][MAX_GAMUT];
} MelodyRules;

// A way through the notes of a passage so far, after those that lead to it.
typedef struct MelodyLine {
    int32_t cost;
    int8_t pitches[CONTEXT + MAX_PASSAGE + 1];
} MelodyLine;

// What the costs of one note need.
typedef struct NoteChoice {
    const MelodyNote *note;
    int32_t place;           // in a line
    GamutSet tones, earlier; // that count as chord tones for it, and for the note before
    GamutSet leaning;        // the pitches with which the note before would be an appoggiatura
    bool after_rest;         // it starts a phrase, so the line may start afresh
    bool closes;             // it is in the last bar of an answer
    int32_t costs[MAX_GAMUT];
} NoteChoice;

void wend_melody_rules_init(MelodyRules *rules, Tune *tune);

// Fills in a choice that has its `note` and `place`. A `settled` note has its pitch already.
void wend_melody_choice_init(NoteChoice *choice, const MelodyRules *rules, const TuneBar *bar,
                             bool settled);

// What a note imitates after this line: a pitch, or a move by so many steps.
int32_t wend_melody_imitated(const Tune *tune, const NoteChoice *choice, const MelodyLine *line);

// What the pitch `to` costs after this line, on top of `choice->costs`. `wanted` is what it
// imitates.
int32_t wend_melody_joining_cost(const MelodyRules *rules, const NoteChoice *choice,
                                 const MelodyLine *line, int32_t wanted, int32_t to);

#endif
