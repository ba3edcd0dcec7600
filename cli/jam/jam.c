// `wend jam`: keys go to the engine, and its events go to the screen as they are heard.
#include "../commands.h"
#include "../signals.h"
#include "input.h"
#include "offset.h"
#include "screen.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define KEY_GLOW_SECONDS 0.1

// Wider than the judge's usual windows, so a press with no note this near is sure to miss.
#define NEAR_SECONDS 0.2

enum {
    MOST_WARNING_BYTES = 4096
};

static void set_paused(Game *game, bool paused)
{
    if (paused != game->paused && playback_send(&game->playback, paused ? "pause" : "resume")) {
        game->paused = paused;
    }
}

static void send_stamped(const Game *game, const char *command, KeyEvent key)
{
    wend_engine_send_stamped(game->playback.performance->engine, command, key.at - game->offset,
                             NULL);
}

static void play_lane(Game *game, int lane, KeyEvent key)
{
    const bool down = key.action == ACTION_PRESS;
    const double glow = game->terminal.decoder.has_releases ? INFINITY : KEY_GLOW_SECONDS;
    game->chart.lanes[lane].lit_until = game->now.seconds + (down ? glow : 0);
    if (!down || !game->paused) {
        char command[24];
        snprintf(command, sizeof command, "%s %d", down ? "tap" : "release", lane);
        send_stamped(game, command, key);
    }
}

static void steer(Steering *steering, int code)
{
    static const Point arrows[] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}};
    if (code >= '1' && code <= '9') {
        steering_pick(steering, code - '1');
    } else if (code >= CODE_UP && code <= CODE_LEFT) {
        steering_pick_towards(steering, arrows[code - CODE_UP]);
    } else if (code == CODE_TAB) {
        steering_pick_next(steering);
    } else if (code == CODE_BACKSPACE || code == 't') {
        steering_turn(steering);
    }
}

// A letter gets here only if it is not a lane's key.
static void press(Game *game, KeyEvent key)
{
    const WendSongInfo *song = game->song;
    switch (key.code) {
    case ' ':
        if (game->paused) {
            set_paused(game, false);
        } else if (song->path_count > 0 || song->lane_count == 0) {
            send_stamped(game, "tap", key);
        }
        break;
    case CODE_ESCAPE:
    case 'q':
        game->quit = true;
        break;
    case CODE_ENTER:
    case 'p':
        set_paused(game, !game->paused);
        break;
    case '[':
    case ']':
    case 's':
        scale_choice_change_scale(&game->scale_choice, &game->playback, key.code == '[' ? -1 : 1);
        break;
    case '-':
    case '+':
    case '=':
        scale_choice_change_octave(&game->scale_choice, &game->playback, key.code == '-' ? -1 : 1);
        break;
    default:
        if (song->path_count > 0) {
            steer(&game->steering, key.code);
        }
    }
}

static void act(Game *game, KeyEvent key)
{
    const int lane = chart_view_lane(&game->chart, key.code);
    if (lane >= 0 && key.action != ACTION_REPEAT) {
        play_lane(game, lane, key);
    } else if (key.action == ACTION_PRESS) {
        press(game, key);
    }
}

static bool is_expected(const Game *game, KeyEvent key)
{
    const int lane = chart_view_lane(&game->chart, key.code);
    const double beat = playback_heard(&game->playback, key.at - game->offset).beat;
    return lane < 0 || chart_view_expects(&game->chart, lane, beat,
                                          NEAR_SECONDS * game->playback.position.tempo / 60);
}

static void handle_keys(Game *game)
{
    KeyEvent key;
    KeyEvent held_back;
    while (!game->quit && terminal_next_key(&game->terminal, &key)) {
        if (key_repeat_release(&game->key_repeat, key.code, key.at, &held_back)) {
            act(game, held_back);
        }
        if (game->terminal.decoder.has_releases ||
            key_repeat_admit(&game->key_repeat, key, is_expected(game, key))) {
            act(game, key);
        }
    }
    if (key_repeat_release(&game->key_repeat, 0, game->terminal.read_at, &held_back)) {
        act(game, held_back);
    }
}

static void update_views(Game *game, const WendEvent *event)
{
    metronome_update(&game->metronome, event);
    scoreboard_update(&game->scoreboard, event);
    track_meters_update(&game->meters, event);
    chart_view_update(&game->chart, event);
    map_view_update(&game->map, game->song, event);
    if (event->type == WEND_EVENT_COMMAND) {
        // A script may pause too.
        game->paused = strcmp(event->text, "pause") == 0 ||
                       (game->paused && strcmp(event->text, "resume") != 0);
    } else if (event->type == WEND_EVENT_WARNING) {
        game->warning.length = 0;
        strbuf_add(&game->warning, "%s", event->text);
        game->warned_at = event->seconds;
        if (game->warnings.length < MOST_WARNING_BYTES) {
            strbuf_add(&game->warnings, "wend: warning: ");
            strbuf_add_printable(&game->warnings, event->text, 0);
            strbuf_add(&game->warnings, "\n");
        }
    }
}

// Steering must answer an event at once, but the screen shows it when it is heard.
static void take_events(Game *game, double now)
{
    WendEngine *engine = game->playback.performance->engine;
    for (const WendEvent *event; (event = wend_engine_preview(engine));) {
        recording_add(&game->recording, event);
        if (event->deck > 0) { // the map, lanes and tracks on the screen are the first song's
            game->replaced = game->quit = true;
        } else if (game->song->path_count > 0) {
            steering_follow(&game->steering, event);
        }
    }
    for (const WendEvent *event; (event = wend_engine_poll_heard(engine, now));) {
        if (event->deck == 0) {
            update_views(game, event);
        }
    }
}

// The player's offset is mostly unreported audio latency, so the picture is delayed by it too.
static void keep_time(Game *game)
{
    playback_step(&game->playback);
    const double now = wend_now() - (game->playback.silent ? 0 : game->offset);
    game->now = playback_heard(&game->playback, now);
    take_events(game, now);
}

static void play_to_end(Game *game)
{
    Terminal *terminal = &game->terminal;
    while (!game->quit && !terminal->gone && !signal_caught() &&
           !playback_is_over(&game->playback)) {
        terminal_wait(terminal);
        handle_keys(game);
        keep_time(game);
        Pane screen;
        if (terminal_must_suspend()) {
            set_paused(game, true);
            playback_settle(&game->playback);
            terminal_suspend(terminal);
        } else if (terminal_begin_frame(terminal, &screen)) {
            screen_draw(game, screen);
            terminal_end_frame();
        }
    }
}

static void summarise(const Game *game)
{
    const WendSongInfo *song = game->song;
    const long seconds = metronome_played_seconds(&game->metronome, game->now);
    StrBuf text = {0};
    strbuf_add_printable(&text, *song->title ? song->title : "Jam", 0);
    strbuf_add(&text, ", %ld:%02ld\n", seconds / 60, seconds % 60);
    scoreboard_summarise(&game->scoreboard, &text);
    if (song->path_count > 0) {
        strbuf_add(&text, "  %d of %u place%s visited\n", game->steering.visit_count,
                   song->place_count, plural(song->place_count));
    }
    if (game->recording.file && !game->recording.failed) {
        strbuf_add(&text, "  to hear it again: ");
        recording_format_replay(&game->recording, game->playback.performance, &text);
        strbuf_add(&text, "\n");
    }
    strbuf_print(&text);
    strbuf_free(&text);
    fflush(stdout);
}

// The messages that were held back while the game had the screen.
static Exit report_problems(const Game *game)
{
    const Performance *performance = game->playback.performance;
    if (game->warnings.length > 0) {
        fputs(game->warnings.bytes, stderr);
    }
    performance_report_dropped_events(performance);
    if (game->replaced) {
        say("a jam is of one song, so it ended where the script loads another");
    }
    if (game->recording.failed) {
        say("the recording in %s is not whole: it could not be written", game->recording.path);
    }
    return report(game->playback.status, performance->diagnostics);
}

static Exit play(Game *game, Performance *performance)
{
    if (playback_open(&game->playback, performance) != EXIT_OK) {
        return EXIT_FAILED;
    }
    if (terminal_open(&game->terminal) != EXIT_OK) {
        playback_close(&game->playback);
        return EXIT_FAILED;
    }
    recording_begin(&game->recording, performance);
    play_to_end(game);
    playback_close(&game->playback);
    take_events(game, INFINITY);
    terminal_close(&game->terminal);
    summarise(game);
    return report_problems(game);
}

static Exit jam(Performance *performance)
{
    const WendSongInfo *song = performance->info;
    const char *const *values = performance->arguments->values;
    Game game = {.song = song,
                 .playback.performance = performance,
                 .metronome.song = song,
                 .meters.song = song};
    game.chart.metronome = &game.metronome;
    if (terminal_check("jam", "`wend play` takes commands from a pipe or a script") != EXIT_OK ||
        offset_load(&game.offset) != EXIT_OK ||
        recording_open(&game.recording, performance->arguments) != EXIT_OK) {
        return EXIT_FAILED;
    }
    performance_report_seed(performance);
    if (song->path_count > 0) {
        steering_start(&game.steering, &game.playback, song,
                       values[FLAG_GO] || values[FLAG_SCRIPT]);
        steering_send_choice(&game.steering);
        game.map.at = game.steering.at;
    }
    signals_defer();
    bool failed = play(&game, performance) != EXIT_OK;
    failed |= recording_close(&game.recording) != EXIT_OK;
    steering_free(&game.steering);
    chart_view_free(&game.chart);
    strbuf_free(&game.warning);
    strbuf_free(&game.warnings);
    return failed ? EXIT_FAILED : EXIT_OK;
}

Exit jam_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    if (!input_is_given(arguments)) {
        return fail(EXIT_USAGE, "give a song, as in `wend jam examples/walk.yaml`");
    }
    return perform(arguments, 0, diagnostics, jam);
}
