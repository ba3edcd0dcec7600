// Changes a performance's song. The next waits for its sync point, and the last stays until it has
// faded out.
#ifndef WEND_PERFORM_SONG_CHANGE_H
#define WEND_PERFORM_SONG_CHANGE_H

#include "perform/performer.h"

// Makes a song the next, in place of any that was waiting.
void wend_performer_queue_song(Performer *performer, Handover next);

// When a waiting song that has a sync point of its own takes over, from the song's time `from` on,
// on the performance's clock. Otherwise NEVER.
Tick wend_performer_synced_load_due(const Performer *performer, Tick from);

// The waiting song takes over now.
void wend_performer_hand_over(Performer *performer);

// A restore cancels a crossfade between songs, a waiting song and an ending.
void wend_performer_restore(Performer *performer, LoadedSong *loaded);

// When the song that is leaving will be silent. There must be one.
Tick wend_performer_leaving_until(const Performer *performer);

// Stops and releases that song, if there is one.
void wend_performer_drop_leaving(Performer *performer);

void wend_performer_emit_load(Performer *performer);

// As wend_deck_follow_trim(), for each deck.
void wend_performer_emit_trim(const Performer *performer, const Trim *trim, bool jumps);

#endif
