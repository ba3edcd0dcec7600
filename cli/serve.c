// `wend serve`: a player for the song, and the service attached to its engine.
#include "commands.h"
#include "input.h"
#include "platform/system.h"
#include "recording.h"
#include "signals.h"
#include "watch.h"

#include <wend/serve.h>

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define STOP_SECONDS 1.0 // that a `stop` may take

enum {
    POLL_MS = 5,
    IDLE_MS = 50,
};

typedef struct ServeSession {
    WendService *service;
    Performance performance; // a copy, since the font that it gets is only lent
    WendPlayer *player;
    Recording recording;
} ServeSession;

static void on_reload(void *user, const char *file, WendStatus status,
                      const WendDiagnostics *diagnostics)
{
    (void)user;
    watch_report(file, status, diagnostics);
}

static void on_osc_error(void *user, const char *message)
{
    (void)user;
    say("refused over OSC: %s", message);
}

static bool needs_song(FlagId id)
{
    return id == FLAG_OSC_LISTEN || !(flags[id].group & (GROUP_SERVICE | GROUP_SOUND));
}

static Exit read_port(const Arguments *arguments, FlagId flag, uint32_t number, int32_t *port)
{
    const Exit status = arguments_number(arguments, flag, 0, UINT16_MAX, &number);
    *port = number ? (int32_t)number : WEND_ANY_PORT;
    return status;
}

// `origins` has room for every flag, and for a null after them.
static Exit read_options(const Arguments *arguments, WendServiceOptions *options,
                         const char **origins)
{
    const char *const *values = arguments->values;
    const char *inherited = getenv("WEND_TOKEN");
    *options = (WendServiceOptions){
        .size = sizeof *options,
        .listen = values[FLAG_LISTEN],
        .osc_listen = values[FLAG_OSC_LISTEN],
        .token = !values[FLAG_TOKEN] && inherited && *inherited ? inherited : values[FLAG_TOKEN],
        .allow_origin = origins,
        .watch = values[FLAG_WATCH] != NULL,
        .on_reload = on_reload,
        .on_osc_error = on_osc_error,
    };
    if (options->listen && !options->token) {
        return fail(EXIT_USAGE, "--listen lets other machines in, so it needs a token for them to "
                                "show: set WEND_TOKEN, or give --token");
    }
    for (const FlagUse *use = arguments->uses; use < arguments->uses + arguments->use_count;
         use++) {
        if (!input_is_given(arguments) && needs_song(use->id)) {
            return fail(EXIT_USAGE, "--%s needs a song to serve", flags[use->id].name);
        }
        if (use->id == FLAG_ALLOW_ORIGIN) {
            *origins++ = use->value;
        }
    }
    const bool failed =
        read_port(arguments, FLAG_HTTP, WEND_HTTP_PORT, &options->http) ||
        read_port(arguments, FLAG_OSC, WEND_OSC_PORT, &options->osc) ||
        arguments_number(arguments, FLAG_WORKERS, 1, WEND_MAX_WORKERS, &options->workers) ||
        arguments_number(arguments, FLAG_SAMPLE_RATE, WEND_MIN_SAMPLE_RATE, WEND_MAX_SAMPLE_RATE,
                         &options->sample_rate);
    return failed ? EXIT_FAILED : watch_check(arguments);
}

// The service writes `osc_listen` for what the user typed as --osc-listen.
static Exit report_with_flags(WendStatus status, WendDiagnostics *diagnostics)
{
    const WendDiagnostic *error = wend_diagnostics_get(diagnostics, 0);
    const char *name = status && error ? strchr(error->message, '`') : NULL;
    if (!name) {
        return report(status, diagnostics);
    }
    StrBuf text = {0};
    strbuf_add(&text, "%.*s--", (int)(name - error->message), error->message);
    for (name++; *name && *name != '`'; name++) {
        strbuf_add(&text, "%c", *name == '_' ? '-' : *name);
    }
    say("%s%s%s", text.bytes, name + (*name == '`'),
        status == WEND_ERROR_DEVICE ? ", or 0 for any that is free" : "");
    strbuf_free(&text);
    wend_diagnostics_clear(diagnostics);
    return EXIT_FAILED;
}

static void print_addresses(const WendService *service)
{
    printf("HTTP  %s\n", wend_service_url(service));
    if (wend_service_osc_url(service)) {
        printf("OSC   %s\n", wend_service_osc_url(service));
    }
    fflush(stdout);
}

static Exit start_clock(ServeSession *session)
{
    Performance *performance = &session->performance;
    const char *const *values = performance->arguments->values;
    WendDiagnostics *diagnostics = performance->diagnostics;
    const bool uses_ports = performance_uses_ports(performance);
    if (values[FLAG_NO_AUDIO] && !uses_ports) {
        return report(performance_open_player(performance, &session->player), diagnostics);
    }
    WendStatus status = WEND_OK;
    if (!uses_ports || values[FLAG_SOUNDFONT]) {
        status = wend_service_font(session->service, performance->info->soundfont,
                                   &performance->font, diagnostics);
    }
    status = status ? status : performance_open_player(performance, &session->player);
    const Exit result = report(status, diagnostics);
    if (status == WEND_OK) {
        say("playing on %s", wend_player_output(session->player));
        performance_report_wait(performance, session->player);
    } else if (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED) {
        say("with --no-audio, and no MIDI port, it serves the song and its events without sound");
    }
    return result;
}

static void take_events(ServeSession *session)
{
    for (const WendEvent *event; (event = wend_engine_poll(session->performance.engine));) {
        recording_add(&session->recording, event);
        report_warning(event);
    }
}

// Stopping by command gives every listener an off for each note, and the `end` event.
static void stop_song(ServeSession *session)
{
    const double deadline = wend_now() + STOP_SECONDS;
    if (wend_engine_send(session->performance.engine, "stop", NULL) == WEND_OK) {
        while (!wend_player_finished(session->player) && wend_now() < deadline) {
            system_wait(POLL_MS, false);
        }
    }
}

static Exit play_to_end(ServeSession *session)
{
    WendDiagnostics *diagnostics = session->performance.diagnostics;
    WendStatus status = WEND_OK;
    while (status == WEND_OK && !wend_player_finished(session->player) && !signal_caught()) {
        system_wait(POLL_MS, false);
        take_events(session);
        status = wend_player_update(session->player, diagnostics);
        report(status, diagnostics);
    }
    if (status == WEND_OK) {
        stop_song(session);
    }
    return status == WEND_OK ? EXIT_OK : EXIT_FAILED;
}

static Exit serve_song(WendService *service, const Performance *performance)
{
    ServeSession session = {.service = service, .performance = *performance};
    performance_report_seed(performance);
    Exit status = recording_open(&session.recording, performance->arguments);
    status = status ? status : start_clock(&session);
    if (status == EXIT_OK) {
        recording_begin(&session.recording, performance);
        print_addresses(service);
        status = play_to_end(&session);
    }
    performance_abandon();
    wend_player_free(session.player);
    take_events(&session);
    performance_report_dropped_events(performance);
    const uint64_t unsent = wend_service_dropped_events(service);
    if (unsent > 0) {
        say("warning: %" PRIu64 " events came too fast to be sent to clients", unsent);
    }
    const Exit recorded = recording_close(&session.recording);
    return status ? status : recorded;
}

static Exit serve_renders(const WendService *service)
{
    print_addresses(service);
    while (!signal_caught()) {
        system_wait(IDLE_MS, false);
    }
    return EXIT_OK;
}

// `performance` is null with no song. The ports are taken first, so that no sound is made in vain.
static Exit serve(const Arguments *arguments, const Performance *performance,
                  WendDiagnostics *diagnostics)
{
    const char **origins = checked(calloc(arguments->use_count + 1, sizeof *origins));
    const char *font = arguments->values[FLAG_SOUNDFONT];
    WendServiceOptions options;
    WendService *service = NULL;
    Exit status = read_options(arguments, &options, origins);
    signals_defer();
    if (status == EXIT_OK && font) {
        status = report(wend_font_load_file(font, &options.font, diagnostics), diagnostics);
    }
    if (status == EXIT_OK) {
        WendEngine *engine = performance ? performance->engine : NULL;
        status = report_with_flags(wend_service_new(engine, &options, &service, diagnostics),
                                   diagnostics);
    }
    if (status == EXIT_OK) {
        status = performance ? serve_song(service, performance) : serve_renders(service);
    }
    wend_service_free(service);
    wend_font_release(options.font);
    free((void *)origins);
    // It is how a service is meant to end, and supervisors look for a status of 0.
    signal_forget(SIGTERM);
    return status;
}

static Exit serve_performance(Performance *performance)
{
    return serve(performance->arguments, performance, performance->diagnostics);
}

Exit serve_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    if (!input_is_given(arguments)) {
        return serve(arguments, NULL, diagnostics);
    }
    Arguments looping = *arguments; // bare steps would be over before a client came
    looping.values[FLAG_LOOP] = arguments->values[FLAG_REPEAT] ? arguments->values[FLAG_LOOP] : "";
    return perform(&looping, 0, diagnostics, serve_performance);
}
