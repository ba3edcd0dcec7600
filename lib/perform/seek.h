// Puts a deck at another place in its song, or in the place of another deck.
#ifndef WEND_PERFORM_SEEK_H
#define WEND_PERFORM_SEEK_H

#include "perform/deck.h"

// Puts the song at `destination` as if it had played up to there with the params as they are.
void wend_deck_seek(Deck *deck, Moment destination);

// Takes over from the song before. With `keeps_place` that was an earlier version of this one.
void wend_deck_take_over(Deck *deck, Deck *old, bool keeps_place);

// Takes over from the song before, with the state that a save has given it.
void wend_deck_resume(Deck *deck, const Deck *old);

#endif
