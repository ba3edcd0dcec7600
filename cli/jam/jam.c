// `wend jam`: keys go to the engine, and its events go to the screen as they are heard.
#include "../signals.h"
#include "game.h"
#include "games.h"
#include "offset.h"

#include <math.h>
#include <string.h>

enum {
    MOST_WARNING_BYTES = 4096
};

static void replace(StrBuf *text, const char *with)
{
    strbuf_drop_front(text, text->length);
    strbuf_add(text, "%s", with);
}

static void hear(Game *game, const WendEvent *event)
{
    metronome_hear(&game->pulse, event);
    scoreboard_hear(&game->tally, event);
    track_meters_hear(&game->band, event);
    chart_hear(&game->chart, event);
    map_hear(&game->map, game->song, event);
    if (event->type == WEND_EVENT_SCALE) {
        replace(&game->scale, event->text);
    } else if (event->type == WEND_EVENT_COMMAND) {
        // A script may pause too.
        game->paused = strcmp(event->text, "pause") == 0 ||
                       (game->paused && strcmp(event->text, "resume") != 0);
    } else if (event->type == WEND_EVENT_WARNING) {
        replace(&game->warning, event->text);
        game->warned_at = event->seconds;
        if (game->warnings.length < MOST_WARNING_BYTES) {
            strbuf_add(&game->warnings, "wend: warning: ");
            strbuf_add_printable(&game->warnings, event->text, 0);
            strbuf_add(&game->warnings, "\n");
        }
    }
}

static void take_events(Game *game, double heard_seconds)
{
    const WendEvent *event = NULL;
    while ((event = wend_engine_poll(game->sound.performance->engine))) {
        recording_add(&game->recording, event);
        if (event->deck > 0) { // the map, lanes and tracks on the screen are the first song's
            game->replaced = game->quit = true;
            continue;
        }
        if (game->song->path_count > 0) {
            steering_follow(&game->walk, event);
        }
        delay_add(&game->delay, event);
    }
    while ((event = delay_take(&game->delay, heard_seconds))) {
        hear(game, event);
    }
}

// An offset is mostly sound that comes later than its device says, so the picture waits for it too.
static void keep_time(Game *game)
{
    playback_step(&game->sound);
    game->now = playback_heard(&game->sound, wend_now() - (game->sound.player ? game->offset : 0));
    take_events(game, game->now.seconds);
}

static void play_to_end(Game *game)
{
    Terminal *terminal = &game->terminal;
    while (!game->quit && !terminal->gone && !signal_caught() && !playback_is_over(&game->sound)) {
        terminal_wait(terminal);
        controls_serve(game);
        keep_time(game);
        Pane screen;
        if (terminal_must_suspend()) {
            controls_pause(game, true);
            playback_settle(&game->sound);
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
    const long seconds = metronome_played_seconds(&game->pulse, game->now);
    StrBuf text = {0};
    strbuf_add_printable(&text, *song->title ? song->title : "Jam", 0);
    strbuf_add(&text, ", %ld:%02ld\n", seconds / 60, seconds % 60);
    scoreboard_summarise(&game->tally, &text);
    if (song->path_count > 0) {
        strbuf_add(&text, "  %d of %u place%s visited\n", game->walk.visit_count, song->place_count,
                   plural(song->place_count));
    }
    if (game->recording.file && !game->recording.failed) {
        strbuf_add(&text, "  to hear it again: ");
        recording_spell_replay(&game->recording, game->sound.performance, &text);
        strbuf_add(&text, "\n");
    }
    strbuf_print(&text);
    strbuf_free(&text);
    fflush(stdout);
}

// What could not be said while the game had the screen.
static Exit report_troubles(const Game *game)
{
    const Performance *performance = game->sound.performance;
    if (game->warnings.length > 0) {
        fputs(game->warnings.bytes, stderr);
    }
    performance_tell_of_dropped_events(performance);
    if (game->replaced) {
        say("a jam is of one song, so it ended where the script loads another");
    }
    if (game->recording.failed) {
        say("the recording in %s is not whole: it could not be written", game->recording.path);
    }
    return report(game->sound.status, performance->diagnostics);
}

static Exit play(Game *game, Performance *performance)
{
    if (playback_open(&game->sound, performance) != EXIT_OK) {
        return EXIT_FAILED;
    }
    if (terminal_open(&game->terminal) != EXIT_OK) {
        playback_close(&game->sound);
        return EXIT_FAILED;
    }
    recording_begin(&game->recording, performance);
    play_to_end(game);
    playback_close(&game->sound);
    take_events(game, INFINITY);
    terminal_close(&game->terminal);
    summarise(game);
    return report_troubles(game);
}

static Exit jam(Performance *performance)
{
    const WendSongInfo *song = performance->info;
    const char *const *values = performance->arguments->values;
    Game game = {
        .song = song, .sound.performance = performance, .pulse.song = song, .band.song = song};
    game.chart.pulse = &game.pulse;
    if (terminal_check("jam", "`wend play` takes commands from a pipe or a script") != EXIT_OK ||
        offset_load(&game.offset) != EXIT_OK ||
        recording_open(&game.recording, performance->arguments) != EXIT_OK) {
        return EXIT_FAILED;
    }
    performance_tell_seed(performance);
    if (song->path_count > 0) {
        steering_start(&game.walk, &game.sound, song, values[FLAG_GO] || values[FLAG_SCRIPT]);
        steering_set_out(&game.walk);
        game.map.at = game.walk.at;
    }
    signals_defer();
    bool failed = play(&game, performance) != EXIT_OK;
    failed |= recording_close(&game.recording) != EXIT_OK;
    steering_free(&game.walk);
    chart_free(&game.chart);
    strbuf_free(&game.scale);
    strbuf_free(&game.warning);
    strbuf_free(&game.warnings);
    return failed ? EXIT_FAILED : EXIT_OK;
}

Exit jam_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    if (arguments->operand_count == 0 && !arguments->values[FLAG_CHOOSE]) {
        return fail(EXIT_USAGE, "give a song, as in `wend jam examples/walk.yaml`");
    }
    return perform(arguments, 0, diagnostics, jam);
}
