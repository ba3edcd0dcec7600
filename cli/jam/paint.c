#include "paint.h"

#include <curses.h>
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    MAX_TEXT = 1024
};

// Like the screen itself, which is ncurses's own global.
static bool has_unicode;
static attr_t palette[COLOUR_COUNT];

void paint_set_up(void)
{
    static const struct {
        short of_8;
        short of_256;
    } colours[COLOUR_COUNT] = {
        [STYLE_FAINT] = {-1, 243},       [STYLE_GREEN] = {COLOR_GREEN, 41},
        [STYLE_RED] = {COLOR_RED, 203},  [STYLE_YELLOW] = {COLOR_YELLOW, 220},
        [STYLE_BLUE] = {COLOR_BLUE, 33}, [STYLE_MAGENTA] = {COLOR_MAGENTA, 171},
        [STYLE_CYAN] = {COLOR_CYAN, 44}, [STYLE_ORANGE] = {COLOR_YELLOW, 208},
    };
    has_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const char *no_colour = getenv("NO_COLOR");
    const bool coloured = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
                          use_default_colors() == OK;
    const bool rich = coloured && COLORS == 256;
    for (int colour = STYLE_FAINT; coloured && colour < COLOUR_COUNT; colour++) {
        init_pair((short)colour, (short)(rich ? colours[colour].of_256 : colours[colour].of_8), -1);
        palette[colour] = COLOR_PAIR(colour);
    }
    palette[STYLE_FAINT] |= rich ? A_NORMAL : A_DIM;
}

bool paint_has_unicode(void)
{
    return has_unicode;
}

// Takes one character off `*text`.
static wchar_t next_character(const char **text)
{
    wchar_t character = (unsigned char)**text;
    if (character > 0x7F) {
        mbstate_t state = {0};
        const bool valid = has_unicode && mbrtowc(&character, *text, 4, &state) <= 4;
        character = valid ? character : L'?';
    }
    do {
        ++*text;
    } while ((**text & 0xC0) == 0x80);
    return wcwidth(character) < 0 ? L'?' : character;
}

int paint_width(const char *text)
{
    int width = 0;
    while (*text) {
        width += wcwidth(next_character(&text));
    }
    return width;
}

static int put(Pane pane, int x, int y, Style style, const char *text)
{
    attrset(palette[style % STYLE_BOLD] | (style & STYLE_BOLD ? A_BOLD : A_NORMAL) |
            (style & STYLE_REVERSE ? A_REVERSE : A_NORMAL));
    while (*text) {
        const wchar_t character = next_character(&text);
        const int width = wcwidth(character);
        if (y >= 0 && y < pane.height && x >= 0 && x + width <= pane.width) {
            mvaddnwstr(pane.top + y, pane.left + x, &character, 1);
        }
        x += width;
    }
    return x;
}

int paint(Pane pane, int x, int y, Style style, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return put(pane, x, y, style, text);
}

void paint_centred(Pane pane, int y, Style style, const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put(pane, clamp((pane.width - paint_width(text)) / 2, 0, pane.width), y, style, text);
}

int paint_run(Pane pane, int x, int y, Style style, const char *text, int count)
{
    for (int i = 0; i < count; i++) {
        x = put(pane, x, y, style, text);
    }
    return x;
}

Pane pane_take_top(Pane *pane, int rows)
{
    const Pane strip = {pane->left, pane->top, pane->width, clamp(rows, 0, pane->height)};
    pane->top += strip.height;
    pane->height -= strip.height;
    return strip;
}

Pane pane_take_bottom(Pane *pane, int rows)
{
    const int height = clamp(rows, 0, pane->height);
    pane->height -= height;
    return (Pane){pane->left, pane->top + pane->height, pane->width, height};
}

Pane pane_take_right(Pane *pane, int columns)
{
    const int width = clamp(columns, 0, pane->width);
    pane->width -= width;
    return (Pane){pane->left + pane->width, pane->top, width, pane->height};
}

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
