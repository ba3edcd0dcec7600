// The arrangement of the game's screen. A smaller screen leaves out the least important parts.
#include "screen.h"

#define WARNING_SECONDS 6.0

enum {
    SIDE_WIDTH = 21,
    WIDTH_BESIDE_SIDE = 40,
    LEAST_WIDTH = 20,
    LEAST_HEIGHT = 8,
    ROOMY_HEIGHT = 18,
    SPELLED_LANES = 6,
};

static void draw_heading(const Game *game, Pane row)
{
    row.width =
        clamp(metronome_draw_lamps(&game->metronome, game->now.beat, row) - 1, 0, row.width);
    int x = 1;
    if (*game->song->title && row.width >= WIDTH_BESIDE_SIDE) {
        Pane title = row;
        title.width = row.width / 2;
        x = clamp(paint(title, x, 0, STYLE_BOLD, "%s", game->song->title), 0, title.width) + 2;
    }
    x = paint(row, x, 0, STYLE_CYAN, "%s  ", game->playback.position.scale);
    if (game->scale_choice.octaves != 0) {
        x = paint(row, x, 0, STYLE_CYAN, "octave %+d  ", game->scale_choice.octaves);
    }
    const long seconds = metronome_played_seconds(&game->metronome, game->now);
    paint(row, x, 0, STYLE_FAINT, "%.0f BPM  %ld:%02ld", game->playback.position.tempo,
          seconds / 60, seconds % 60);
}

static void draw_status(const Game *game, Pane row)
{
    const Playback *playback = &game->playback;
    int x = 1;
    if (game->recording.file) {
        x = paint(row, x, 0, STYLE_RED, "%s  ",
                  game->recording.failed ? "cannot record" : "recording");
    }
    if (game->warning.length && game->now.seconds - game->warned_at < WARNING_SECONDS) {
        paint(row, x, 0, STYLE_YELLOW, "%s", game->warning.bytes);
        return;
    }
    x = !playback->silent
            ? paint(row, x, 0, STYLE_FAINT, "on %s", wend_player_output(playback->player))
            : paint(row, x, 0, STYLE_YELLOW, "no sound device: playing silently");
    if (game->offset != 0) {
        paint(row, x, 0, STYLE_FAINT, "  offset %+.0f ms", game->offset * 1000);
    }
}

typedef struct Hint {
    const char *keys; // null if the song has no use for it
    const char *action;
} Hint;

// The last, which says how to leave, is always there.
static void draw_help(const Game *game, Pane row)
{
    const bool walks = game->song->path_count > 0;
    const bool has_lanes = game->song->lane_count > 0;
    const char *turn = chart_view_lane(&game->chart, 't') < 0 ? "t" : "bksp";
    char lanes[] = "QWERTY...";
    lanes[game->song->lane_count <= SPELLED_LANES ? game->song->lane_count : sizeof lanes - 1] =
        '\0';
    const Hint hints[] = {
        {has_lanes ? lanes : NULL, "play"},
        {walks || !has_lanes ? "space" : NULL, "tap"},
        {walks ? glyph("←↑↓→ 1-9", "1-9") : NULL, "path"},
        {walks ? turn : NULL, "turn"},
        {"[ ]", "scale"},
        {"- +", "octave"},
        {"enter", "pause"},
        {"esc", "quit"},
    };
    const Hint *last = &hints[sizeof hints / sizeof *hints - 1];
    const int kept = paint_width(last->keys) + 1 + paint_width(last->action);
    int x = 1;
    for (const Hint *hint = hints; hint <= last; hint++) {
        const int end =
            hint->keys ? x + paint_width(hint->keys) + paint_width(hint->action) + 3 : 0;
        if (hint->keys && (hint == last || end + kept <= row.width)) {
            x = paint(row, x, 0, STYLE_BOLD, "%s", hint->keys);
            x = paint(row, x, 0, STYLE_FAINT, " %s  ", hint->action);
        }
    }
}

static void draw_grade(const Game *game, Pane row)
{
    if (game->metronome.paused) {
        paint_centred(row, 0, STYLE_YELLOW | STYLE_BOLD | STYLE_REVERSE, " paused: enter resumes ");
    } else if (!scoreboard_draw_grade(&game->scoreboard, game->now.seconds, row) &&
               game->scoreboard.last.score == 0) {
        paint_centred(row, 0, STYLE_PLAIN, "%s",
                      game->song->lane_count ? "press a note's key as it lands on the line"
                                             : "tap space when a dot is in the box");
    }
}

static void draw_walk(Game *game, Pane pane)
{
    const Style flash = scoreboard_flash(&game->scoreboard, game->now.seconds);
    const bool walks = game->song->path_count > 0;
    if (!walks) {
        pane_take_bottom(&pane, (pane.height - 3) / 2);
    }
    Pane grid = pane_take_bottom(&pane, !walks || pane.height >= 10 ? 3 : 0);
    metronome_draw_grid(&game->metronome, game->now.beat, flash, grid);
    if (walks) {
        map_view_draw_choices(&game->steering, pane_take_bottom(&pane, 1));
        map_view_draw(&game->map, &game->steering, game->now.seconds, flash, pane);
    }
}

static void draw_field(Game *game, Pane pane)
{
    draw_grade(game, pane_take_bottom(&pane, 1));
    if (game->song->lane_count == 0) {
        draw_walk(game, pane);
        return;
    }
    const int least = chart_view_least_width(&game->chart);
    const int share = clamp(pane.width / 2, least, chart_view_width(&game->chart));
    const Pane layout = pane_take_right(&pane, game->song->path_count ? share : pane.width);
    chart_view_draw(&game->chart, game->now.beat, game->now.seconds, layout);
    if (pane.width > 0) {
        draw_walk(game, pane);
    }
}

static void draw_side(const Game *game, Pane pane)
{
    for (int y = 0; y < pane.height; y++) {
        paint(pane, 0, y, STYLE_FAINT, "%s", glyph("│", "|"));
    }
    pane = pane_take_right(&pane, pane.width - 2);
    scoreboard_draw_column(&game->scoreboard, pane_take_top(&pane, SCOREBOARD_ROWS));
    track_meters_draw(&game->meters, game->now.seconds, pane);
}

void screen_draw(Game *game, Pane screen)
{
    const int least_width = clamp(chart_view_least_width(&game->chart), LEAST_WIDTH, INT16_MAX);
    if (screen.width < least_width || screen.height < LEAST_HEIGHT) {
        paint_centred(screen, 0, STYLE_BOLD, "too small");
        paint_centred(screen, 1, STYLE_PLAIN, "needs %dx%d", least_width, LEAST_HEIGHT);
        paint_centred(screen, 2, STYLE_FAINT, "esc quits");
        return;
    }
    const bool roomy = screen.height >= ROOMY_HEIGHT;
    draw_heading(game, pane_take_top(&screen, 1));
    paint_run(pane_take_top(&screen, roomy), 0, 0, STYLE_FAINT, glyph("─", "-"), screen.width);
    draw_help(game, pane_take_bottom(&screen, 1));
    draw_status(game, pane_take_bottom(&screen, 1));
    if (screen.width - SIDE_WIDTH >= clamp(least_width, WIDTH_BESIDE_SIDE, INT16_MAX)) {
        draw_side(game, pane_take_right(&screen, SIDE_WIDTH));
    } else {
        scoreboard_draw_row(&game->scoreboard, pane_take_top(&screen, 1));
    }
    draw_field(game, screen);
}
