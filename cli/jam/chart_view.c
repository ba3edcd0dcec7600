#include "chart_view.h"

#include "scoreboard.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define GRADE_SECONDS 0.3

_Static_assert(sizeof LANE_KEYS - 1 == WEND_MAX_LANES, "each lane has a key");

void chart_view_free(ChartView *chart)
{
    free(chart->notes);
}

// Those that ended a whole preview ago have left the screen.
static void forget_old_notes(ChartView *chart, double played)
{
    size_t kept = 0;
    for (size_t i = 0; i < chart->count; i++) {
        const FallingNote note = chart->notes[i];
        if (note.due + note.beats + chart->metronome->song->preview + 1 > played) {
            chart->notes[kept++] = note;
        }
    }
    chart->count = kept;
}

static void add_note(ChartView *chart, const WendEvent *event)
{
    if (chart->count == chart->capacity) {
        chart->capacity = 2 * chart->capacity + 16;
        chart->notes = checked(realloc(chart->notes, chart->capacity * sizeof *chart->notes));
    }
    const WendChartNote *note = &event->chart;
    const double due = metronome_played(chart->metronome, event->beat) + note->due - event->beat;
    chart->notes[chart->count++] =
        (FallingNote){note->id, note->lane, due, note->beats, NOTE_WAITING};
}

static void apply_grade(ChartView *chart, const WendEvent *event)
{
    const WendJudgement *judge = &event->judge;
    chart->lanes[judge->lane].grade = judge->grade;
    chart->lanes[judge->lane].grade_shown_until = event->seconds + GRADE_SECONDS;
    for (size_t i = 0; i < chart->count; i++) {
        if (chart->notes[i].id == judge->chart_id) {
            chart->notes[i].state = judge->grade < WEND_GRADE_MISS ? NOTE_HELD : NOTE_MISSED;
        }
    }
}

static void follow_command(ChartView *chart, const char *command)
{
    static const char release[] = "release ";
    if (strncmp(command, "seek", 4) == 0) {
        chart->count = 0;
    } else if (strncmp(command, release, sizeof release - 1) == 0) {
        const long lane = strtol(command + sizeof release - 1, NULL, 10);
        for (size_t i = 0; i < chart->count; i++) {
            if (chart->notes[i].lane == lane && chart->notes[i].state == NOTE_HELD) {
                chart->notes[i].state = NOTE_RELEASED;
            }
        }
    }
}

void chart_view_update(ChartView *chart, const WendEvent *event)
{
    if (event->type == WEND_EVENT_CHART) {
        add_note(chart, event);
    } else if (event->type == WEND_EVENT_JUDGE && event->judge.lane >= 0) {
        apply_grade(chart, event);
    } else if (event->type == WEND_EVENT_COMMAND) {
        follow_command(chart, event->text);
    } else if (event->type == WEND_EVENT_BAR) {
        forget_old_notes(chart, metronome_played(chart->metronome, event->beat));
    }
}

int chart_view_lane(const ChartView *chart, int code)
{
    for (int lane = 0; lane < (int)chart->metronome->song->lane_count; lane++) {
        if (LANE_KEYS[lane] == code) {
            return lane;
        }
    }
    return -1;
}

bool chart_view_expects(const ChartView *chart, int lane, double beat, double reach)
{
    const double played = metronome_played(chart->metronome, beat);
    for (size_t i = 0; i < chart->count; i++) {
        const FallingNote *note = &chart->notes[i];
        if (note->lane == lane && note->state == NOTE_WAITING && fabs(note->due - played) < reach) {
            return true;
        }
    }
    return false;
}

// Drawing: the notes fall down their lanes to a line, with the keys under it.

#define MOST_ROWS_PER_BEAT 8.0

enum {
    WIDEST_LANE = 10, // with the rail on its left
    NARROWEST_LANE = 2,
    ROWS_BELOW = 3, // the line, the keys and their grades
};

typedef struct LaneLayout {
    const ChartView *chart;
    Pane pane;
    int lanes;
    int left;
    int lane_width;
    int line; // its row. A note is due when its foot reaches the top of that row.
    double rows_per_beat;
    double played;
} LaneLayout;

int chart_view_width(const ChartView *chart)
{
    return (int)chart->metronome->song->lane_count * WIDEST_LANE + 1;
}

int chart_view_least_width(const ChartView *chart)
{
    return (int)chart->metronome->song->lane_count * NARROWEST_LANE + 1;
}

static Style lane_colour(int lane)
{
    static const Style palette[] = {STYLE_GREEN, STYLE_MAGENTA, STYLE_YELLOW,
                                    STYLE_BLUE,  STYLE_ORANGE,  STYLE_CYAN};
    return palette[lane % (int)(sizeof palette / sizeof *palette)];
}

// Between its rails.
static Pane lane_pane(const LaneLayout *layout, int lane)
{
    const Pane pane = layout->pane;
    return (Pane){pane.left + layout->left + lane * layout->lane_width + 1, pane.top,
                  layout->lane_width - 1, pane.height};
}

// In rows above the line.
static double height_of(const LaneLayout *layout, double played)
{
    return (played - layout->played) * layout->rows_per_beat;
}

// Fills the columns of `pane` from `low` to `high` rows above the line, to an eighth of a row.
// Unicode's blocks fill a cell from the bottom, so one that fills from the top is in reverse video.
static void draw_bar(const LaneLayout *layout, Pane pane, double low, double high, Style colour,
                     const char *ascii)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    low = fmax(low, 0);
    high = fmin(high, layout->line);
    for (int row = (int)fmin(low, layout->line); row < high; row++) {
        const int from = (int)lround(8 * fmax(low - row, 0));
        const int to = (int)lround(8 * fmin(high - row, 1));
        const int y = layout->line - 1 - row;
        if (!paint_has_unicode()) {
            paint_run(pane, 0, y, colour, ascii, from <= 4 && to > 4 ? pane.width : 0);
        } else if (from < to) {
            const bool hangs = from > 0 || to == 8;
            paint_run(pane, 0, y, hangs ? colour | STYLE_REVERSE : colour,
                      blocks[hangs ? from : to], pane.width);
        }
    }
}

// A wide head at the note's start, and a narrow tail for its length.
static void draw_note(const LaneLayout *layout, const FallingNote *note)
{
    const double foot = height_of(layout, note->due);
    const double length = note->beats * layout->rows_per_beat;
    const double top = foot + fmax(length - 0.5, 1);
    const Pane head = lane_pane(layout, note->lane);
    const int inset = head.width / 3;
    const Pane tail = {head.left + inset, head.top, head.width - 2 * inset, head.height};
    const Style colour = note->state == NOTE_WAITING ? lane_colour(note->lane)
                         : note->state == NOTE_HELD  ? STYLE_PLAIN
                                                     : STYLE_FAINT;
    if (note->state == NOTE_WAITING || note->state == NOTE_MISSED) {
        draw_bar(layout, head, foot, foot + 1, colour, "#");
    }
    if (paint_has_unicode() || note->state == NOTE_HELD) {
        draw_bar(layout, tail, note->state == NOTE_HELD ? 0 : foot, top, colour, "H");
    } else {
        draw_bar(layout, tail, foot + 1, top, colour, note->state == NOTE_WAITING ? "|" : ":");
    }
}

static void draw_grid(const LaneLayout *layout, double beat)
{
    const Pane pane = layout->pane;
    const Metronome *metronome = layout->chart->metronome;
    const int width = layout->lanes * layout->lane_width + 1;
    const double now = metronome_in_song(metronome, beat);
    const double bar = metronome_bar_beats(metronome);
    const double bar_line = now - metronome_in_bar(metronome, beat);
    for (int y = 0; y <= layout->line; y++) {
        // The beats from the foot of this row to its top.
        const double from = now + (layout->line - 1 - y) / layout->rows_per_beat;
        const double to = from + 1 / layout->rows_per_beat;
        const bool is_line = y == layout->line;
        const bool has_bar = !is_line && ceil((from - bar_line) / bar) < (to - bar_line) / bar;
        const bool has_beat = !is_line && ceil(from) < to;
        const Style style = !is_line                 ? STYLE_FAINT
                            : now - floor(now) < 0.2 ? STYLE_BOLD
                                                     : STYLE_PLAIN;
        paint_run(pane, layout->left, y, style, is_line ? glyph("▀", "=") : glyph("╌", "-"),
                  is_line || has_bar ? width : 0);
        for (int lane = 0; !is_line && lane <= layout->lanes; lane++) {
            paint(pane, layout->left + lane * layout->lane_width, y, style, "%s",
                  has_beat ? glyph("┼", "+") : glyph("│", "|"));
        }
    }
}

static bool is_sounding(const LaneLayout *layout, int lane)
{
    const ChartView *chart = layout->chart;
    for (size_t i = 0; i < chart->count; i++) {
        const FallingNote *note = &chart->notes[i];
        if (note->lane == lane && note->state == NOTE_HELD &&
            note->due + note->beats > layout->played) {
            return true;
        }
    }
    return false;
}

static void draw_key(const LaneLayout *layout, int number, double seconds)
{
    const LaneView *lane = &layout->chart->lanes[number];
    const Pane pane = lane_pane(layout, number);
    const bool lit = seconds < lane->lit_until || is_sounding(layout, number);
    const Style style = lane_colour(number) | STYLE_BOLD | (lit ? STYLE_REVERSE : 0);
    paint_run(pane, 0, layout->line + 1, style, " ", pane.width);
    paint_centred(pane, layout->line + 1, style, "%c", toupper(LANE_KEYS[number]));
    if (seconds < lane->grade_shown_until) {
        const char *grade = wend_grade_text(lane->grade);
        const char *sign = lane->grade < WEND_GRADE_MISS ? "+" : "x";
        paint_run(pane, 0, layout->line, grade_colour(lane->grade), glyph("█", sign), pane.width);
        paint_centred(pane, layout->line + 2, grade_colour(lane->grade), "%s",
                      paint_width(grade) <= pane.width ? grade : sign);
    }
}

void chart_view_draw(const ChartView *chart, double beat, double seconds, Pane pane)
{
    const WendSongInfo *song = chart->metronome->song;
    LaneLayout layout = {
        .chart = chart,
        .pane = pane,
        .lanes = (int)song->lane_count,
        .line = clamp(pane.height - ROWS_BELOW, 1, pane.height),
        .played = metronome_played(chart->metronome, beat),
    };
    layout.lane_width = clamp((pane.width - 1) / layout.lanes, NARROWEST_LANE, WIDEST_LANE);
    layout.lane_width -= layout.lane_width % 2; // so that a lane has a middle column
    layout.left = (pane.width - layout.lanes * layout.lane_width - 1) / 2;
    layout.rows_per_beat = fmin(layout.line / song->preview, MOST_ROWS_PER_BEAT);

    draw_grid(&layout, beat);
    for (size_t i = 0; i < chart->count; i++) {
        draw_note(&layout, &chart->notes[i]);
    }
    for (int lane = 0; lane < layout.lanes; lane++) {
        draw_key(&layout, lane, seconds);
    }
}
