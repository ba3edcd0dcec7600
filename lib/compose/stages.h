// The stages of composing a tune, from the top down. tune.c lays out the bars and runs them in
// turn.
#ifndef WEND_COMPOSE_STAGES_H
#define WEND_COMPOSE_STAGES_H

#include "compose/score.h"

// harmony.c: gives each pulse a composed chord, which suits the theme if there is one.
void wend_compose_chords(Tune *tune);

// development.c: decides which bars are new, and how the others come from them.
void wend_compose_development(Tune *tune);

// rhythm.c: writes the notes without their pitches, each with the note or figure that it imitates.
void wend_compose_rhythm(Tune *tune);

// skeleton.c: chooses the compass, a chord tone for each downbeat, the high point and the finals.
void wend_compose_skeleton(Tune *tune);

// melody.c: finds the pitches.
void wend_compose_melody(Tune *tune);

// melody.c: changes as few of them as the tune's present chords need. `before` has the
// `chord_tones` over which they were found.
void wend_compose_refit(Tune *tune, const GamutSet *before);

#endif
