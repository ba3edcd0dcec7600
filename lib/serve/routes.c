#include "routes.h"

#include "describe.h"
#include "service_limits.h"
#include "web_files.h"

#include <wend/compose.h>

#include <string.h>

#define PAGE_FOLDER "/page/" // the mixer page's own files, which are no part of the API

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (strcmp(strrchr(name, '.'), types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return "application/json";
}

// What the audition panel offers to choose from.
static Reply list_names(void)
{
    json_t *scales = json_array();
    json_t *instruments = json_array();
    json_t *styles = json_array();
    for (size_t i = 0; wend_style_name(i); i++) {
        wend_json_append(&styles, json_string(wend_style_name(i)));
    }
    const WendName *entry = NULL;
    for (size_t i = 0; (entry = wend_scale_name(i)); i++) {
        wend_json_append(&scales, json_string(entry->name));
    }
    for (int32_t i = 1; (entry = wend_instrument_name(i)); i++) {
        wend_json_append(&instruments, json_string(entry->name));
    }
    return wend_reply_json(HTTP_OK, json_pack("{so so so}", "styles", styles, "scales", scales,
                                              "instruments", instruments));
}

static Reply page_file(const char *name)
{
    for (const WebFile *file = wend_web_files; file->name; file++) {
        if (strcmp(name, file->name) == 0) {
            return (Reply){HTTP_OK, type_of(name), file->bytes, .length = file->length};
        }
    }
    return strcmp(name, "names.json") == 0
               ? list_names()
               : wend_reply_error(HTTP_NOT_FOUND, "the page has no such file");
}

static Reply get_page(RouteCall *call)
{
    (void)call;
    return page_file("index.html");
}

static Reply get_openapi(RouteCall *call)
{
    (void)call;
    return page_file("openapi.json");
}

static Reply get_page_file(RouteCall *call)
{
    return page_file(call->path + strlen(PAGE_FOLDER));
}

static Reply get_health(RouteCall *call)
{
    return wend_reply_json(HTTP_OK,
                           json_pack("{ss ss sb}", "status", "ok", "version", wend_version(),
                                     "song", call->service->live_song != NULL));
}

static Reply get_song(RouteCall *call)
{
    LiveSong *live_song = call->service->live_song;
    wend_live_song_settle(live_song);
    pthread_mutex_lock(&live_song->lock);
    json_t *json = wend_describe_song(wend_observer_song(live_song->observer));
    pthread_mutex_unlock(&live_song->lock);
    return wend_reply_json(HTTP_OK, json);
}

static Reply get_state(RouteCall *call)
{
    LiveSong *live_song = call->service->live_song;
    wend_live_song_settle(live_song);
    pthread_mutex_lock(&live_song->lock);
    json_t *json = wend_describe_state(live_song->engine, live_song->observer, &live_song->history);
    pthread_mutex_unlock(&live_song->lock);
    return wend_reply_json(HTTP_OK, json);
}

static Reply get_events(RouteCall *call)
{
    call->listener = wend_event_stream_join(call->service->events);
    if (!call->listener) {
        return wend_reply_error(HTTP_TOO_MANY, "the limit is %d listeners at once", MAX_LISTENERS);
    }
    return (Reply){.status = HTTP_OK, .type = "text/event-stream"};
}

static Reply accept_commands(const WendDiagnostics *diagnostics)
{
    json_t *warnings = json_array();
    const WendDiagnostic *warning = NULL;
    for (size_t i = 0; (warning = wend_diagnostics_get(diagnostics, i)); i++) {
        wend_json_append(&warnings, wend_json_of_text(warning->message));
    }
    return wend_reply_json(HTTP_OK, json_pack("{sb so}", "ok", true, "warnings", warnings));
}

static Reply post_command(RouteCall *call)
{
    const char *lines = call->body.bytes;
    const char first = lines[strspn(lines, " \t\r\n")];
    if (strlen(lines) < call->body.length || first == '\0' || first == '{' || first == '[') {
        return wend_reply_error(HTTP_BAD_REQUEST,
                                "send commands as plain UTF-8 text, one a line, such "
                                "as `tempo 90`");
    }
    WendDiagnostics *diagnostics = wend_diagnostics_new();
    if (!diagnostics) {
        return wend_reply_no_memory();
    }
    const WendStatus status =
        wend_live_song_send(call->service->live_song, lines, call->came_at, diagnostics);
    const Reply reply =
        status ? wend_reply_refusal(status, diagnostics) : accept_commands(diagnostics);
    wend_diagnostics_free(diagnostics);
    return reply;
}

static Reply post_render(RouteCall *call)
{
    return wend_renderer_answer(&call->service->renderer, &call->body, call->socket);
}

const HttpRoute *wend_route_find(const char *path)
{
    static const HttpRoute page_files = {"GET", PAGE_FOLDER, ROUTE_OPEN, get_page_file};
    static const HttpRoute routes[] = {
        {"POST", "/render", ROUTE_HEAVY, post_render},
        {"POST", "/command", ROUTE_NEEDS_SONG | ROUTE_URGENT, post_command},
        {"GET", "/state", ROUTE_NEEDS_SONG, get_state},
        {"GET", "/song", ROUTE_NEEDS_SONG, get_song},
        {"GET", "/events", ROUTE_NEEDS_SONG, get_events},
        {"GET", "/health", ROUTE_OPEN, get_health},
        {"GET", "/openapi.json", ROUTE_OPEN, get_openapi},
        {"GET", "/", ROUTE_OPEN, get_page},
        {0},
    };
    for (const HttpRoute *route = routes; route->path; route++) {
        if (strcmp(path, route->path) == 0) {
            return route;
        }
    }
    return strncmp(path, PAGE_FOLDER, strlen(PAGE_FOLDER)) == 0 ? &page_files : NULL;
}
