// Steps for a path of the map that has only a length.
#ifndef WEND_COMPOSE_PATH_H
#define WEND_COMPOSE_PATH_H

#include <stdint.h>

// Writes `length` steps, from the note of the place `from` to that of `to`. Each place has a note
// of the tonic chord, and the line between them reads as well backwards.
void wend_compose_path(uint64_t seed, const char *name, const char *from, const char *to,
                       int32_t length, int32_t *steps);

#endif
