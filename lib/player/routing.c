#include "player/routing.h"

#include <string.h>

const char *wend_route_port(const char *text)
{
    const char *equals = text ? strchr(text, '=') : NULL;
    return equals ? equals + 1 : text;
}

static bool is_same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool wend_routes_have_alias(const Routes *routes, const char *alias)
{
    for (size_t i = 0; i < routes->count; i++) {
        if (is_same(routes->list[i].alias, alias)) {
            return true;
        }
    }
    return false;
}

bool wend_routes_lead_to(const Routes *routes, const WendTrackInfo *track, size_t output)
{
    const char *alias = wend_routes_have_alias(routes, track->port) ? track->port : NULL;
    for (size_t i = 0; i < routes->count; i++) {
        if (routes->list[i].output == output && is_same(routes->list[i].alias, alias)) {
            return true;
        }
    }
    return false;
}

bool wend_routes_have_track(const Routes *routes, const WendTrackInfo *track)
{
    return wend_routes_have_alias(routes, track->port) || wend_routes_have_alias(routes, NULL);
}
