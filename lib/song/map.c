#include "song/map.h"

// A place that has been reached but not yet searched from.
typedef struct QueuedPlace {
    int64_t distance;
    int32_t place;
} QueuedPlace;

static int32_t component_of(Place *places, int32_t place)
{
    while (places[place].island != place) {
        places[place].island = places[places[place].island].island;
        place = places[place].island;
    }
    return place;
}

static void find_components(Map *map)
{
    Place *places = map->places;
    for (int32_t i = 0; i < map->place_names.count; i++) {
        places[i].island = i;
    }
    for (int32_t i = 0; i < map->path_names.count; i++) {
        const int32_t joined = component_of(places, map->paths[i].ends[0]);
        places[component_of(places, map->paths[i].ends[1])].island = joined;
    }
    for (int32_t i = 0; i < map->place_names.count; i++) {
        places[i].island = component_of(places, i);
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

bool wend_survey_init(Survey *survey, const Map *map, Arena *arena)
{
    *survey = (Survey){
        .distances = ARENA_NEW(arena, int64_t, map->place_names.count),
        .queue = ARENA_NEW(arena, QueuedPlace, 2 * map->path_names.count + 2),
    };
    return survey->distances && survey->queue;
}

// The queue is a binary heap, nearest first.
static void reach(Survey *survey, int32_t place, int64_t distance)
{
    if (distance >= survey->distances[place]) {
        return;
    }
    survey->distances[place] = distance;
    size_t at = survey->queued_count++;
    for (; at > 0 && survey->queue[(at - 1) / 2].distance > distance; at = (at - 1) / 2) {
        survey->queue[at] = survey->queue[(at - 1) / 2];
    }
    survey->queue[at] = (QueuedPlace){distance, place};
}

static QueuedPlace take_nearest(Survey *survey)
{
    QueuedPlace *queue = survey->queue;
    const QueuedPlace nearest = queue[0];
    const QueuedPlace moved = queue[--survey->queued_count];
    size_t at = 0;
    for (size_t child = 1; child < survey->queued_count; at = child, child = 2 * child + 1) {
        child +=
            child + 1 < survey->queued_count && queue[child + 1].distance < queue[child].distance;
        if (queue[child].distance >= moved.distance) {
            break;
        }
        queue[at] = queue[child];
    }
    queue[at] = moved;
    return nearest;
}

// Dijkstra's search, outward from the waypoint.
void wend_survey_measure(Survey *survey, const Map *map, const Waypoint *waypoint)
{
    for (int32_t place = 0; place < map->place_names.count; place++) {
        survey->distances[place] = NEVER;
    }
    if (waypoint->is_path) {
        reach(survey, map->paths[waypoint->index].ends[0], waypoint->onward[0]);
        reach(survey, map->paths[waypoint->index].ends[1], waypoint->onward[1]);
    } else {
        reach(survey, waypoint->index, 0);
    }
    while (survey->queued_count > 0) {
        const QueuedPlace queued = take_nearest(survey);
        const Place *place = &map->places[queued.place];
        const bool superseded = queued.distance > survey->distances[queued.place];
        for (int32_t i = 0; !superseded && i < place->path_count; i++) {
            const Path *path = &map->paths[place->paths[i]];
            reach(survey, wend_path_other_end(path, queued.place),
                  queued.distance + path->steps->slot_count);
        }
    }
}

// Works back from the end. A loop is planned as two rounds, so that its end looks to its start.
void wend_route_plan(Route *route, const Map *map, Survey *survey)
{
    for (int32_t i = route->count * (route->loops ? 2 : 1) - 2; i >= 0; i--) {
        Waypoint *waypoint = &route->waypoints[i % route->count];
        if (waypoint->is_path) {
            const Path *path = &map->paths[waypoint->index];
            wend_survey_measure(survey, map, &route->waypoints[(i + 1) % route->count]);
            waypoint->onward[0] = survey->distances[path->ends[1]];
            waypoint->onward[1] = survey->distances[path->ends[0]];
        }
    }
}
