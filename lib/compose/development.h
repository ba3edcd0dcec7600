// Which bars are new, and how the others come from them.
#ifndef WEND_COMPOSE_DEVELOPMENT_H
#define WEND_COMPOSE_DEVELOPMENT_H

#include "compose/score.h"

// Gives each bar its `development` and `model`. It needs the chords.
void wend_compose_development(Tune *tune);

#endif
