#include "metronome.h"

#include <math.h>
#include <string.h>

#define GLOW_BEATS 0.15

enum {
    MOST_LAMPS = 16,
    COLUMNS_PER_BEAT = 12,
    FEWEST_COLUMNS_PER_POINT = 3,
};

double metronome_played(const Metronome *metronome, double beat)
{
    return (metronome->paused ? metronome->paused_at.beat : beat) - metronome->in_pauses.beat;
}

long metronome_played_seconds(const Metronome *metronome, PlaybackTime now)
{
    return (long)fmax(
        (metronome->paused ? metronome->paused_at : now).seconds - metronome->in_pauses.seconds, 0);
}

double metronome_in_song(const Metronome *metronome, double beat)
{
    return metronome_played(metronome, beat) + metronome->seek_offset;
}

double metronome_in_bar(const Metronome *metronome, double beat)
{
    return metronome_played(metronome, beat) - metronome->bar_line;
}

double metronome_bar_beats(const Metronome *metronome)
{
    return metronome->meter.unit ? 4.0 * metronome->meter.count / metronome->meter.unit
                                 : 4.0 * metronome->song->meter_count / metronome->song->meter_unit;
}

void metronome_update(Metronome *metronome, const WendEvent *event)
{
    const char *command = event->type == WEND_EVENT_COMMAND ? event->text : "";
    if (event->type == WEND_EVENT_BEAT) {
        metronome->bar_line =
            metronome_played(metronome, event->beat) - (event->metronome.beat - 1);
    } else if (event->type == WEND_EVENT_METER) {
        metronome->meter = event->meter;
    } else if (event->type == WEND_EVENT_TRANSPORT && event->transport.jumped) {
        metronome->seek_offset = (double)event->transport.song_tick / WEND_TICKS_PER_BEAT -
                                 metronome_played(metronome, event->beat);
    } else if (!metronome->paused && strcmp(command, "pause") == 0) {
        metronome->paused = true;
        metronome->paused_at = (PlaybackTime){event->beat, event->seconds};
    } else if (metronome->paused && strcmp(command, "resume") == 0) {
        metronome->paused = false;
        metronome->in_pauses.beat += event->beat - metronome->paused_at.beat;
        metronome->in_pauses.seconds += event->seconds - metronome->paused_at.seconds;
    }
}

int metronome_draw_lamps(const Metronome *metronome, double beat, Pane row)
{
    const double bar = metronome_bar_beats(metronome);
    const int count = clamp((int)ceil(2 * bar), 1, clamp(row.width / 8 * 2, 2, MOST_LAMPS));
    const int lit = (int)(2 * fmod(fmax(metronome_in_bar(metronome, beat), 0), bar)) % count;
    const int left = row.width - 2 * count;
    for (int i = 0; i < count; i++) {
        const char *on = i % 2 ? glyph("•", "o") : glyph("●", "O");
        const char *off = i % 2 ? glyph("·", ".") : glyph("○", "-");
        const Style colour = i == 0 ? STYLE_YELLOW : STYLE_CYAN;
        paint(row, left + 2 * i, 0, i == lit ? colour | STYLE_BOLD : STYLE_FAINT, "%s",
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

void metronome_draw_grid(const Metronome *metronome, double beat, Style flash, Pane pane)
{
    const double now = metronome_in_song(metronome, beat);
    const double bar_line = now - metronome_in_bar(metronome, beat);
    const double grid = metronome->song->grid;
    const double columns = fmax(COLUMNS_PER_BEAT, FEWEST_COLUMNS_PER_POINT / grid);
    const int target = pane.width / 2;
    const bool glows = now - floor(now / grid) * grid < fmin(GLOW_BEATS, grid / 3);
    draw_target(pane, target, flash ? flash : glows ? STYLE_BOLD : STYLE_FAINT);

    for (int64_t i = (int64_t)fmax((now - 0.5) / grid, 0);; i++) {
        const double point = (double)i * grid;
        const double x = target + round((point - now) * columns);
        if (x >= pane.width - 1) {
            break;
        }
        const Style colour = is_multiple(point - bar_line, metronome_bar_beats(metronome))
                                 ? STYLE_YELLOW
                                 : STYLE_CYAN;
        if (x >= target - 0.5 * columns) {
            paint(pane, (int)x, 1, x < target - 1 ? STYLE_FAINT : colour | STYLE_BOLD, "%s",
                  is_multiple(point, 1) ? glyph("●", "O") : glyph("•", "o"));
        }
    }
}
