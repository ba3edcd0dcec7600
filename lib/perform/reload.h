// Carries the state of a song over to an edited version of it. Sections, tracks and clips are
// matched by name, and nothing is replayed, so the cost does not depend on how long the song has
// played.
#ifndef WEND_PERFORM_RELOAD_H
#define WEND_PERFORM_RELOAD_H

#include "perform/deck.h"

// `old` is at a bar line, and `deck` already has its params, score and walker. Notes that the edit
// does not affect go on sounding as inherited notes of `deck`.
void wend_deck_reload(Deck *deck, Deck *old);

// The same for a deck that has been read from a save of an earlier version, and has yet to take
// over: sets again all that follows from the song. False if the meter has been edited, so that it
// has gone back to the start of its bar.
bool wend_deck_refit(Deck *deck);

// Before the old deck is dropped: the track stops setting the levels of its notes there.
void wend_reload_unlink(TrackState *track);

#endif
