// Writing on the screen, in whatever colours and characters the terminal has.
#ifndef CLI_JAM_PAINT_H
#define CLI_JAM_PAINT_H

#include "../strbuf.h"

// A colour, which may be combined with STYLE_BOLD and STYLE_REVERSE.
typedef unsigned Style;
enum {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_GREEN,
    STYLE_RED,
    STYLE_YELLOW,
    STYLE_BLUE,
    STYLE_MAGENTA,
    STYLE_CYAN,
    STYLE_ORANGE,
    COLOUR_COUNT,
    STYLE_BOLD = 0x10,
    STYLE_REVERSE = 0x20,
};

// A part of the screen. Positions count from its top left, and nothing is drawn outside it.
typedef struct Pane {
    int left;
    int top;
    int width;
    int height;
} Pane;

// Call it once the terminal is open.
void paint_set_up(void);

bool paint_has_unicode(void);

static inline const char *glyph(const char *unicode, const char *ascii)
{
    return paint_has_unicode() ? unicode : ascii;
}

// Writes UTF-8 text, with "?" for what cannot be shown, and returns the column after it.
PRINTF_LIKE(5) int paint(Pane pane, int x, int y, Style style, const char *format, ...);

// The same, in the middle of the pane if it fits.
PRINTF_LIKE(4) void paint_centred(Pane pane, int y, Style style, const char *format, ...);

// Writes `text` `count` times.
int paint_run(Pane pane, int x, int y, Style style, const char *text, int count);

// In columns.
int paint_width(const char *text);

// These cut a strip off `pane`, of at most what is left, and return it.
Pane pane_take_top(Pane *pane, int rows);
Pane pane_take_bottom(Pane *pane, int rows);
Pane pane_take_right(Pane *pane, int columns);

// A pane for thin lines, drawn in the 2 by 4 dots of Braille characters.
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

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
