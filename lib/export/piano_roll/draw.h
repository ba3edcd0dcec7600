// Draws a piano roll: a heading, a legend, and the systems one under another.
#ifndef WEND_EXPORT_PIANO_ROLL_DRAW_H
#define WEND_EXPORT_PIANO_ROLL_DRAW_H

#include "export/piano_roll/model.h"

#include <stdio.h>

void wend_roll_draw_page(const Roll *roll, FILE *out);

#endif
