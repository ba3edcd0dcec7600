// Starts and stops the service. In between, this thread carries OSC in and events out. The player
// keeps the time on threads of its own, so nothing that a client does can hold up the music.
#include "commands.h"
#include "http.h"
#include "input.h"
#include "osc.h"
#include "recording.h"
#include "signals.h"
#include "watch.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STOP_SECONDS 1.0 // that a `stop` may take

enum {
    POLL_MS = 3,
    IDLE_MS = 50,
};

typedef struct Server {
    Service service;
    int http_socket; // -1 once the server has it
    int osc_socket;
    Http *http;

    // With a song.
    Performance performance;
    WendPlayer *player;
    LiveSong live_song;
    Osc osc;
    Watch watch;
    Recording recording;
    StrBuf unsent; // events not yet written to the event stream
} Server;

static void print_address(const char *label, const char *scheme, int socket)
{
    const Address address = address_of_socket(socket);
    StrBuf text = {0};
    strbuf_add(&text, "%-6s%s://", label, scheme);
    address_format(&address, &text);
    strbuf_add(&text, "/\n");
    strbuf_print(&text);
    strbuf_free(&text);
}

static Exit start_listening(Server *server)
{
    const int http_socket = server->http_socket;
    server->http = http_start(&server->service, http_socket);
    if (!server->http) {
        return fail(EXIT_FAILED, "cannot start the HTTP server");
    }
    server->http_socket = -1;
    print_address("HTTP", "http", http_socket);
    if (server->osc_socket >= 0) {
        print_address("OSC", "osc.udp", server->osc_socket);
    }
    fflush(stdout);
    return EXIT_OK;
}

static Exit start_clock(Server *server)
{
    Performance *performance = &server->performance;
    WendDiagnostics *diagnostics = performance->diagnostics;
    const bool uses_ports = performance_uses_ports(performance);
    if (performance->arguments->values[FLAG_NO_AUDIO] && !uses_ports) {
        return report(performance_open_player(performance, &server->player), diagnostics);
    }
    Fonts *fonts = &server->service.renderer.fonts;
    WendStatus status = WEND_OK;
    if (!uses_ports || fonts->flag) {
        status = fonts_get(fonts, performance->info->soundfont, &performance->font, diagnostics);
    }
    status = status ? status : performance_open_player(performance, &server->player);
    const Exit result = report(status, diagnostics);
    if (status == WEND_OK) {
        say("playing on %s", wend_player_output(server->player));
        performance_report_wait(performance, server->player);
    } else if (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED) {
        say("with --no-audio, and no MIDI port, it serves the song and its events without sound");
    }
    return result;
}

// Takes the JSON that was added to the stream from `start` on, with its newline, as one event.
static void end_event(Server *server, size_t start)
{
    osc_subscribers_send(&server->osc.subscribers, server->unsent.bytes + start,
                         server->unsent.length - start);
    strbuf_add_bytes(&server->unsent, "\n", 1);
}

static size_t begin_event(Server *server)
{
    strbuf_add(&server->unsent, "data: ");
    return server->unsent.length;
}

static void pass_on_events(Server *server)
{
    const double reached = live_song_seconds(&server->live_song);
    for (const WendEvent *event; (event = wend_engine_poll(server->performance.engine));) {
        recording_add(&server->recording, event);
        report_warning(event);
        watch_follow(&server->watch, event);
        live_song_add_event(&server->live_song, event);
        if (event->type != WEND_EVENT_CLOCK) {
            const size_t start = begin_event(server);
            strbuf_add_event(&server->unsent, event, wend_event_to_json);
            end_event(server, start);
        }
    }
    server->live_song.history_until = reached;
    if (server->unsent.length > 0) {
        event_stream_write(server->service.events, server->unsent.bytes, server->unsent.length);
        server->unsent.length = 0;
    }
}

// A save reaches clients as a `watch` event, whose `error` is null if the song loaded.
static void report_reload(Server *server, WendStatus status)
{
    const WendDiagnostics *diagnostics = server->performance.diagnostics;
    StrBuf message = {0};
    const char *error = NULL;
    if (status != WEND_OK) {
        const WendDiagnostic *first = strbuf_add_error(&message, status, diagnostics);
        error = first ? first->text : message.bytes;
    }
    live_song_set_watch_error(&server->live_song, error);

    WendPosition position = {.size = sizeof position};
    wend_engine_position(server->performance.engine, &position);
    pass_on_events(server);
    json_t *event = json_pack("{ss sf sf so}", "type", "watch", "beat", position.beat, "seconds",
                              position.seconds, "error", json_of_text(error));
    Reply line = reply_json(HTTP_OK, event);
    const size_t start = begin_event(server);
    strbuf_add_bytes(&server->unsent, line.bytes, line.length);
    end_event(server, start);
    reply_free(&line);
    strbuf_free(&message);
    watch_report(&server->watch, &server->performance, status);
}

// Stopping by command gives every listener an off for each note, and the `end` event.
static void stop_song(Server *server)
{
    const double deadline = wend_now() + STOP_SECONDS;
    if (wend_engine_send(server->performance.engine, "stop", NULL) == WEND_OK) {
        while (!wend_player_finished(server->player) && wend_now() < deadline) {
            poll(NULL, 0, POLL_MS);
        }
    }
}

static Exit play_to_end(Server *server)
{
    const Performance *performance = &server->performance;
    WendStatus status = WEND_OK;
    while (status == WEND_OK && !wend_player_finished(server->player) && !signal_caught()) {
        osc_serve(&server->osc, POLL_MS);
        WendStatus reloaded = WEND_OK;
        if (watch_reload(&server->watch, performance, &reloaded)) {
            report_reload(server, reloaded);
        }
        pass_on_events(server);
        status = wend_player_update(server->player, performance->diagnostics);
        report(status, performance->diagnostics);
    }
    if (status == WEND_OK) {
        stop_song(server);
    }
    return status == WEND_OK ? EXIT_OK : EXIT_FAILED;
}

static Exit serve_song(Server *server)
{
    Performance *performance = &server->performance;
    live_song_init(&server->live_song, performance->engine);
    osc_init(&server->osc, &server->live_song, server->osc_socket);
    server->service.live_song = &server->live_song;
    server->service.events = event_stream_new();
    performance_report_seed(performance);

    Exit status = watch_open(&server->watch, performance);
    status = status ? status : recording_open(&server->recording, performance->arguments);
    status = status ? status : start_clock(server);
    if (status == EXIT_OK) {
        recording_begin(&server->recording, performance);
        status = start_listening(server);
    }
    status = status ? status : play_to_end(server);
    performance_abandon();
    wend_player_free(server->player);
    pass_on_events(server);
    server->live_song.history_until = INFINITY; // no request need wait for more
    performance_report_dropped_events(performance);

    event_stream_close(server->service.events);
    http_stop(server->http);
    event_stream_free(server->service.events);
    osc_free(&server->osc);
    live_song_free(&server->live_song);
    watch_free(&server->watch);
    strbuf_free(&server->unsent);
    const Exit recorded = recording_close(&server->recording);
    return status ? status : recorded;
}

static Exit serve_renders(Server *server)
{
    const Exit status = start_listening(server);
    while (status == EXIT_OK && !signal_caught()) {
        poll(NULL, 0, IDLE_MS);
    }
    http_stop(server->http);
    return status;
}

// `performance` is null with no song. The ports are taken first, so that no sound is made in vain.
static Exit serve(const Arguments *arguments, const Performance *performance,
                  WendDiagnostics *diagnostics)
{
    Server server = {.http_socket = -1, .osc_socket = -1};
    Settings *settings = &server.service.settings;
    Exit status = settings_read(settings, arguments);
    if (status != EXIT_OK) {
        return status;
    }
    signals_defer();
    status = renderer_open(&server.service.renderer, settings, diagnostics);
    status = status ? status : address_bind(&settings->http, SOCK_STREAM, &server.http_socket);
    if (performance) {
        server.performance = *performance; // a copy, since the font that it gets is only lent
        status = status ? status : address_bind(&settings->osc, SOCK_DGRAM, &server.osc_socket);
    }
    if (status == EXIT_OK) {
        status = performance ? serve_song(&server) : serve_renders(&server);
    }
    renderer_free(&server.service.renderer);
    if (server.http_socket >= 0) {
        close(server.http_socket);
    }
    if (server.osc_socket >= 0) {
        close(server.osc_socket);
    }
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
