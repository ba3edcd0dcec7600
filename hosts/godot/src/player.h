// WendPlayer: an AudioStreamPlayer with the methods and signals of the performance that it plays.
#ifndef WEND_GODOT_PLAYER_H
#define WEND_GODOT_PLAYER_H

#include "class.h"

extern const Class player_class;

void register_player(void);

#endif
