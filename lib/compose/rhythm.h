// When the melody's notes come, and which earlier note each imitates.
#ifndef WEND_COMPOSE_RHYTHM_H
#define WEND_COMPOSE_RHYTHM_H

#include "compose/score.h"

// Writes the notes, without their pitches.
void wend_compose_rhythm(Tune *tune);

#endif
