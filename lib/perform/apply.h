// Carries out the commands that concern one song.
#ifndef WEND_PERFORM_APPLY_H
#define WEND_PERFORM_APPLY_H

#include "perform/deck.h"

// The command must be bound to the deck's song. `age` is how long ago a tap was made.
void wend_deck_apply(Deck *deck, const Command *command, Batch *batch, Micros age);

#endif
