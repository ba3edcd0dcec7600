// The outline of a melody: its compass, a chord tone for each downbeat, and one high point.
#ifndef WEND_COMPOSE_SKELETON_H
#define WEND_COMPOSE_SKELETON_H

#include "compose/score.h"

// Sets the compass, and the `goal` of the notes that have one.
void wend_compose_skeleton(Tune *tune);

#endif
