#include "http.h"

#include "guard.h"
#include "service_limits.h"

#include <wend/player.h>

#include <microhttpd.h>

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DRAIN_SECONDS 3.0  // for requests to finish at a stop
#define CANCEL_SECONDS 0.5 // and then for cancelled renders to answer
#define LINGER_SECONDS 2.0

enum {
    SPARE_CONNECTIONS = 32,    // past the limit, for commands and refusals
    CLOSING_CONNECTIONS = 128, // past those, for the ones that have been cut but not yet freed
    STACK_BYTES = 2 << 20,
    STREAM_BYTES = 32 << 10,
};

struct Http {
    Service *service;
    struct MHD_Daemon *daemon;
    atomic_int request_count;
    atomic_size_t unsent_bytes;
    atomic_bool stopping;

    // Used only on the thread that accepts connections.
    int connection_count; // within the limit
    struct MHD_Connection *spares[SPARE_CONNECTIONS];
    int oldest_spare;
};

typedef struct HttpRequest {
    Http *http;
    struct MHD_Connection *connection;
    const HttpRoute *route;
    const char *origin; // one that may read the reply, or null
    RouteCall call;
    size_t received;
    bool cut_short; // answered before its body was read
    Reply reply;
} HttpRequest;

static const char *header(const HttpRequest *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static Reply refuse_size(void)
{
    return wend_reply_error(HTTP_TOO_LARGE, "the limit for a body is %d MB", MAX_BODY_BYTES >> 20);
}

static Reply check_route(const HttpRequest *request, const char *method, const Caller *caller)
{
    const Service *service = request->http->service;
    const HttpRoute *route = request->route;
    if (!route) {
        return wend_reply_error(HTTP_NOT_FOUND, "no such route; /openapi.json lists them");
    }
    if (strcmp(method, "OPTIONS") == 0) {
        return (Reply){.status = HTTP_NO_CONTENT};
    }
    if (strcmp(strcmp(method, "HEAD") == 0 ? "GET" : method, route->method) != 0) {
        return wend_reply_error(HTTP_WRONG_METHOD, "%s takes %s", route->path, route->method);
    }
    const Reply refusal =
        route->traits & ROUTE_OPEN ? NO_REPLY : wend_guard_token(&service->settings, caller);
    if (!refusal.status && (route->traits & ROUTE_NEEDS_SONG) && !service->live_song) {
        return wend_reply_error(HTTP_NOT_FOUND, "%s needs a song: start with `wend serve SONG`",
                                route->path);
    }
    return refusal;
}

// All that can be decided from the headers.
static Reply admit(HttpRequest *request, const char *method)
{
    const Http *http = request->http;
    const Caller caller = {
        .host = header(request, "Host"),
        .origin = header(request, "Origin"),
        .authorization = header(request, "Authorization"),
        .token = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "token"),
        .socket = request->call.socket,
    };
    Reply reply = wend_guard_site(&http->service->settings, &caller);
    if (reply.status) {
        return reply;
    }
    request->origin = caller.origin;
    if (http->stopping) {
        return wend_reply_error(HTTP_BUSY, "the service is stopping");
    }
    const void *surplus =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
            ->socket_context;
    if (surplus && !(request->route && request->route->traits & ROUTE_URGENT)) {
        return wend_reply_error(HTTP_TOO_MANY, "the limit is %d connections at once",
                                MAX_CONNECTIONS);
    }
    reply = check_route(request, method, &caller);
    const char *length = header(request, "Content-Length");
    if (!reply.status && length && strtoull(length, NULL, 10) > MAX_BODY_BYTES) {
        return refuse_size();
    }
    return reply;
}

static ssize_t read_stream(void *listener, uint64_t place, char *buffer, size_t size)
{
    (void)place;
    const size_t length = wend_event_stream_read(listener, buffer, size);
    return length ? (ssize_t)length : MHD_CONTENT_READER_END_OF_STREAM;
}

static struct MHD_Response *make_response(const HttpRequest *request)
{
    if (!request->call.listener) {
        return MHD_create_response_from_buffer(request->reply.length, (void *)request->reply.bytes,
                                               MHD_RESPMEM_PERSISTENT);
    }
    // The system would otherwise keep megabytes for a listener that has stopped reading.
    const int bytes = STREAM_BYTES;
    setsockopt(request->call.socket, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
    MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)MAX_STALL_SECONDS);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BYTES, read_stream,
                                             request->call.listener, NULL);
}

static void add_headers(const HttpRequest *request, struct MHD_Response *response)
{
    const Reply *reply = &request->reply;
    const HttpStatus status = reply->status;
    const bool asked = status == HTTP_NO_CONTENT;
    const bool is_page = reply->type && strncmp(reply->type, "text/html", 9) == 0;
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, reply->seed);
    const char *const headers[][2] = {
        {"Content-Type", reply->type},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy",
         is_page ? "default-src 'self'; base-uri 'none'; frame-ancestors 'none'" : NULL},
        {"X-Accel-Buffering", request->call.listener ? "no" : NULL}, // for nginx
        {"Wend-Seed", reply->has_seed ? seed : NULL},
        {"Wend-Warnings", reply->warnings},
        {"Retry-After", status == HTTP_BUSY || status == HTTP_TOO_MANY ? "1" : NULL},
        {"WWW-Authenticate", status == HTTP_UNAUTHORIZED ? "Bearer" : NULL},
        {"Allow", asked || status == HTTP_WRONG_METHOD ? request->route->method : NULL},
        {"Access-Control-Allow-Origin", request->origin},
        {"Access-Control-Expose-Headers",
         request->origin ? "Wend-Seed, Wend-Warnings, Retry-After" : NULL},
        {"Access-Control-Allow-Methods", asked ? request->route->method : NULL},
        {"Access-Control-Allow-Headers", asked ? "Authorization, Content-Type" : NULL},
        {"Access-Control-Max-Age", asked ? "600" : NULL},
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        if (headers[i][1]) {
            MHD_add_response_header(response, headers[i][0], headers[i][1]);
        }
    }
}

// The request keeps the reply's bytes until it ends.
static enum MHD_Result respond(HttpRequest *request, Reply reply)
{
    request->reply = reply;
    request->http->unsent_bytes += reply.length;
    struct MHD_Response *response = make_response(request);
    if (!response) {
        return MHD_NO;
    }
    add_headers(request, response);
    const enum MHD_Result result = MHD_queue_response(request->connection, reply.status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result begin(HttpRequest *request, const char *method)
{
    request->http->request_count++;
    request->route = wend_route_find(request->call.path);
    wend_string_add_bytes(&request->call.body, "", 0);
    const Reply reply = admit(request, method);
    if (!reply.status) {
        return MHD_YES;
    }
    request->cut_short = header(request, "Content-Length") || header(request, "Transfer-Encoding");
    return respond(request, reply);
}

// A body of no stated length can be refused only at its end, so one that has none is cut off.
static enum MHD_Result receive(HttpRequest *request, const char *bytes, size_t *count)
{
    request->received += *count;
    if (request->received <= MAX_BODY_BYTES) {
        wend_string_add_bytes(&request->call.body, bytes, *count);
    }
    *count = 0;
    return request->received <= 64 * (size_t)MAX_BODY_BYTES ? MHD_YES : MHD_NO;
}

static Reply answer(HttpRequest *request)
{
    if (request->received > MAX_BODY_BYTES) {
        return refuse_size();
    }
    if (request->call.body.failed) {
        return wend_reply_no_memory();
    }
    if ((request->route->traits & ROUTE_HEAVY) && request->http->unsent_bytes > MAX_UNSENT_BYTES) {
        return wend_reply_error(HTTP_BUSY,
                                "too many renders have yet to be read; try again shortly");
    }
    // A file that was saved on Windows may start with a byte order mark.
    if (strncmp(request->call.body.bytes, "\xEF\xBB\xBF", 3) == 0) {
        wend_string_drop_front(&request->call.body, 3);
    }
    return request->route->answer(&request->call);
}

// Called once with the headers, then with each piece of the body, and then with none.
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes,
                                  size_t *count, void **state)
{
    (void)version;
    Http *http = user;
    HttpRequest *request = *state;
    if (!request) {
        *state = request = malloc(sizeof *request);
        if (!request) {
            return MHD_NO;
        }
        *request = (HttpRequest){
            http, connection,
            .call = {http->service, path, .came_at = wend_now(), .socket = socket_of(connection)}};
        return begin(request, method);
    }
    return *count ? receive(request, bytes, count) : respond(request, answer(request));
}

// Closing on a client that is still sending resets the connection before it reads the refusal.
static void linger(const HttpRequest *request)
{
    const double deadline = wend_now() + LINGER_SECONDS;
    struct pollfd input = {.fd = request->call.socket, .events = POLLIN};
    char unwanted[STREAM_BYTES];
    while (wend_now() < deadline && poll(&input, 1, (int)(LINGER_SECONDS * 1000)) > 0 &&
           recv(input.fd, unwanted, sizeof unwanted, 0) > 0) {
    }
}

static void on_request_end(void *user, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode code)
{
    (void)connection;
    Http *http = user;
    HttpRequest *request = *state;
    if (!request) {
        return;
    }
    http->request_count--;
    http->unsent_bytes -= request->reply.length;
    if (request->cut_short && code == MHD_REQUEST_TERMINATED_COMPLETED_OK) {
        linger(request);
    }
    if (request->call.listener) {
        wend_event_stream_leave(request->call.listener);
    }
    wend_reply_free(&request->reply);
    wend_string_free(&request->call.body);
    free(request);
    *state = NULL;
}

// A connection past the limit takes the place of the oldest such one, so that no number of idle
// connections can keep a command out. Its context points to that place.
static void on_connection(void *user, struct MHD_Connection *connection, void **context,
                          enum MHD_ConnectionNotificationCode code)
{
    Http *http = user;
    struct MHD_Connection **spare = *context;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        http->connection_count -= !spare;
        if (spare && *spare == connection) {
            *spare = NULL;
        }
    } else if (http->connection_count < MAX_CONNECTIONS) {
        http->connection_count++;
    } else {
        *context = spare = &http->spares[http->oldest_spare];
        http->oldest_spare = (http->oldest_spare + 1) % SPARE_CONNECTIONS;
        if (*spare) {
            shutdown(socket_of(*spare), SHUT_RDWR);
        }
        *spare = connection;
    }
}

Http *wend_http_start(Service *service, int socket)
{
    Http *http = calloc(1, sizeof *http);
    if (!http) {
        return NULL;
    }
    http->service = service;
    // clang-format off
    http->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
        0, NULL, NULL, on_request, http,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(MAX_CONNECTIONS + SPARE_CONNECTIONS + CLOSING_CONNECTIONS),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, http,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
        MHD_OPTION_END);
    // clang-format on
    if (!http->daemon) {
        free(http);
        return NULL;
    }
    return http;
}

static void await_requests(const Http *http, double seconds)
{
    const double deadline = wend_now() + seconds;
    while (http->request_count > 0 && wend_now() < deadline) {
        poll(NULL, 0, 1);
    }
}

void wend_http_stop(Http *http)
{
    if (!http) {
        return;
    }
    http->stopping = true;
    await_requests(http, DRAIN_SECONDS);
    http->service->renderer.cancelled = true;
    await_requests(http, CANCEL_SECONDS);
    MHD_stop_daemon(http->daemon);
    free(http);
}
