// The one list of what a save holds. Saving and restoring both go through it.
#ifndef WEND_SAVE_FIELDS_H
#define WEND_SAVE_FIELDS_H

#include "perform/deck.h"
#include "save/archive.h"

// The list has two parts, which are read in this order. The first has all that changes while no
// tick is performed.
void wend_archive_position(Archive *archive, Deck *deck);
void wend_archive_state(Archive *archive, Deck *deck);

// The most calls of an archive that both parts can make for a deck of this song.
size_t wend_archive_most_fields(const WendSong *song);

#endif
