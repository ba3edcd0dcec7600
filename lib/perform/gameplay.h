// Joins a deck's judge, chart and walker: hits move the walker, and its moves play notes.
#ifndef WEND_PERFORM_GAMEPLAY_H
#define WEND_PERFORM_GAMEPLAY_H

#include "perform/deck.h"

// Moves the walker over a slot that belongs at the straight time `start`.
void wend_deck_walk(Deck *deck, Tick start);

// Grades a tap on a lane, or with NO_LANE on the grid.
void wend_deck_tap(Deck *deck, int32_t lane, Micros age);

// Makes the automatic taps, the misses and the moves that are due.
void wend_deck_step_gameplay(Deck *deck);

// When the next of those is, on the performance's clock.
Tick wend_deck_gameplay_due(const Deck *deck);

// Plays the notes that are due in the slots that the walker has crossed.
void wend_deck_play_walked_slots(Deck *deck);

#endif
