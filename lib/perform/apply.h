// Carries out the commands that concern one song.
#ifndef WEND_PERFORM_APPLY_H
#define WEND_PERFORM_APPLY_H

#include "perform/deck.h"

// Carries out a command that is not the transport's. False if the deck is null, or its song lacks
// what the command names.
bool wend_deck_apply(Deck *deck, Command command);

#endif
