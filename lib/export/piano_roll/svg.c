#include "export/piano_roll/svg.h"

#include "base/macros.h"

#include <string.h>

#define REPLACEMENT_CHARACTER "\uFFFD"

const char *wend_svg_track_colour(int track)
{
    static const char *const colours[] = {
        "#ffc857", "#ff7a85", "#5fe0c0", "#5aa9ff", "#b995ff", "#b4e05a",
        "#ff9a4d", "#ff8fdc", "#7fe3ff", "#d9c7a3", "#8791ff", "#4cc27a",
    };
    return colours[(size_t)track % COUNT_OF(colours)];
}

// The length of the character at `text` if XML allows it, else 0.
static size_t character_length(const char *text)
{
    static const uint32_t least[] = {0, ' ', 0xA0, 0x800, 0x10000}; // below: control, or overlong
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return bytes[0] >= least[1];
    }
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8) {
        return 0;
    }
    const size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool banned = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code >= least[length] && code <= 0x10FFFF && !banned ? length : 0;
}

static const char *next_character(const char *text)
{
    const size_t length = character_length(text);
    return text + MAX(length, 1);
}

static void put_character(FILE *out, const char *at)
{
    const size_t length = character_length(at);
    if (*at == '<' || *at == '>' || *at == '&') {
        fputs(*at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;", out);
    } else if (length > 0) {
        fwrite(at, 1, length, out);
    } else {
        fputs(strchr("\t\n\r", *at) ? " " : REPLACEMENT_CHARACTER, out);
    }
}

void wend_svg_escape(FILE *out, const char *text)
{
    for (; *text; text = next_character(text)) {
        put_character(out, text);
    }
}

// In ems. Characters of three bytes or more are mostly of the square scripts.
static double character_width(const char *at)
{
    if (character_length(at) >= 3 || strchr("mwMW@", *at)) {
        return 1;
    }
    return strchr(" .,:'-ijlrtfI", *at) ? 0.38 : *at >= 'A' && *at <= 'Z' ? 0.74 : 0.64;
}

double wend_svg_width(const char *text, int size)
{
    double ems = 0;
    for (; *text; text = next_character(text)) {
        ems += character_width(text);
    }
    return ems * size;
}

void wend_svg_text(FILE *out, double x, double y, SvgTextStyle style, const char *text, double room)
{
    fprintf(out, "<text x=\"%s\" y=\"%s\" font-size=\"%d\" fill=\"%s\"%s>", NUMBER(x), NUMBER(y),
            style.size, style.colour, style.attributes);
    if (wend_svg_width(text, style.size) <= room) {
        wend_svg_escape(out, text);
    } else {
        double ems = room / style.size - 1;
        for (; *text && character_width(text) <= ems; text = next_character(text)) {
            ems -= character_width(text);
            put_character(out, text);
        }
        fputs("\u2026", out);
    }
    fputs("</text>\n", out);
}

void wend_svg_box(FILE *out, SvgBox box, double radius, const char *colour)
{
    fprintf(out, "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"", NUMBER(box.x), NUMBER(box.y),
            NUMBER(box.width), NUMBER(box.height));
    if (radius > 0) {
        fprintf(out, " rx=\"%s\"", NUMBER(radius));
    }
    fprintf(out, " fill=\"%s\"/>\n", colour);
}

void wend_svg_grade(FILE *out, double x, double y, WendGrade grade)
{
    // The rest of a path that starts at the centre.
    static const char *const signs[] = {
        [WEND_GRADE_PERFECT] = "m0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z\" fill=\"#6ee7a0\"",
        [WEND_GRADE_GOOD] = "m-3.5 0a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0\" fill=\"#7cc4ff\"",
        [WEND_GRADE_OK] = "m0-4l4 7.5h-8z\" fill=\"#f2cf66\"",
        [WEND_GRADE_MISS] = "m-3.5-3.5l7 7m0-7l-7 7\" stroke=\"#ff6b6b\" stroke-width=\"2\"",
        [WEND_GRADE_IDLE] = "m-4-1h8v2h-8z\" fill=\"#94a0b8\"",
    };
    fprintf(out, "<path d=\"M%s %s%s/>", NUMBER(x), NUMBER(y), signs[grade]);
}
