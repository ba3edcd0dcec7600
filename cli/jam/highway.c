// The picture of a chart: notes fall down their lanes to a line, with the keys under it.
#include "chart.h"
#include "scoreboard.h"

#include <ctype.h>
#include <math.h>

#define MOST_ROWS_PER_BEAT 8.0

enum {
    WIDEST_LANE = 10, // with the rail on its left
    NARROWEST_LANE = 2,
    ROWS_BELOW = 3, // the line, the keys and their grades
};

typedef struct Highway {
    const Chart *chart;
    Pane pane;
    int lanes;
    int left;
    int lane_width;
    int line; // its row. A note is due when its foot reaches the top of that row.
    double rows_per_beat;
    double played;
} Highway;

int chart_width(const Chart *chart)
{
    return (int)chart->pulse->song->lane_count * WIDEST_LANE + 1;
}

int chart_least_width(const Chart *chart)
{
    return (int)chart->pulse->song->lane_count * NARROWEST_LANE + 1;
}

static Style lane_ink(int lane)
{
    static const Style inks[] = {INK_GREEN, INK_MAGENTA, INK_YELLOW,
                                 INK_BLUE,  INK_ORANGE,  INK_CYAN};
    return inks[lane % (int)(sizeof inks / sizeof *inks)];
}

// Between its rails.
static Pane lane_pane(const Highway *highway, int lane)
{
    const Pane pane = highway->pane;
    return (Pane){pane.left + highway->left + lane * highway->lane_width + 1, pane.top,
                  highway->lane_width - 1, pane.height};
}

// In rows above the line.
static double height_of(const Highway *highway, double played)
{
    return (played - highway->played) * highway->rows_per_beat;
}

// Fills the columns of `pane` from `low` to `high` rows above the line, to an eighth of a row.
// There are only blocks that stand on the floor of a cell, so one that hangs is the reverse of the
// rest.
static void draw_bar(const Highway *highway, Pane pane, double low, double high, Style ink,
                     const char *ascii)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    low = fmax(low, 0);
    high = fmin(high, highway->line);
    for (int row = (int)fmin(low, highway->line); row < high; row++) {
        const int from = (int)lround(8 * fmax(low - row, 0));
        const int to = (int)lround(8 * fmin(high - row, 1));
        const int y = highway->line - 1 - row;
        if (!paint_has_unicode()) {
            paint_run(pane, 0, y, ink, ascii, from <= 4 && to > 4 ? pane.width : 0);
        } else if (from < to) {
            const bool hangs = from > 0 || to == 8;
            paint_run(pane, 0, y, hangs ? ink | STYLE_REVERSE : ink, blocks[hangs ? from : to],
                      pane.width);
        }
    }
}

// A wide head to aim at, and a narrow tail for as long as it lasts.
static void draw_note(const Highway *highway, const ChartNote *note)
{
    const double foot = height_of(highway, note->due);
    const double length = note->beats * highway->rows_per_beat;
    const double top = foot + fmax(length - 0.5, 1);
    const Pane head = lane_pane(highway, note->lane);
    const int inset = head.width / 3;
    const Pane tail = {head.left + inset, head.top, head.width - 2 * inset, head.height};
    const Style ink = note->fate == FATE_WAITING ? lane_ink(note->lane)
                      : note->fate == FATE_HELD  ? INK_PLAIN
                                                 : INK_FAINT;
    if (note->fate == FATE_WAITING || note->fate == FATE_MISSED) {
        draw_bar(highway, head, foot, foot + 1, ink, "#");
    }
    if (paint_has_unicode() || note->fate == FATE_HELD) {
        draw_bar(highway, tail, note->fate == FATE_HELD ? 0 : foot, top, ink, "H");
    } else {
        draw_bar(highway, tail, foot + 1, top, ink, note->fate == FATE_WAITING ? "|" : ":");
    }
}

static void draw_road(const Highway *highway, double beat)
{
    const Pane pane = highway->pane;
    const Metronome *pulse = highway->chart->pulse;
    const int width = highway->lanes * highway->lane_width + 1;
    const double now = metronome_in_song(pulse, beat);
    const double bar = metronome_bar_beats(pulse);
    const double bar_line = now - metronome_in_bar(pulse, beat);
    for (int y = 0; y <= highway->line; y++) {
        // The beats from the foot of this row to its top.
        const double from = now + (highway->line - 1 - y) / highway->rows_per_beat;
        const double to = from + 1 / highway->rows_per_beat;
        const bool is_line = y == highway->line;
        const bool has_bar = !is_line && ceil((from - bar_line) / bar) < (to - bar_line) / bar;
        const bool has_beat = !is_line && ceil(from) < to;
        const Style style = !is_line ? INK_FAINT : now - floor(now) < 0.2 ? STYLE_BOLD : INK_PLAIN;
        paint_run(pane, highway->left, y, style, is_line ? glyph("▀", "=") : glyph("╌", "-"),
                  is_line || has_bar ? width : 0);
        for (int lane = 0; !is_line && lane <= highway->lanes; lane++) {
            paint(pane, highway->left + lane * highway->lane_width, y, style, "%s",
                  has_beat ? glyph("┼", "+") : glyph("│", "|"));
        }
    }
}

static bool is_sounding(const Highway *highway, int lane)
{
    const Chart *chart = highway->chart;
    for (size_t i = 0; i < chart->count; i++) {
        const ChartNote *note = &chart->notes[i];
        if (note->lane == lane && note->fate == FATE_HELD &&
            note->due + note->beats > highway->played) {
            return true;
        }
    }
    return false;
}

static void draw_key(const Highway *highway, int number, double seconds)
{
    const Lane *lane = &highway->chart->lanes[number];
    const Pane pane = lane_pane(highway, number);
    const bool lit = seconds < lane->lit_until || is_sounding(highway, number);
    const Style style = lane_ink(number) | STYLE_BOLD | (lit ? STYLE_REVERSE : 0);
    paint_run(pane, 0, highway->line + 1, style, " ", pane.width);
    paint_centred(pane, highway->line + 1, style, "%c", toupper(LANE_KEYS[number]));
    if (seconds < lane->burst_until) {
        const char *grade = wend_grade_text(lane->grade);
        const char *sign = lane->grade < WEND_GRADE_MISS ? "+" : "x";
        paint_run(pane, 0, highway->line, grade_ink(lane->grade), glyph("█", sign), pane.width);
        paint_centred(pane, highway->line + 2, grade_ink(lane->grade), "%s",
                      paint_width(grade) <= pane.width ? grade : sign);
    }
}

void chart_draw(const Chart *chart, double beat, double seconds, Pane pane)
{
    const WendSongInfo *song = chart->pulse->song;
    Highway highway = {
        .chart = chart,
        .pane = pane,
        .lanes = (int)song->lane_count,
        .line = clamp(pane.height - ROWS_BELOW, 1, pane.height),
        .played = metronome_played(chart->pulse, beat),
    };
    highway.lane_width = clamp((pane.width - 1) / highway.lanes, NARROWEST_LANE, WIDEST_LANE);
    highway.lane_width -= highway.lane_width % 2; // so that a lane has a middle column
    highway.left = (pane.width - highway.lanes * highway.lane_width - 1) / 2;
    highway.rows_per_beat = fmin(highway.line / song->preview, MOST_ROWS_PER_BEAT);

    draw_road(&highway, beat);
    for (size_t i = 0; i < chart->count; i++) {
        draw_note(&highway, &chart->notes[i]);
    }
    for (int lane = 0; lane < highway.lanes; lane++) {
        draw_key(&highway, lane, seconds);
    }
}
