// Places, the paths between them, and routes over them.
#ifndef WEND_SONG_MAP_H
#define WEND_SONG_MAP_H

#include "base/diagnostics.h"
#include "base/name_index.h"
#include "theory/pattern.h"

#include <wend/song.h>

typedef struct Path {
    WendPathInfo info;
    int32_t ends[2]; // from, to
    const Pattern *steps;
    Location where;
} Path;

typedef struct Place {
    int32_t *paths; // that touch it, in the order that the song lists them
    int32_t path_count;
    int32_t component; // places with a route between them share this number
} Place;

typedef struct Map {
    NameIndex path_names;
    NameIndex place_names;
    Path *paths;
    Place *places;
    uint64_t fingerprint; // of its names and connections: maps that share it share their routes
} Map;

// A place to reach or a path to cross.
typedef struct Waypoint {
    bool is_path;
    int32_t index;
    // For a path: the slots that the route still needs after entering it at each end.
    int64_t onward[2];
} Waypoint;

typedef struct Route {
    Waypoint *waypoints;
    int32_t count;
    bool loops;
} Route;

// The memory that finding a route needs, so that it can be done without allocating.
typedef struct RouteSearch {
    int64_t *distances; // in slots, for each place
    struct QueuedPlace *queue;
    size_t queued_count;
} RouteSearch;

// Fills in the places, once the paths and names are there. False if there is no memory.
bool wend_map_connect(Map *map, Arena *arena);

bool wend_route_search_init(RouteSearch *search, const Map *map, Arena *arena);

// Sets each place's distance to the waypoint, plus `onward`. It is NEVER if there is no route.
void wend_route_search_measure(RouteSearch *search, const Map *map, const Waypoint *waypoint);

// Sets `onward`, so that each path is crossed in the direction that suits the whole route.
void wend_route_plan(Route *route, const Map *map, RouteSearch *search);

static inline int32_t wend_path_other_end(const Path *path, int32_t place)
{
    return path->ends[path->ends[0] == place];
}

static inline int32_t wend_waypoint_component(const Waypoint *waypoint, const Map *map)
{
    const int32_t index = waypoint->index;
    return map->places[waypoint->is_path ? map->paths[index].ends[0] : index].component;
}

#endif
