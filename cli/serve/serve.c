// Starts and stops the service. In between, this thread carries OSC in and events out. The player
// keeps the time on threads of its own, so nothing that a client does can hold up the music.
#include "serve.h"

#include "http.h"
#include "osc.h"
#include "recording.h"
#include "signals.h"
#include "ticker.h"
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

typedef struct Live {
    Service service;
    int http_socket; // -1 once the server has it
    int osc_socket;
    Http *http;

    // With a song. Its clock is the player, or else the ticker.
    Performance performance;
    WendPlayer *player;
    Ticker *ticker;
    LiveSong stage;
    Osc osc;
    Watch watch;
    Recording recording;
    StrBuf stream; // events on their way to the feed
} Live;

static void print_address(const char *label, const char *scheme, int socket)
{
    const Address address = address_of_socket(socket);
    StrBuf text = {0};
    strbuf_add(&text, "%-6s%s://", label, scheme);
    address_spell(&address, &text);
    strbuf_add(&text, "/\n");
    strbuf_print(&text);
    strbuf_free(&text);
}

static Exit open_doors(Live *live)
{
    const int http_socket = live->http_socket;
    live->http = http_start(&live->service, http_socket);
    if (!live->http) {
        return fail(EXIT_FAILED, "cannot start the HTTP server");
    }
    live->http_socket = -1;
    print_address("HTTP", "http", http_socket);
    if (live->osc_socket >= 0) {
        print_address("OSC", "osc.udp", live->osc_socket);
    }
    fflush(stdout);
    return EXIT_OK;
}

static Exit start_clock(Live *live)
{
    Performance *performance = &live->performance;
    WendDiagnostics *diagnostics = performance->diagnostics;
    const bool uses_ports = performance_uses_ports(performance);
    if (performance->arguments->values[FLAG_NO_AUDIO] && !uses_ports) {
        live->ticker = ticker_new(performance->engine);
        return live->ticker ? EXIT_OK : fail(EXIT_FAILED, "cannot start a thread for the clock");
    }
    Fonts *fonts = &live->service.renderer.fonts;
    WendStatus status = WEND_OK;
    if (!uses_ports || fonts->flag) {
        status = fonts_get(fonts, performance->info->soundfont, &performance->font, diagnostics);
    }
    status = status ? status : performance_open_player(performance, &live->player);
    const Exit result = report(status, diagnostics);
    if (status == WEND_OK) {
        say("playing on %s", wend_player_output(live->player));
        if (performance->arguments->values[FLAG_CLOCK_IN]) {
            say("waiting for MIDI Start");
        }
    } else if (status == WEND_ERROR_DEVICE || status == WEND_ERROR_UNSUPPORTED) {
        say("with --no-audio, and no MIDI port, it serves the song and its events without sound");
    }
    return result;
}

// Takes the JSON that was added to the stream from `start` on, with its newline, as one event.
static void end_event(Live *live, size_t start)
{
    osc_subscribers_tell(&live->osc.audience, live->stream.bytes + start,
                         live->stream.length - start);
    strbuf_add_bytes(&live->stream, "\n", 1);
}

static size_t begin_event(Live *live)
{
    strbuf_add(&live->stream, "data: ");
    return live->stream.length;
}

static void pass_on_events(Live *live)
{
    const double reached = live_song_seconds(&live->stage);
    for (const WendEvent *event; (event = wend_engine_poll(live->performance.engine));) {
        recording_add(&live->recording, event);
        report_warning(event);
        watch_follow(&live->watch, event);
        live_song_note(&live->stage, event);
        if (event->type != WEND_EVENT_CLOCK) {
            const size_t start = begin_event(live);
            strbuf_add_event(&live->stream, event, wend_event_to_json);
            end_event(live, start);
        }
    }
    live->stage.noted_until = reached;
    if (live->stream.length > 0) {
        event_stream_write(live->service.feed, live->stream.bytes, live->stream.length);
        live->stream.length = 0;
    }
}

// Clients hear of a save as a `watch` event, whose `error` is null if the song loaded.
static void tell_of_save(Live *live, WendStatus status)
{
    const WendDiagnostics *diagnostics = live->performance.diagnostics;
    StrBuf message = {0};
    const char *error = NULL;
    if (status != WEND_OK) {
        const WendDiagnostic *first = strbuf_add_error(&message, status, diagnostics);
        error = first ? first->text : message.bytes;
    }
    live_song_note_watch(&live->stage, error);

    WendPosition position = {.size = sizeof position};
    wend_engine_position(live->performance.engine, &position);
    pass_on_events(live);
    json_t *event = json_pack("{ss sf sf so}", "type", "watch", "beat", position.beat, "seconds",
                              position.seconds, "error", json_of_text(error));
    Reply line = reply_json(HTTP_OK, event);
    const size_t start = begin_event(live);
    strbuf_add_bytes(&live->stream, line.bytes, line.length);
    end_event(live, start);
    reply_free(&line);
    strbuf_free(&message);
    watch_report(&live->watch, &live->performance, status);
}

static bool has_finished(const Live *live)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live->performance.engine, &position);
    return live->player ? wend_player_finished(live->player) : position.finished;
}

// Stopping by command gives every listener an off for each note, and the `end` event.
static void stop_song(Live *live)
{
    const double deadline = wend_now() + STOP_SECONDS;
    if (wend_engine_send(live->performance.engine, "stop", NULL) == WEND_OK) {
        while (!has_finished(live) && wend_now() < deadline) {
            poll(NULL, 0, POLL_MS);
        }
    }
}

static Exit play_to_end(Live *live)
{
    const Performance *performance = &live->performance;
    WendStatus status = WEND_OK;
    while (status == WEND_OK && !has_finished(live) && !signal_caught()) {
        osc_serve(&live->osc, POLL_MS);
        WendStatus reloaded = WEND_OK;
        if (watch_reload(&live->watch, performance, &reloaded)) {
            tell_of_save(live, reloaded);
        }
        pass_on_events(live);
        if (live->player) {
            status = wend_player_update(live->player, performance->diagnostics);
            report(status, performance->diagnostics);
        }
    }
    if (status == WEND_OK) {
        stop_song(live);
    }
    return status == WEND_OK ? EXIT_OK : EXIT_FAILED;
}

static Exit serve_song(Live *live)
{
    Performance *performance = &live->performance;
    live_song_init(&live->stage, performance->engine);
    osc_init(&live->osc, &live->stage, live->osc_socket);
    live->service.stage = &live->stage;
    live->service.feed = event_stream_new();
    performance_tell_seed(performance);

    Exit status = watch_open(&live->watch, performance);
    status = status ? status : recording_open(&live->recording, performance->arguments);
    status = status ? status : start_clock(live);
    if (status == EXIT_OK) {
        recording_begin(&live->recording, performance);
        status = open_doors(live);
    }
    status = status ? status : play_to_end(live);
    performance_abandon();
    wend_player_free(live->player);
    ticker_free(live->ticker);
    pass_on_events(live);
    live->stage.noted_until = INFINITY; // no request need wait for more
    performance_tell_of_dropped_events(performance);

    event_stream_close(live->service.feed);
    http_stop(live->http);
    event_stream_free(live->service.feed);
    osc_free(&live->osc);
    live_song_free(&live->stage);
    watch_free(&live->watch);
    strbuf_free(&live->stream);
    const Exit recorded = recording_close(&live->recording);
    return status ? status : recorded;
}

static Exit serve_renders(Live *live)
{
    const Exit status = open_doors(live);
    while (status == EXIT_OK && !signal_caught()) {
        poll(NULL, 0, IDLE_MS);
    }
    http_stop(live->http);
    return status;
}

// `performance` is null with no song. The ports are taken first, so that no sound is made in vain.
static Exit serve(const Arguments *arguments, const Performance *performance,
                  WendDiagnostics *diagnostics)
{
    Live live = {.http_socket = -1, .osc_socket = -1};
    Settings *settings = &live.service.settings;
    Exit status = settings_read(settings, arguments);
    if (status != EXIT_OK) {
        return status;
    }
    signals_defer();
    status = renderer_open(&live.service.renderer, settings, diagnostics);
    status = status ? status : address_bind(&settings->http, SOCK_STREAM, &live.http_socket);
    if (performance) {
        live.performance = *performance; // a copy, since the font that it gets is only lent
        status = status ? status : address_bind(&settings->osc, SOCK_DGRAM, &live.osc_socket);
    }
    if (status == EXIT_OK) {
        status = performance ? serve_song(&live) : serve_renders(&live);
    }
    renderer_free(&live.service.renderer);
    if (live.http_socket >= 0) {
        close(live.http_socket);
    }
    if (live.osc_socket >= 0) {
        close(live.osc_socket);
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
    if (arguments->operand_count == 0 && !arguments->values[FLAG_CHOOSE]) {
        return serve(arguments, NULL, diagnostics);
    }
    Arguments looping = *arguments; // bare steps would be over before a client came
    looping.values[FLAG_LOOP] = arguments->values[FLAG_REPEAT] ? arguments->values[FLAG_LOOP] : "";
    return perform(&looping, 0, diagnostics, serve_performance);
}
