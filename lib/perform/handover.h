// Puts a deck in the place of the one that is playing, at a `load`, a `reload` or a restore.
#ifndef WEND_PERFORM_HANDOVER_H
#define WEND_PERFORM_HANDOVER_H

#include "perform/deck.h"

// Takes over from the song before. With `keeps_place` that was an earlier version of this one.
void wend_deck_take_over(Deck *deck, Deck *old, bool keeps_place);

// Takes over from the song before, with the state that a save has given it.
void wend_deck_resume(Deck *deck, const Deck *old);

#endif
