#include "export/piano_roll/draw.h"

#include "base/macros.h"
#include "export/piano_roll/layout.h"
#include "export/piano_roll/svg.h"

#include <inttypes.h>
#include <math.h>

enum {
    KEYBOARD_WIDTH = 22,
    LABEL_GAP = 7,
    MIN_NOTE_WIDTH = 2,
    MIN_DRUM_WIDTH = 4,
    MIN_BEAT_WIDTH = 8, // for a line at each
    MARK_TEXT_ROOM = 180,
    MIN_SPAN_TEXT_WIDTH = 28,
    TITLE_BASELINE = 46,
    LEGEND_TOP = 64,
    LEGEND_ROW_HEIGHT = 22,
    LEGEND_SYMBOL_WIDTH = 20,
    LEGEND_GAP = 16,
    LEGEND_TEXT_ROOM = 200,
    SYSTEM_GAP = 22,
};

// One line of the roll: its rows, its grid, its notes and the marks above them.
typedef struct RollSystem {
    const Roll *roll;
    const RollLayout *layout;
    int64_t start;
    int64_t end;
    FILE *out;
} RollSystem;

static const SvgTextStyle row_style = {LABEL_SIZE, COLOUR_QUIET_TEXT, " text-anchor=\"end\""};
static const SvgTextStyle bar_style = {LABEL_SIZE, COLOUR_QUIET_TEXT, ""};
static const SvgTextStyle mark_style = {LABEL_SIZE, COLOUR_TEXT, ""};
static const SvgTextStyle note_style = {
    LABEL_SIZE, COLOUR_CARD, " stroke=\"none\" font-weight=\"600\" pointer-events=\"none\""};

static double x_of(const RollSystem *system, int64_t tick)
{
    return system->layout->left + (double)(tick - system->start) * system->layout->tick_width;
}

static SvgBox row_at(const RollSystem *system, double y, double height)
{
    const double left = system->layout->left;
    return (SvgBox){left, y, x_of(system, system->end) - left, height};
}

static SvgBox key_row(const RollSystem *system, int key)
{
    const RollLayout *layout = system->layout;
    return row_at(system, layout->keys_top + (layout->high_key - key) * layout->key_height,
                  layout->key_height);
}

static SvgBox drum_row(const RollSystem *system, int key)
{
    const RollLayout *layout = system->layout;
    return row_at(system, layout->drums_top + layout->drum_rows[key] * DRUM_ROW_HEIGHT,
                  DRUM_ROW_HEIGHT);
}

static double baseline_in(SvgBox box)
{
    return box.y + box.height / 2 + 4;
}

static void label_row(const RollSystem *system, SvgBox row, double indent, const char *text)
{
    wend_svg_text(system->out, row.x - indent - LABEL_GAP, baseline_in(row), row_style, text,
                  row.x);
}

// Where rows are tall enough, each key that is played has its name. Otherwise each C has.
static void label_key(const RollSystem *system, int key)
{
    const RollLayout *layout = system->layout;
    char c_name[16];
    snprintf(c_name, sizeof c_name, "C%d", key / 12 - 1);
    const char *name = layout->key_height >= LABEL_SIZE ? layout->key_names[key] : NULL;
    if (name || key % 12 == 0) {
        label_row(system, key_row(system, key), KEYBOARD_WIDTH, name ? name : c_name);
    }
}

static void draw_keys(const RollSystem *system)
{
    const RollLayout *layout = system->layout;
    FILE *out = system->out;
    SvgBox all = key_row(system, layout->high_key);
    all.height *= layout->high_key - layout->low_key + 1;
    const double edge = all.x - KEYBOARD_WIDTH - 2;
    wend_svg_box(out, all, 0, COLOUR_LIGHT_ROW);
    wend_svg_box(out, (SvgBox){edge, all.y, KEYBOARD_WIDTH, all.height}, 2, COLOUR_WHITE_KEY);

    for (int key = layout->low_key; key <= layout->high_key; key++) {
        const SvgBox row = key_row(system, key);
        const char kind = "c#.#.f#.#.#."[key % 12];
        if (kind == '#') {
            wend_svg_box(out, row, 0, COLOUR_DARK_ROW);
            wend_svg_box(out, (SvgBox){edge, row.y, KEYBOARD_WIDTH * 0.6, row.height}, 0,
                         COLOUR_EDGE);
            wend_svg_box(out, (SvgBox){edge, row.y + row.height / 2 - 0.5, KEYBOARD_WIDTH, 1}, 0,
                         COLOUR_CARD);
        } else if (kind != '.' && key > layout->low_key) { // two white keys meet below it
            wend_svg_box(out, (SvgBox){edge, row.y + row.height - 0.5, row.x + row.width - edge, 1},
                         0, COLOUR_DARK_ROW);
        }
        label_key(system, key);
    }
}

static void draw_drum_rows(const RollSystem *system)
{
    for (int key = 0; key < KEY_COUNT; key++) {
        const int index = system->layout->drum_rows[key];
        if (index >= 0) {
            const SvgBox row = drum_row(system, key);
            char buffer[16];
            wend_svg_box(system->out, row, 0, index % 2 ? COLOUR_DARK_ROW : COLOUR_LIGHT_ROW);
            label_row(system, row, 0, wend_roll_drum_label(key, buffer));
        }
    }
}

// The first line of the grid at or after `tick`.
static int64_t next_line(const RollSystem *system, int64_t tick)
{
    const RollMeter *meter = wend_roll_meter_at(system->roll, tick);
    const bool has_beats = (double)meter->beat_ticks * system->layout->tick_width >= MIN_BEAT_WIDTH;
    const int64_t spacing = has_beats ? meter->beat_ticks : meter->bar_ticks;
    const int64_t line = meter->start + (tick - meter->start + spacing - 1) / spacing * spacing;
    const bool is_last = meter + 1 == system->roll->meters + system->roll->meter_count;
    return is_last ? line : MIN(line, meter[1].start);
}

static void draw_grid(const RollSystem *system)
{
    const Roll *roll = system->roll;
    const RollLayout *layout = system->layout;
    double free_x = 0;
    for (int64_t tick = next_line(system, system->start); tick <= system->end;
         tick = next_line(system, tick + 1)) {
        const RollMeter *meter = wend_roll_meter_at(roll, tick);
        const bool is_bar = (tick - meter->start) % meter->bar_ticks == 0;
        const double x = round(x_of(system, tick));
        const double top = layout->keys_top - (is_bar ? RULER_HEIGHT - 5 : 0);
        wend_svg_box(system->out, (SvgBox){x - 1, top, 1, layout->bottom - top}, 0,
                     is_bar ? COLOUR_BAR_LINE : COLOUR_BEAT_LINE);
        if (is_bar && tick < system->end && x >= free_x) {
            char number[24];
            snprintf(number, sizeof number, "%" PRId64, wend_roll_bar_at(roll, tick));
            wend_svg_text(system->out, x + 4, top + 9, bar_style, number, PAGE_WIDTH);
            free_x = x + LABEL_GAP + wend_svg_width(number, LABEL_SIZE);
        }
    }
}

// Ends a tooltip with the bar and the beat, which is a quarter note as in a script.
static void end_tooltip(const RollSystem *system, int64_t tick)
{
    const RollMeter *meter = wend_roll_meter_at(system->roll, tick);
    fprintf(system->out, " at %" PRId64 ":%s</title>", wend_roll_bar_at(system->roll, tick),
            NUMBER(1 + (double)((tick - meter->start) % meter->bar_ticks) / WEND_TICKS_PER_BEAT));
}

static void draw_note_tooltip(const RollSystem *system, const RollNote *note)
{
    const RollTrack *track = &system->roll->tracks[note->track];
    FILE *out = system->out;
    char buffer[16];
    fputs("<title>", out);
    wend_svg_escape(out, track->name);
    fprintf(out, ": %s",
            track->drums ? wend_roll_drum_label(note->note.key, buffer) : note->note.name);
    if (note->note.has_step) {
        fprintf(out, ", step %d", note->note.step);
    }
    const int64_t ticks = note->end - note->start;
    fprintf(out, ", velocity %d, %s beat%s", note->note.velocity,
            NUMBER((double)ticks / WEND_TICKS_PER_BEAT), ticks == WEND_TICKS_PER_BEAT ? "" : "s");
    end_tooltip(system, note->start);
}

static void draw_note(const RollSystem *system, const RollNote *note)
{
    const bool is_drum = system->roll->tracks[note->track].drums;
    const SvgBox row = (is_drum ? drum_row : key_row)(system, note->note.key);
    const double inset = is_drum ? 2.5 : row.height >= LABEL_SIZE ? 1 : 0;
    const double x = x_of(system, MAX(note->start, system->start));
    const double width = fmax(x_of(system, MIN(note->end, system->end)) - x,
                              is_drum ? MIN_DRUM_WIDTH : MIN_NOTE_WIDTH);
    // The faintest note must still be seen, and the usual velocity should look solid.
    const double opacity = fmin(0.18 + note->level * 0.95, 1);

    fprintf(system->out,
            "<rect class=\"note\" x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" rx=\"2\" "
            "fill=\"%s\" fill-opacity=\"%s\">",
            NUMBER(x), NUMBER(row.y + inset), NUMBER(width), NUMBER(row.height - 2 * inset),
            wend_svg_track_colour(note->track), NUMBER(opacity));
    draw_note_tooltip(system, note);
    fputs("</rect>\n", system->out);

    char step[16];
    snprintf(step, sizeof step, "%d", note->note.step);
    if (note->note.has_step && !is_drum && row.height >= LABEL_SIZE + 3 &&
        width >= wend_svg_width(step, LABEL_SIZE) + 8) {
        wend_svg_text(system->out, x + 4, baseline_in(row), note_style, step, width);
    }
}

// The outline separates a note from the next when there is no gap between them.
static void draw_notes(const RollSystem *system)
{
    fputs("<g stroke=\"" COLOUR_CARD "\" stroke-width=\"0.5\">\n", system->out);
    for (size_t i = 0; i < system->roll->note_count; i++) {
        const RollNote *note = &system->roll->notes[i];
        if (note->start < system->end && MAX(note->end, note->start + 1) > system->start) {
            draw_note(system, note);
        }
    }
    fputs("</g>\n", system->out);
}

// A flag with the mark's text, unless that would run into the one before, which ends at `*free_x`.
// Near the right edge the text goes on the left of the pole.
static void draw_flag(const RollSystem *system, const RollMark *mark, SvgBox row, double *free_x)
{
    const double x = round(x_of(system, mark->tick));
    const double width = fmin(wend_svg_width(mark->text, LABEL_SIZE), MARK_TEXT_ROOM);
    const bool flipped = x + LABEL_GAP + width > PAGE_WIDTH - LABEL_GAP;
    if (x < *free_x) {
        wend_svg_box(system->out, (SvgBox){x - 1, row.y + 16, 2, 3}, 0, COLOUR_QUIET_TEXT);
        return;
    }
    wend_svg_box(system->out, (SvgBox){x - 1, row.y + 4, 2, 13}, 1, COLOUR_TEXT);
    SvgTextStyle style = mark_style;
    style.attributes = flipped ? row_style.attributes : "";
    if (!flipped || x - LABEL_GAP - width >= *free_x) {
        wend_svg_text(system->out, x + (flipped ? -5 : 5), baseline_in(row), style, mark->text,
                      MARK_TEXT_ROOM);
    }
    *free_x = x + LABEL_GAP + (flipped ? 0 : width);
}

static void draw_marks(const RollSystem *system, RollMarkKind kind)
{
    static const char *const row_names[] = {"tempo", "scale",  "songs", "mixes",
                                            "cues",  "places", "taps",  "chords"};
    const SvgBox row = row_at(system, system->layout->mark_top[kind], MARK_ROW_HEIGHT);
    const int64_t last = system->end - (system->end < system->layout->end);
    label_row(system, row, LABEL_GAP, row_names[kind]);
    double free_x = 0;
    for (size_t i = 0; i < system->roll->mark_count; i++) {
        const RollMark *mark = &system->roll->marks[i];
        if (mark->kind != kind || mark->tick < system->start || mark->tick > last) {
            continue;
        }
        fprintf(system->out, "<g class=\"%s\"><title>", row_names[kind]);
        wend_svg_escape(system->out, mark->text);
        end_tooltip(system, mark->tick);
        if (kind == MARK_TAP) {
            wend_svg_grade(system->out, x_of(system, mark->tick), row.y + row.height / 2,
                           mark->grade);
        } else {
            draw_flag(system, mark, row, &free_x);
        }
        fputs("</g>\n", system->out);
    }
}

static void draw_span(const RollSystem *system, const RollSpan *span, SvgBox row)
{
    const bool is_section = span->track == SECTIONS;
    const double x = x_of(system, MAX(span->start, system->start));
    const double width = fmax(x_of(system, MIN(span->end, system->end)) - x - 1, MIN_NOTE_WIDTH);
    fprintf(system->out, "<g class=\"%s\"><title>", is_section ? "section" : "clip");
    wend_svg_escape(system->out, span->text);
    if (*span->reason) {
        fputs(" (", system->out);
        wend_svg_escape(system->out, span->reason);
        fputs(")", system->out);
    }
    end_tooltip(system, span->start);
    wend_svg_box(system->out, (SvgBox){x, row.y + 1, width, row.height - 2}, 3,
                 is_section ? COLOUR_WHITE_KEY : wend_svg_track_colour(span->track));
    if (width >= MIN_SPAN_TEXT_WIDTH) {
        wend_svg_text(system->out, x + 5, baseline_in(row), note_style, span->text, width - 8);
    }
    fputs("</g>\n", system->out);
}

static SvgBox band(const RollSystem *system, int track)
{
    return row_at(system, system->layout->band_top[track], BAND_HEIGHT);
}

static void draw_bands(const RollSystem *system)
{
    for (int track = 0; track <= SECTIONS; track++) {
        if (system->layout->has_spans[track]) {
            wend_svg_box(system->out, band(system, track), 0, COLOUR_DARK_ROW);
            label_row(system, band(system, track), 0,
                      track == SECTIONS ? "section" : system->roll->tracks[track].name);
        }
    }
}

static void draw_spans(const RollSystem *system)
{
    const Roll *roll = system->roll;
    for (size_t i = 0; i < roll->span_count; i++) {
        const RollSpan *span = &roll->spans[i];
        if (span->start < system->end && span->end > system->start) {
            draw_span(system, span, band(system, span->track));
        }
    }
}

// Its top is at 0.
static void draw_system(const Roll *roll, const RollLayout *layout, int index, FILE *out)
{
    const int64_t start = index * layout->system_ticks;
    const RollSystem system = {roll, layout, start, MIN(start + layout->system_ticks, layout->end),
                               out};
    if (layout->low_key <= layout->high_key) {
        draw_keys(&system);
    }
    draw_drum_rows(&system);
    draw_bands(&system);
    draw_grid(&system);
    draw_notes(&system);
    draw_spans(&system);
    for (RollMarkKind kind = 0; kind < MARK_KINDS; kind++) {
        if (layout->has_mark[kind]) {
            draw_marks(&system, kind);
        }
    }
}

static const SvgTextStyle title_style = {22, COLOUR_TEXT, " font-weight=\"600\""};
static const SvgTextStyle facts_style = {13, COLOUR_QUIET_TEXT, " text-anchor=\"end\""};
static const SvgTextStyle legend_style = {12, COLOUR_TEXT, ""};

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

typedef struct SvgPoint {
    double x;
    double y;
} SvgPoint;

// Writes an entry's name at `*next`, if there is an `out`, and returns the centre of its symbol.
static SvgPoint add_entry(SvgPoint *next, const char *name, FILE *out)
{
    const double width =
        LEGEND_SYMBOL_WIDTH + fmin(wend_svg_width(name, legend_style.size), LEGEND_TEXT_ROOM);
    if (next->x + width > PAGE_WIDTH - PAGE_MARGIN) {
        *next = (SvgPoint){PAGE_MARGIN, next->y + LEGEND_ROW_HEIGHT};
    }
    const SvgPoint symbol = {next->x + 7, next->y + 8};
    if (out) {
        wend_svg_text(out, next->x + LEGEND_SYMBOL_WIDTH, symbol.y + 4, legend_style, name,
                      LEGEND_TEXT_ROOM);
    }
    next->x += width + LEGEND_GAP;
    return symbol;
}

// Returns where the legend ends. With a null `out` it only measures.
static double draw_legend(const Roll *roll, const RollLayout *layout, FILE *out)
{
    SvgPoint next = {PAGE_MARGIN, LEGEND_TOP};
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        if (layout->has_track[track]) {
            const SvgPoint symbol = add_entry(&next, roll->tracks[track].name, out);
            if (out) {
                wend_svg_box(out, (SvgBox){symbol.x - 7, symbol.y - 4, 14, 8}, 2,
                             wend_svg_track_colour(track));
            }
        }
    }
    next.x += 2 * LEGEND_GAP;
    for (WendGrade grade = 0; grade <= WEND_GRADE_IDLE; grade++) {
        if (layout->has_grade[grade]) {
            const SvgPoint symbol = add_entry(&next, wend_grade_text(grade), out);
            if (out) {
                wend_svg_grade(out, symbol.x + 2, symbol.y, grade);
            }
        }
    }
    return next.y + LEGEND_ROW_HEIGHT;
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
    wend_svg_box(out, (SvgBox){0, 0, PAGE_WIDTH, height}, 12, COLOUR_EDGE);
    wend_svg_box(out, (SvgBox){1, 1, PAGE_WIDTH - 2, height - 2}, 11, COLOUR_CARD);
    draw_heading(roll, &layout, out);
    draw_legend(roll, &layout, out);
    for (int index = 0; index < layout.system_count; index++) {
        fprintf(out, "<g class=\"system\" transform=\"translate(0 %s)\">\n",
                NUMBER(top + index * stride));
        draw_system(roll, &layout, index, out);
        fputs("</g>\n", out);
    }
    fputs("</svg>\n", out);
}
