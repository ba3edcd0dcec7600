// Live play. The player's threads keep the time; this one reads commands and prints events.
#include "console.h"
#include "display.h"
#include "platform/system.h"
#include "prompt/prompt.h"
#include "recording.h"
#include "signals.h"
#include "watch.h"

#include <wend/player.h>

#include <math.h>

enum {
    POLL_MS = 5
};

// How long a `stop` may take. If it is late or cannot be sent, closing the player ends the notes.
#define STOP_SECONDS 1.0

typedef struct PlaySession {
    Performance *performance;
    WendPlayer *player;
    WendStatus status; // of the player
    Console console;
    Prompt *prompt; // on a terminal, in place of `display`; or null
    Display display;
    Recording recording;
    WendWatch *watch; // or null
} PlaySession;

static Exit start_player(PlaySession *session)
{
    const Performance *performance = session->performance;
    const WendStatus status = performance_open_player(performance, &session->player);
    const Exit result = report(status, performance->diagnostics);
    if (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED) {
        const bool has_sound = wend_features() & WEND_FEATURE_AUDIO;
        say("%s`wend render INPUT -o out.%s` needs no device",
            wend_features() & WEND_FEATURE_DEVICES
                ? "`wend ports` lists the MIDI outputs for --port; "
                : "",
            has_sound && !performance_uses_ports(performance) ? "wav" : "mid");
    }
    return result;
}

// Those that have been heard by `now`.
static void pass_on_events(PlaySession *session, double now)
{
    const WendEvent *event = NULL;
    while ((event = wend_engine_poll_heard(session->performance->engine, now))) {
        recording_add(&session->recording, event);
        if (session->prompt) {
            prompt_add(session->prompt, event);
        } else {
            display_add(&session->display, event);
        }
        report_warning(event);
    }
    display_flush(&session->display);
}

static void follow_saves(PlaySession *session)
{
    WendStatus status = WEND_OK;
    WendDiagnostics *diagnostics = session->performance->diagnostics;
    if (session->watch && wend_watch_update(session->watch, &status, diagnostics)) {
        watch_report(wend_watch_file(session->watch), status, diagnostics);
        wend_diagnostics_clear(diagnostics);
    }
}

static bool must_stop(const PlaySession *session)
{
    return signal_caught() || session->display.error;
}

// Stopping by command puts the moment in the recording, and ends each note in the usual way.
static void stop(PlaySession *session)
{
    if (wend_engine_send(session->performance->engine, "stop", NULL) != WEND_OK) {
        return;
    }
    const double deadline = wend_now() + STOP_SECONDS;
    while (!wend_player_finished(session->player) && wend_now() < deadline) {
        system_wait(POLL_MS, false);
    }
}

// False once it is time to end.
static bool serve(void *user)
{
    PlaySession *session = user;
    WendDiagnostics *diagnostics = session->performance->diagnostics;
    console_serve(&session->console, session->performance);
    follow_saves(session);
    pass_on_events(session, session->prompt ? wend_now() : INFINITY);
    session->status = wend_player_update(session->player, diagnostics);
    report(session->status, diagnostics);
    return session->status == WEND_OK && !wend_player_finished(session->player) &&
           !must_stop(session);
}

static Exit play_to_end(PlaySession *session)
{
    if (session->prompt) {
        prompt_run(session->prompt, serve, session);
    }
    while (!session->prompt && serve(session)) {
        console_wait(&session->console, POLL_MS);
    }
    if (session->status == WEND_OK) {
        stop(session);
    }
    performance_abandon();
    wend_player_free(session->player);
    pass_on_events(session, INFINITY);
    if (session->prompt) {
        prompt_close(session->prompt);
    }
    performance_report_dropped_events(session->performance);
    return session->status == WEND_OK ? EXIT_OK : EXIT_FAILED;
}

static Exit play(Performance *performance)
{
    PlaySession session = {.performance = performance};
    if (watch_open(&session.watch, performance) != EXIT_OK ||
        recording_open(&session.recording, performance->arguments) != EXIT_OK) {
        wend_watch_free(session.watch);
        return EXIT_FAILED;
    }
    performance_report_seed(performance);
    signals_defer();
    console_serve(&session.console, performance); // what is piped in already counts from the start

    bool failed = start_player(&session);
    if (!failed) {
        recording_begin(&session.recording, performance);
        session.prompt = prompt_open(performance, &session.console);
        say("playing on %s%s", wend_player_output(session.player),
            system_is_terminal(stdin) && !session.prompt ? "; type commands, or Ctrl-C to stop"
                                                         : "");
        performance_report_wait(performance, session.player);
        session.display = session.prompt ? (Display){0} : display_open(performance);
        failed = play_to_end(&session);
    }
    failed |= recording_close(&session.recording) != EXIT_OK;
    failed |= display_close(&session.display) != EXIT_OK;
    console_free(&session.console);
    wend_watch_free(session.watch);
    return failed ? EXIT_FAILED : EXIT_OK;
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    return perform(arguments, 0, diagnostics, play);
}

const Subcommand play_command = {
    .name = "play",
    .operands = "INPUT",
    .summary = "sound it now, on the built-in synth or a MIDI port",
    .details = "Plays on the built-in synth or on MIDI ports, and shows the notes as they sound.\n"
               "Steps play once; a song plays until `end`, `stop` or Ctrl-C. Meanwhile it reads\n"
               "commands on standard input, such as `scale E minor`, `tempo 90`, `mute bass`,\n"
               "`go yard` and `tap`. One behind a time waits for it: `9:1 end`.\n",
    .examples = "  wend play \"3 2 3 0 1 2\" --scale \"D dorian\"\n"
                "  wend play \"0 2 4 7\" --rate 1/16 --direction pingpong --loop --port Minilogue\n"
                "  wend play examples/rack.yaml --port mono=Minilogue --port box=TR-8 --clock-out\n"
                "  wend play --tune jig --seed random\n"
                "  wend play --choose \"0 2 4 7\" --scale \"E minor\" --seed 3\n"
                "  wend play examples/walk.yaml --go \"yard hall loop\" --record take.script\n",
    .groups = SHARED_GROUPS | GROUP_PORTS | GROUP_RECORD | GROUP_WATCH | GROUP_JSON,
    .run = run,
};
