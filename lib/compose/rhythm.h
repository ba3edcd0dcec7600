// When the melody's notes come, and what each imitates: an earlier note, or a figure of the style.
#ifndef WEND_COMPOSE_RHYTHM_H
#define WEND_COMPOSE_RHYTHM_H

#include "compose/score.h"

// Writes the notes, without their pitches.
void wend_compose_rhythm(Tune *tune);

#endif
