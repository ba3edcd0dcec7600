// The scale and octave, as the player changes them.
#ifndef CLI_JAM_SCALE_CHOICE_H
#define CLI_JAM_SCALE_CHOICE_H

#include "playback.h"

// All zeros is the song's own.
typedef struct ScaleChoice {
    int scale; // an index into the list of scales
    int octaves;
} ScaleChoice;

// Takes the next scale on the song's root, or with -1 the one before.
void scale_choice_change_scale(ScaleChoice *scale_choice, const Playback *playback, int by);

// Moves the tracks that the player plays, or if there are none all that have pitches.
void scale_choice_change_octave(ScaleChoice *scale_choice, const Playback *playback, int by);

#endif
