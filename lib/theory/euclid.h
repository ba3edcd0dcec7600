#ifndef WEND_THEORY_EUCLID_H
#define WEND_THEORY_EUCLID_H

#include <stddef.h>

// Writes Bjorklund's rhythm of `hits` in `slots`, as that many of 'x' and '.', unterminated.
void wend_euclid(size_t hits, size_t slots, char *rhythm);

#endif
