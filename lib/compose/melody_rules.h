// What each pitch of a note costs. Most of that is the idiom's. The rest is what the plan and the
// style ask, and what a search for the likeliest line would otherwise overdo. A little chance in
// the costs makes each seed's line its own.
//
// A cost of 7 makes a thing about half as likely.
#ifndef WEND_COMPOSE_MELODY_RULES_H
#define WEND_COMPOSE_MELODY_RULES_H

#include "compose/context.h"

typedef struct MelodyRules {
    const Tune *tune;
    GamutSet gaps; // the two degrees that the key's pentatonic scale lacks
    GamutSet leading_notes;
    bool has_second_part;
    int8_t move_costs[MAX_GAMUT][MAX_GAMUT]; // wherever they come
} MelodyRules;

// A melody up to some note. After that it has only the notes that are fixed.
typedef struct Melody {
    GamutSet used; // so far
    int8_t pitches[MAX_TUNE_NOTES];
    int16_t heights[MAX_TUNE_NOTES];
} Melody;

// What the costs of one note need, whatever the line that leads to it.
typedef struct NoteChoice {
    const TuneBar *bar;
    const MelodyNote *note;
    NoteContext context;
    IdiomSums sums;
    bool may_peak;
    int8_t leaps[2][LETTERS + 2]; // the cost of each size of move, outside an arpeggio and in one
    int32_t costs[MAX_GAMUT];     // of each pitch by itself
    uint8_t tones[MAX_GAMUT];     // in letters above the root of its chord
    int8_t sharps[MAX_GAMUT], last_sharps[MAX_GAMUT]; // under its chord, and the last note's
} NoteChoice;

void wend_melody_rules_init(MelodyRules *rules, const Tune *tune);

void wend_melody_choice_init(NoteChoice *choice, const MelodyRules *rules, const TuneBar *bar,
                             int32_t note);

// Writes the cost of each pitch in the tune's compass.
void wend_melody_costs(const MelodyRules *rules, const NoteChoice *choice, const Melody *melody,
                       int32_t costs[MAX_GAMUT]);

// Of the move to a note that is fixed, in letters.
int32_t wend_melody_join_cost(int32_t move);

#endif
