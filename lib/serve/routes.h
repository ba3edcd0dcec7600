// What each HTTP path does.
#ifndef WEND_SERVE_ROUTES_H
#define WEND_SERVE_ROUTES_H

#include "event_stream.h"
#include "live_song.h"
#include "renderer.h"

// What the routes work with.
typedef struct Service {
    Settings settings;
    Renderer renderer;
    LiveSong *live_song; // these two are null with no song
    EventStream *events;
} Service;

typedef struct RouteCall {
    Service *service;
    const char *path;
    StringBuilder body;
    double came_at;
    int socket;
    Listener *listener; // set by a route whose reply goes on as a stream
} RouteCall;

typedef enum RouteTrait {
    ROUTE_OPEN = 1 << 0, // it reveals nothing of the song and does no work, so it needs no token
    ROUTE_NEEDS_SONG = 1 << 1,
    ROUTE_HEAVY = 1 << 2, // its replies may be large
    ROUTE_URGENT =
        1 << 3, // it is served past the limit of connections, so that `stop` always works
} RouteTrait;

typedef struct HttpRoute {
    const char *method;
    const char *path;
    unsigned traits;
    Reply (*answer)(RouteCall *call);
} HttpRoute;

// Null if there is none.
const HttpRoute *wend_route_find(const char *path);

#endif
