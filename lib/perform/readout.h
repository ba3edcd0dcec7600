// Copies a deck's state to where other threads may read it.
#ifndef WEND_PERFORM_READOUT_H
#define WEND_PERFORM_READOUT_H

#include "perform/deck.h"

// Shares its params and tracks with other threads.
void wend_deck_publish(Deck *deck);

#endif
