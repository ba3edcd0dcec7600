// What each HTTP path does.
#ifndef CLI_SERVE_ROUTES_H
#define CLI_SERVE_ROUTES_H

#include "service.h"

typedef struct Call {
    Service *service;
    const char *path;
    StrBuf body;
    double came_at;
    Listener *listener; // set by a route whose reply goes on as a stream
} Call;

typedef enum RouteTrait {
    ROUTE_OPEN = 1 << 0, // it tells nothing of the song and does no work, so it needs no token
    ROUTE_NEEDS_SONG = 1 << 1,
    ROUTE_HEAVY = 1 << 2, // its replies may be large
} RouteTrait;

typedef struct Route {
    const char *method;
    const char *path;
    unsigned traits;
    Reply (*answer)(Call *call);
} Route;

// Null if there is none.
const Route *route_find(const char *path);

#endif
