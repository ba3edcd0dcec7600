// What sets one seed's melody apart, whatever its notes: its compass, and its taste in moves.
#ifndef WEND_COMPOSE_CHARACTER_H
#define WEND_COMPOSE_CHARACTER_H

#include "compose/score.h"

void wend_compose_character(Tune *tune);

#endif
