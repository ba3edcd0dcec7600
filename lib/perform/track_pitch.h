// Gives a track's notes their pitches, from its steps, octave, chord and `transpose`.
#ifndef WEND_PERFORM_TRACK_PITCH_H
#define WEND_PERFORM_TRACK_PITCH_H

#include "perform/track.h"

// The note that a keyboard's key plays on it, but for its velocity and gain.
WendNote wend_track_thru_note(const TrackState *track, int32_t key);

// Finds the step of a clip that would sound nearest to a key at a straight time.
TunedPitch wend_track_nearest_step(TrackState *track, const Clip *clip, int32_t key, Tick at,
                                   int32_t *step);

// Sets the note's key, name, frequency and step.
void wend_track_choose_pitch(TrackState *track, const Clip *clip, const Onset *onset,
                             WendNote *note);

#endif
