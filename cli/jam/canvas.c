#include "canvas.h"

#include <math.h>
#include <stdlib.h>

typedef struct BrailleCell {
    unsigned dots;
    Style style;
} BrailleCell;

Canvas canvas_new(Pane pane)
{
    return (Canvas){pane,
                    checked(calloc((size_t)pane.width * pane.height + 1, sizeof(BrailleCell)))};
}

void canvas_dot(const Canvas *canvas, double x, double y, Style style)
{
    static const unsigned bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    // A little off the middle, so that a level or upright line does not waver between two dots.
    const double across = floor((x + 0.45) * 2);
    const double down = floor((y + 0.55) * 4);
    if (across < 0 || across >= 2 * canvas->pane.width || down < 0 ||
        down >= 4 * canvas->pane.height) {
        return;
    }
    BrailleCell *cell = &canvas->cells[(int)down / 4 * canvas->pane.width + (int)across / 2];
    cell->dots = (cell->style == style ? cell->dots : 0) | bits[(int)down % 4][(int)across % 2];
    cell->style = style;
}

void canvas_finish(Canvas *canvas)
{
    const Pane pane = canvas->pane;
    for (int i = 0; i < pane.width * pane.height; i++) {
        const BrailleCell cell = canvas->cells[i];
        const char braille[] = {'\xE2', (char)(0xA0 | cell.dots >> 6),
                                (char)(0x80 | (cell.dots & 0x3F)), '\0'}; // U+2800 and the dots
        if (cell.dots) {
            paint_run(pane, i % pane.width, i / pane.width, cell.style,
                      glyph(braille, cell.style & STYLE_BOLD ? ":" : "."), 1);
        }
    }
    free(canvas->cells);
}
