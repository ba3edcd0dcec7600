// A tune's own chords: the style's progression, bent to suit the theme.
#ifndef WEND_COMPOSE_HARMONY_H
#define WEND_COMPOSE_HARMONY_H

#include "compose/score.h"

// Gives each pulse its chord.
void wend_compose_chords(Tune *tune);

#endif
