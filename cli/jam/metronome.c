#include "metronome.h"

#include <math.h>
#include <string.h>

#define GLOW_BEATS 0.15

enum {
    MOST_LAMPS = 16,
    COLUMNS_PER_BEAT = 12,
    FEWEST_COLUMNS_PER_POINT = 3,
};

double metronome_played(const Metronome *pulse, double beat)
{
    return (pulse->paused ? pulse->paused_at.beat : beat) - pulse->in_pauses.beat;
}

long metronome_played_seconds(const Metronome *pulse, Moment now)
{
    return (long)fmax((pulse->paused ? pulse->paused_at : now).seconds - pulse->in_pauses.seconds,
                      0);
}

double metronome_in_song(const Metronome *pulse, double beat)
{
    return metronome_played(pulse, beat) + pulse->sought;
}

double metronome_in_bar(const Metronome *pulse, double beat)
{
    return metronome_played(pulse, beat) - pulse->bar_line;
}

double metronome_bar_beats(const Metronome *pulse)
{
    return pulse->meter.unit ? 4.0 * pulse->meter.count / pulse->meter.unit
                             : 4.0 * pulse->song->meter_count / pulse->song->meter_unit;
}

void metronome_hear(Metronome *pulse, const WendEvent *event)
{
    const char *command = event->type == WEND_EVENT_COMMAND ? event->text : "";
    if (event->type == WEND_EVENT_BEAT) {
        pulse->bar_line = metronome_played(pulse, event->beat) - (event->metronome.beat - 1);
    } else if (event->type == WEND_EVENT_METER) {
        pulse->meter = event->meter;
    } else if (event->type == WEND_EVENT_TRANSPORT && event->transport.jumped) {
        pulse->sought = (double)event->transport.song_tick / WEND_TICKS_PER_BEAT -
                        metronome_played(pulse, event->beat);
    } else if (!pulse->paused && strcmp(command, "pause") == 0) {
        pulse->paused = true;
        pulse->paused_at = (Moment){event->beat, event->seconds};
    } else if (pulse->paused && strcmp(command, "resume") == 0) {
        pulse->paused = false;
        pulse->in_pauses.beat += event->beat - pulse->paused_at.beat;
        pulse->in_pauses.seconds += event->seconds - pulse->paused_at.seconds;
    }
}

int metronome_draw_lamps(const Metronome *pulse, double beat, Pane row)
{
    const double bar = metronome_bar_beats(pulse);
    const int count = clamp((int)ceil(2 * bar), 1, clamp(row.width / 8 * 2, 2, MOST_LAMPS));
    const int lit = (int)(2 * fmod(fmax(metronome_in_bar(pulse, beat), 0), bar)) % count;
    const int left = row.width - 2 * count;
    for (int i = 0; i < count; i++) {
        const char *on = i % 2 ? glyph("•", "o") : glyph("●", "O");
        const char *off = i % 2 ? glyph("·", ".") : glyph("○", "-");
        const Style ink = i == 0 ? INK_YELLOW : INK_CYAN;
        paint(row, left + 2 * i, 0, i == lit ? ink | STYLE_BOLD : INK_FAINT, "%s",
              i == lit ? on : off);
    }
    return left;
}

static bool is_multiple(double beats, double of)
{
    return fabs(remainder(beats, of)) < 1e-6;
}

static void draw_target(Pane pane, int x, Style style)
{
    paint(pane, x - 2, 0, style, "%s", glyph("╭───╮", ".---."));
    paint(pane, x - 2, 1, style, "%s", glyph("│", "|"));
    paint(pane, x + 2, 1, style, "%s", glyph("│", "|"));
    paint(pane, x - 2, 2, style, "%s", glyph("╰───╯", "'---'"));
}

void metronome_draw_runway(const Metronome *pulse, double beat, Style verdict, Pane pane)
{
    const double now = metronome_in_song(pulse, beat);
    const double bar_line = now - metronome_in_bar(pulse, beat);
    const double grid = pulse->song->grid;
    const double columns = fmax(COLUMNS_PER_BEAT, FEWEST_COLUMNS_PER_POINT / grid);
    const int target = pane.width / 2;
    const bool glows = now - floor(now / grid) * grid < fmin(GLOW_BEATS, grid / 3);
    draw_target(pane, target, verdict ? verdict : glows ? STYLE_BOLD : INK_FAINT);

    for (int64_t i = (int64_t)fmax((now - 0.5) / grid, 0);; i++) {
        const double point = (double)i * grid;
        const double x = target + round((point - now) * columns);
        if (x >= pane.width - 1) {
            break;
        }
        const Style ink =
            is_multiple(point - bar_line, metronome_bar_beats(pulse)) ? INK_YELLOW : INK_CYAN;
        if (x >= target - 0.5 * columns) {
            paint(pane, (int)x, 1, x < target - 1 ? INK_FAINT : ink | STYLE_BOLD, "%s",
                  is_multiple(point, 1) ? glyph("●", "O") : glyph("•", "o"));
        }
    }
}
