// Turns the onsets of a track's clips into notes.
#ifndef WEND_PERFORM_TRACK_NOTES_H
#define WEND_PERFORM_TRACK_NOTES_H

#include "perform/track.h"

// Does any pending seek, and passes the onsets that are due to `play`.
void wend_clip_instance_run(ClipInstance *instance, const WalkHistory *walk_history, OnsetFunc play,
                            void *user);

// Plays the notes that are due in all its instances.
void wend_track_run(TrackState *track, const WalkHistory *walk_history);

// An OnsetFunc that plays the note on a ClipInstance.
void wend_clip_instance_play(void *user, const Onset *onset);

// Starts a note that lasts for `length`, and returns its id.
uint32_t wend_track_start_note(TrackState *track, const Clip *clip, int32_t side,
                               const Onset *onset, Tick length);

#endif
