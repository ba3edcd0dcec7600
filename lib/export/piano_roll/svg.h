// The piano roll's colours, and the SVG elements that it is drawn with.
#ifndef WEND_EXPORT_PIANO_ROLL_SVG_H
#define WEND_EXPORT_PIANO_ROLL_SVG_H

#include "base/decimal.h"

#include <wend/event.h>

#include <stdio.h>

// The picture is a dark card of its own, so it looks the same on a light page and a dark one.
#define COLOUR_CARD "#151a24"
#define COLOUR_EDGE "#2f384b"
#define COLOUR_LIGHT_ROW "#212838"
#define COLOUR_DARK_ROW "#1b212e"
#define COLOUR_BEAT_LINE "#2b3447"
#define COLOUR_BAR_LINE "#4a5670"
#define COLOUR_WHITE_KEY "#b9c2d4"
#define COLOUR_TEXT "#e9edf5"
#define COLOUR_QUIET_TEXT "#94a0b8"

// A number for a "%s" in markup.
#define NUMBER(value) wend_decimal(value, 2).text

typedef struct SvgBox {
    double x;
    double y;
    double width;
    double height;
} SvgBox;

typedef struct SvgTextStyle {
    int size;
    const char *colour;
    const char *attributes; // more of them, each behind a space
} SvgTextStyle;

const char *wend_svg_track_colour(int track);

// Writes text as character data, whatever bytes it has.
void wend_svg_escape(FILE *out, const char *text);

// A generous guess, since the font is the viewer's.
double wend_svg_width(const char *text, int size);

// Text on the baseline `y`, cut short with an ellipsis if it is wider than `room`.
void wend_svg_text(FILE *out, double x, double y, SvgTextStyle style, const char *text,
                   double room);

void wend_svg_box(FILE *out, SvgBox box, double radius, const char *colour);

// The symbol of a grade, centred on the point. Grades differ in shape as well as in colour.
void wend_svg_grade(FILE *out, double x, double y, WendGrade grade);

#endif
