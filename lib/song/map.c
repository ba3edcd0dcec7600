#include "song/map.h"

// A place that has been reached but not yet searched from.
typedef struct QueuedPlace {
    int64_t distance;
    int32_t place;
} QueuedPlace;

static int32_t component_of(Place *places, int32_t place)
{
    while (places[place].component != place) {
        places[place].component = places[places[place].component].component;
        place = places[place].component;
    }
    return place;
}

static void find_components(Map *map)
{
    Place *places = map->places;
    for (int32_t i = 0; i < map->place_names.count; i++) {
        places[i].component = i;
    }
    for (int32_t i = 0; i < map->path_names.count; i++) {
        const int32_t joined = component_of(places, map->paths[i].ends[0]);
        places[component_of(places, map->paths[i].ends[1])].component = joined;
    }
    for (int32_t i = 0; i < map->place_names.count; i++) {
        places[i].component = component_of(places, i);
    }
}

bool wend_map_connect(Map *map, Arena *arena)
{
    const int32_t end_count = 2 * map->path_names.count;
    int32_t *lists = ARENA_NEW(arena, int32_t, end_count);
    map->places = ARENA_NEW(arena, Place, map->place_names.count);
    if (!lists || !map->places) {
        return false;
    }
    for (int32_t end = 0; end < end_count; end++) {
        map->places[map->paths[end / 2].ends[end % 2]].path_count++;
    }
    for (Place *place = map->places; place < map->places + map->place_names.count; place++) {
        place->paths = lists;
        lists += place->path_count;
        place->path_count = 0;
    }
    for (int32_t end = 0; end < end_count; end++) {
        Place *place = &map->places[map->paths[end / 2].ends[end % 2]];
        place->paths[place->path_count++] = end / 2;
    }
    find_components(map);
    return true;
}

bool wend_route_search_init(RouteSearch *search, const Map *map, Arena *arena)
{
    *search = (RouteSearch){
        .distances = ARENA_NEW(arena, int64_t, map->place_names.count),
        .queue = ARENA_NEW(arena, QueuedPlace, 2 * map->path_names.count + 2),
    };
    return search->distances && search->queue;
}

// The queue is a binary heap, nearest first.
static void reach(RouteSearch *search, int32_t place, int64_t distance)
{
    if (distance >= search->distances[place]) {
        return;
    }
    search->distances[place] = distance;
    size_t at = search->queued_count++;
    for (; at > 0 && search->queue[(at - 1) / 2].distance > distance; at = (at - 1) / 2) {
        search->queue[at] = search->queue[(at - 1) / 2];
    }
    search->queue[at] = (QueuedPlace){distance, place};
}

static QueuedPlace take_nearest(RouteSearch *search)
{
    QueuedPlace *queue = search->queue;
    const QueuedPlace nearest = queue[0];
    const QueuedPlace moved = queue[--search->queued_count];
    size_t at = 0;
    for (size_t child = 1; child < search->queued_count; at = child, child = 2 * child + 1) {
        child +=
            child + 1 < search->queued_count && queue[child + 1].distance < queue[child].distance;
        if (queue[child].distance >= moved.distance) {
            break;
        }
        queue[at] = queue[child];
    }
    queue[at] = moved;
    return nearest;
}

// Dijkstra's search, outward from the waypoint.
void wend_route_search_measure(RouteSearch *search, const Map *map, const Waypoint *waypoint)
{
    for (int32_t place = 0; place < map->place_names.count; place++) {
        search->distances[place] = NEVER;
    }
    if (waypoint->is_path) {
        reach(search, map->paths[waypoint->index].ends[0], waypoint->onward[0]);
        reach(search, map->paths[waypoint->index].ends[1], waypoint->onward[1]);
    } else {
        reach(search, waypoint->index, 0);
    }
    while (search->queued_count > 0) {
        const QueuedPlace queued = take_nearest(search);
        const Place *place = &map->places[queued.place];
        const bool superseded = queued.distance > search->distances[queued.place];
        for (int32_t i = 0; !superseded && i < place->path_count; i++) {
            const Path *path = &map->paths[place->paths[i]];
            reach(search, wend_path_other_end(path, queued.place),
                  queued.distance + path->steps->slot_count);
        }
    }
}

// Works back from the end. A loop is planned as two rounds, so that its end looks to its start.
void wend_route_plan(Route *route, const Map *map, RouteSearch *search)
{
    for (int32_t i = route->count * (route->loops ? 2 : 1) - 2; i >= 0; i--) {
        Waypoint *waypoint = &route->waypoints[i % route->count];
        if (waypoint->is_path) {
            const Path *path = &map->paths[waypoint->index];
            wend_route_search_measure(search, map, &route->waypoints[(i + 1) % route->count]);
            waypoint->onward[0] = search->distances[path->ends[1]];
            waypoint->onward[1] = search->distances[path->ends[0]];
        }
    }
}
