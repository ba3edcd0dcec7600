// Moves a deck to where playing would have taken it, with the params as they are now. Sections,
// mixes and draws each depend on those before, so they are made again from the start, in silence.
#ifndef WEND_PERFORM_SEEK_H
#define WEND_PERFORM_SEEK_H

#include "perform/deck.h"

// The state at a seek's destination. Each track's is in its `lookahead`.
typedef struct SeekPlan {
    Tick song_now;
    Micros song_micros;
    Grid grid;
    Conductor conductor;
    double built_ins[BUILT_IN_COUNT];
} SeekPlan;

// Changes nothing that the deck plays. False if too many choices lie on the way.
bool wend_seek_plan(SeekPlan *plan, Deck *deck, Moment destination);

// When playing would first reach a section, with the params as they are now; or NEVER.
Tick wend_seek_find_section(Deck *deck, int32_t section);

// Carries out the plan that has just been made.
void wend_seek_apply(const SeekPlan *plan, Deck *deck);

#endif
