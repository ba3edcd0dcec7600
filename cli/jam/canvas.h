// Thin lines, drawn in the 2 by 4 dots of Braille characters.
#ifndef JAM_CANVAS_H
#define JAM_CANVAS_H

#include "paint.h"

typedef struct Canvas {
    Pane pane;
    struct BrailleCell *cells;
} Canvas;

Canvas canvas_new(Pane pane);

// `x` and `y` are in columns and rows, with whole numbers in the middle of a cell. A cell has the
// style of its last dot, and shows no dots of another.
void canvas_dot(const Canvas *canvas, double x, double y, Style style);

// Paints it, and frees it.
void canvas_finish(Canvas *canvas);

#endif
