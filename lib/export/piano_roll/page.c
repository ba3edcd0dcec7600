// The card: a heading, a legend, and the systems one under another.
#include "export/piano_roll/model.h"

#include "export/piano_roll/svg.h"

#include <inttypes.h>
#include <math.h>

enum {
    TITLE_BASELINE = 46,
    LEGEND_TOP = 64,
    LEGEND_ROW_HEIGHT = 22,
    LEGEND_SIGN_WIDTH = 20,
    LEGEND_GAP = 16,
    LEGEND_TEXT_ROOM = 200,
    SYSTEM_GAP = 22,
};

static const TextStyle title_style = {22, COLOUR_TEXT, " font-weight=\"600\""};
static const TextStyle facts_style = {13, COLOUR_QUIET_TEXT, " text-anchor=\"end\""};
static const TextStyle legend_style = {12, COLOUR_TEXT, ""};

// Bare steps have no title, and are known by their scale.
static const char *title_of(const Roll *roll)
{
    return *roll->title ? roll->title : roll->opening[MARK_SCALE];
}

static void draw_heading(const Roll *roll, const RollLayout *layout, FILE *out)
{
    const bool titled = *roll->title;
    const int64_t bars = wend_roll_bar_at(roll, layout->end - 1);
    char facts[256];
    snprintf(facts, sizeof facts, "%.60s%s%s \u00B7 %d/%d \u00B7 %" PRId64 " bar%s",
             titled ? roll->opening[MARK_SCALE] : "", titled ? " \u00B7 " : "",
             roll->opening[MARK_TEMPO], roll->opening_meter.count, roll->opening_meter.unit, bars,
             bars == 1 ? "" : "s");
    const double room = PAGE_WIDTH - 2 * PAGE_MARGIN;
    wend_svg_text(out, PAGE_WIDTH - PAGE_MARGIN, TITLE_BASELINE, facts_style, facts, room);
    // Bold type runs wider than the guess.
    wend_svg_text(out, PAGE_MARGIN, TITLE_BASELINE, title_style, title_of(roll),
                  0.85 * (room - wend_svg_width(facts, facts_style.size)));
}

// Where the legend's next entry goes.
typedef struct Pen {
    double x;
    double y;
} Pen;

// Writes an entry's name, if there is an `out`, and returns the centre of the room for its sign.
static Pen add_entry(Pen *pen, const char *name, FILE *out)
{
    const double width =
        LEGEND_SIGN_WIDTH + fmin(wend_svg_width(name, legend_style.size), LEGEND_TEXT_ROOM);
    if (pen->x + width > PAGE_WIDTH - PAGE_MARGIN) {
        *pen = (Pen){PAGE_MARGIN, pen->y + LEGEND_ROW_HEIGHT};
    }
    const Pen sign = {pen->x + 7, pen->y + 8};
    if (out) {
        wend_svg_text(out, pen->x + LEGEND_SIGN_WIDTH, sign.y + 4, legend_style, name,
                      LEGEND_TEXT_ROOM);
    }
    pen->x += width + LEGEND_GAP;
    return sign;
}

// Returns where the legend ends. With a null `out` it only measures.
static double draw_legend(const Roll *roll, const RollLayout *layout, FILE *out)
{
    Pen pen = {PAGE_MARGIN, LEGEND_TOP};
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        if (layout->has_track[track]) {
            const Pen sign = add_entry(&pen, roll->tracks[track].name, out);
            if (out) {
                wend_svg_box(out, (Box){sign.x - 7, sign.y - 4, 14, 8}, 2,
                             wend_svg_track_colour(track));
            }
        }
    }
    pen.x += 2 * LEGEND_GAP;
    for (WendGrade grade = 0; grade <= WEND_GRADE_IDLE; grade++) {
        if (layout->has_grade[grade]) {
            const Pen sign = add_entry(&pen, wend_grade_text(grade), out);
            if (out) {
                wend_svg_grade(out, sign.x + 2, sign.y, grade);
            }
        }
    }
    return pen.y + LEGEND_ROW_HEIGHT;
}

void wend_roll_draw_page(const Roll *roll, FILE *out)
{
    RollLayout layout;
    wend_roll_lay_out(roll, &layout);
    const double top = draw_legend(roll, &layout, NULL) + SYSTEM_GAP / 2.0;
    const double stride = layout.bottom + SYSTEM_GAP;
    const int height = (int)ceil(top + layout.system_count * stride) - SYSTEM_GAP + PAGE_MARGIN;

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" role=\"img\" "
            "font-family=\"Inter, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif\">\n<title>",
            PAGE_WIDTH, height, PAGE_WIDTH, height);
    wend_svg_escape(out, title_of(roll));
    fputs("</title>\n", out);
    wend_svg_box(out, (Box){0, 0, PAGE_WIDTH, height}, 12, COLOUR_EDGE);
    wend_svg_box(out, (Box){1, 1, PAGE_WIDTH - 2, height - 2}, 11, COLOUR_CARD);
    draw_heading(roll, &layout, out);
    draw_legend(roll, &layout, out);
    for (int index = 0; index < layout.system_count; index++) {
        fprintf(out, "<g class=\"system\" transform=\"translate(0 %s)\">\n",
                NUMBER(top + index * stride));
        wend_roll_draw_system(roll, &layout, index, out);
        fputs("</g>\n", out);
    }
    fputs("</svg>\n", out);
}
