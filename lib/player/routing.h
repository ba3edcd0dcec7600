// Which outputs a track goes to. It is asked by name, so it holds for every song that is loaded.
#ifndef WEND_PLAYER_ROUTING_H
#define WEND_PLAYER_ROUTING_H

#include <wend/song.h>

typedef struct OutputRoute {
    const char *alias; // null takes the tracks that no alias does
    size_t output;
} OutputRoute;

typedef struct Routes {
    OutputRoute *list;
    size_t count;
} Routes;

// The NAME of "ALIAS=NAME", or all of a text that has no alias. It passes null on.
const char *wend_route_port(const char *text);

bool wend_routes_lead_to(const Routes *routes, const WendTrackInfo *track, size_t output);

// Whether it goes to any output. The notes of the rest are for the built-in synth.
bool wend_routes_have_track(const Routes *routes, const WendTrackInfo *track);

// Whether a route has this alias, which may be null.
bool wend_routes_have_alias(const Routes *routes, const char *alias);

#endif
