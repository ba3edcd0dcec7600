// Starts and stops the service. In between, one thread carries OSC in and events out. The host
// keeps the time, so nothing that a client does can hold up the music.
#include "errors.h"
#include "http.h"
#include "osc.h"
#include "reloader.h"
#include "thread.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    POLL_MS = 3,
    EVENTS_AT_ONCE = 8192, // so that a host which runs faster than real time cannot keep OSC out
};

struct WendService {
    Service service;
    int http_socket; // -1 once the server has it
    int osc_socket;
    StringBuilder url;
    StringBuilder osc_url;
    Http *http;

    // With an engine.
    LiveSong live_song;
    Osc *osc;
    Reloader *reloader;
    StringBuilder unsent; // events not yet written to the event stream
    pthread_t relay;
    bool relay_started;
    atomic_bool closing;
};

static size_t begin_event(WendService *service)
{
    wend_string_add(&service->unsent, "data: ");
    return service->unsent.length;
}

// Takes the JSON that was added to the stream from `start` on as one event.
static void end_event(WendService *service, size_t start)
{
    StringBuilder *unsent = &service->unsent;
    if (!unsent->failed) {
        wend_osc_subscribers_send(&service->osc->subscribers, unsent->bytes + start,
                                  unsent->length - start);
    }
    wend_string_add(unsent, "\n\n");
}

// A save reaches clients as a `watch` event, whose `error` is null if the song loaded.
static void add_watch_event(WendService *service)
{
    LiveSong *live_song = &service->live_song;
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);
    pthread_mutex_lock(&live_song->lock);
    const StringBuilder *error = &live_song->history.watch_error;
    json_t *event = json_pack("{ss sf sf so}", "type", "watch", "beat", position.beat, "seconds",
                              position.seconds, "error",
                              wend_json_of_text(error->length ? error->bytes : NULL));
    pthread_mutex_unlock(&live_song->lock);
    Reply line = wend_reply_json(HTTP_OK, event);
    if (line.status == HTTP_OK) {
        const size_t start = begin_event(service);
        wend_string_add_bytes(&service->unsent, line.bytes, line.length - 1); // not its newline
        end_event(service, start);
    }
    wend_reply_free(&line);
}

// False if there was none.
static bool add_next_event(WendService *service)
{
    LiveSong *live_song = &service->live_song;
    const WendEvent *event = wend_observer_poll(live_song->observer);
    if (event && event->type != WEND_EVENT_CLOCK) {
        pthread_mutex_lock(&live_song->lock);
        wend_history_add(&live_song->history, event);
        pthread_mutex_unlock(&live_song->lock);
        const size_t start = begin_event(service);
        wend_string_add_event(&service->unsent, event, wend_event_to_json);
        end_event(service, start);
    }
    return event != NULL;
}

// If memory runs out, listeners lose these events, and never get a part of one.
static void pass_on_events(WendService *service)
{
    const double reached = wend_live_song_seconds(&service->live_song);
    int count = 0;
    while (count < EVENTS_AT_ONCE && add_next_event(service)) {
        count++;
    }
    if (count < EVENTS_AT_ONCE) {
        service->live_song.history_until = reached;
    }
    if (wend_reloader_take_save(service->reloader)) {
        add_watch_event(service);
    }
    if (service->unsent.length > 0 && !service->unsent.failed) {
        wend_event_stream_write(service->service.events, service->unsent.bytes,
                                service->unsent.length);
    }
    wend_string_clear(&service->unsent);
}

static void *relay(void *user)
{
    WendService *service = user;
    while (!service->closing) {
        wend_osc_serve(service->osc, POLL_MS);
        pass_on_events(service);
    }
    pass_on_events(service);
    service->live_song.history_until = INFINITY; // no request need wait for more
    return NULL;
}

static WendStatus open_port(const Address *address, int type, int *socket, StringBuilder *url,
                            WendDiagnostics *diagnostics)
{
    const WendStatus status = wend_address_bind(address, type, socket, diagnostics);
    if (status != WEND_OK) {
        return status;
    }
    const Address bound = wend_address_of_socket(*socket);
    wend_string_add(url, "%s://", type == SOCK_STREAM ? "http" : "osc.udp");
    wend_address_format(&bound, url);
    wend_string_add(url, "/");
    return url->failed ? wend_error_report_no_memory(diagnostics) : WEND_OK;
}

static bool start_relay(WendService *service)
{
    LiveSong *live_song = &service->live_song;
    const WendServiceOptions *options = &service->service.settings.options;
    service->service.events = wend_event_stream_new();
    service->osc = wend_osc_new(live_song, service->osc_socket, options);
    service->reloader = options->watch ? wend_reloader_new(live_song, options) : NULL;
    service->relay_started = service->service.events && service->osc &&
                             (service->reloader || !options->watch) &&
                             wend_service_thread_start(&service->relay, relay, service);
    return service->relay_started;
}

// Threads inherit their mask, those of the HTTP server too. The caller's is put back.
static WendStatus start_threads(WendService *service, WendDiagnostics *diagnostics)
{
    Service *shared = &service->service;
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    WendStatus status =
        wend_renderer_start(&shared->renderer, shared->live_song != NULL, diagnostics);
    if (status == WEND_OK && (!shared->live_song || start_relay(service))) {
        service->http = wend_http_start(shared, service->http_socket);
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    if (service->http) {
        service->http_socket = -1;
    } else if (status == WEND_OK) {
        status = wend_error_report(diagnostics, WEND_ERROR_MEMORY,
                                   "cannot start the service: out of memory, threads or files");
    }
    return status;
}

static WendStatus start(WendService *service, WendEngine *engine, const WendServiceOptions *options,
                        WendDiagnostics *diagnostics)
{
    Settings *settings = &service->service.settings;
    WendStatus status = wend_settings_read(settings, options, diagnostics);
    wend_renderer_init(&service->service.renderer, &settings->options);
    if (status == WEND_OK && engine) {
        service->service.live_song = &service->live_song;
        status = wend_live_song_open(&service->live_song, engine, diagnostics);
    }
    if (status == WEND_OK) {
        status = open_port(&settings->http, SOCK_STREAM, &service->http_socket, &service->url,
                           diagnostics);
    }
    if (status == WEND_OK && engine) {
        status = open_port(&settings->osc, SOCK_DGRAM, &service->osc_socket, &service->osc_url,
                           diagnostics);
    }
    return status ? status : start_threads(service, diagnostics);
}

WendStatus wend_service_new(WendEngine *engine, const WendServiceOptions *options,
                            WendService **result, WendDiagnostics *diagnostics)
{
    *result = NULL;
    WendService *service = calloc(1, sizeof *service);
    if (!service) {
        return wend_error_report_no_memory(diagnostics);
    }
    service->http_socket = service->osc_socket = -1;
    const WendStatus status = start(service, engine, options, diagnostics);
    if (status == WEND_OK) {
        *result = service;
    } else {
        wend_service_free(service);
    }
    return status;
}

const char *wend_service_url(const WendService *service)
{
    return service->url.bytes;
}

const char *wend_service_osc_url(const WendService *service)
{
    return service->osc_url.bytes;
}

uint64_t wend_service_dropped_events(const WendService *service)
{
    const WendObserver *observer = service->live_song.observer;
    return observer ? wend_observer_dropped_events(observer) : 0;
}

WendStatus wend_service_font(WendService *service, const char *soundfont, WendFont **font,
                             WendDiagnostics *diagnostics)
{
    return wend_fonts_get(&service->service.renderer.fonts, soundfont, font, diagnostics);
}

static void close_socket(int socket)
{
    if (socket >= 0) {
        close(socket);
    }
}

void wend_service_free(WendService *service)
{
    if (!service) {
        return;
    }
    service->closing = true;
    if (service->relay_started) {
        pthread_join(service->relay, NULL);
        wend_event_stream_close(service->service.events);
    }
    wend_http_stop(service->http);
    wend_reloader_free(service->reloader);
    wend_osc_free(service->osc);
    wend_event_stream_free(service->service.events);
    if (service->service.live_song) {
        wend_live_song_free(&service->live_song);
    }
    wend_renderer_free(&service->service.renderer);
    wend_settings_free(&service->service.settings);
    close_socket(service->http_socket);
    close_socket(service->osc_socket);
    wend_string_free(&service->unsent);
    wend_string_free(&service->url);
    wend_string_free(&service->osc_url);
    free(service);
}
