#include "perform/walker.h"

#include <string.h>

bool wend_walker_init(Walker *walker, const Map *map, int32_t start, Arena *arena)
{
    *walker = (Walker){
        .map = map,
        .place = start,
        .path = NOT_FOUND,
        .passes = ARENA_NEW(arena, int64_t, map->path_names.count),
    };
    return walker->passes && wend_route_search_init(&walker->search, map, arena);
}

void wend_walker_inherit(Walker *walker, const Walker *old)
{
    const Walker own = *walker;
    *walker = *old;
    walker->map = own.map;
    walker->search = own.search;
    walker->searched = false;
    walker->passes =
        memcpy(own.passes, old->passes, (size_t)own.map->path_names.count * sizeof *own.passes);
}

static const Path *present_path(const Walker *walker)
{
    return &walker->map->paths[walker->path];
}

// Stands at one end of a path, facing along it.
static void enter(Walker *walker, int32_t path, bool backward)
{
    walker->path = path;
    walker->backward = backward;
    walker->offset = backward ? present_path(walker)->steps->slot_count : 0;
    walker->place = present_path(walker)->ends[backward];
}

static const Waypoint *present_waypoint(Walker *walker)
{
    const Waypoint *waypoint = &walker->route->waypoints[walker->waypoint];
    if (!walker->searched) {
        wend_route_search_measure(&walker->search, walker->map, waypoint);
        walker->searched = true;
    }
    return waypoint;
}

static void pass_waypoint(Walker *walker)
{
    walker->searched = false;
    walker->along_waypoint = false;
    walker->waypoint = (walker->waypoint + 1) % walker->route->count;
    if (walker->waypoint == 0 && !walker->route->loops) {
        walker->goal = GOAL_NONE;
    }
}

// Between two slots: faces the end that leads on sooner, and keeps going if neither does.
static void choose_heading(Walker *walker)
{
    const Waypoint *waypoint = present_waypoint(walker);
    const Path *path = present_path(walker);
    walker->along_waypoint = waypoint->is_path && waypoint->index == walker->path;
    const int64_t *distances = walker->search.distances;
    const int64_t back = walker->offset + distances[path->ends[0]];
    const int64_t on = path->steps->slot_count - walker->offset + distances[path->ends[1]];
    if (!walker->along_waypoint && back != on) {
        walker->backward = back < on;
    }
}

// At a place that is not the waypoint: enters the first path that is on a shortest way.
static void choose_path(Walker *walker, const Waypoint *waypoint)
{
    const Map *map = walker->map;
    const int32_t here = walker->place;
    const int64_t *distances = walker->search.distances;
    for (int end = 0; waypoint->is_path && end < 2; end++) {
        if (map->paths[waypoint->index].ends[end] == here &&
            waypoint->onward[end] == distances[here]) {
            enter(walker, waypoint->index, end == 1);
            walker->along_waypoint = true;
            return;
        }
    }
    for (int32_t i = 0; i < map->places[here].path_count; i++) {
        const Path *path = &map->paths[map->places[here].paths[i]];
        if (path->steps->slot_count + distances[wend_path_other_end(path, here)] ==
            distances[here]) {
            enter(walker, map->places[here].paths[i], path->ends[0] != here);
            return;
        }
    }
}

// At a place: passes the waypoints that are this place, and sets out for the next.
static void follow_route(Walker *walker)
{
    for (int32_t passed = 0; walker->goal == GOAL_ROUTE; passed++) {
        const Waypoint *waypoint = &walker->route->waypoints[walker->waypoint];
        if (waypoint->is_path || waypoint->index != walker->place) {
            choose_path(walker, present_waypoint(walker));
            return;
        }
        pass_waypoint(walker);
        if (passed == walker->route->count) {
            walker->goal = GOAL_NONE; // a loop of one place
        }
    }
}

bool wend_walker_can_follow(const Walker *walker, const Route *route)
{
    const int32_t near = walker->place == NOT_FOUND ? present_path(walker)->ends[0] : walker->place;
    return walker->map->places[near].component ==
           wend_waypoint_component(route->waypoints, walker->map);
}

bool wend_walker_go(Walker *walker, const Route *route)
{
    if (!wend_walker_can_follow(walker, route)) {
        return false;
    }
    walker->goal = GOAL_ROUTE;
    walker->route = route;
    walker->waypoint = 0;
    walker->searched = false;
    walker->along_waypoint = false;
    if (walker->place == NOT_FOUND) {
        choose_heading(walker);
    }
    return true;
}

static void head_for_offset(Walker *walker, uint32_t offset)
{
    walker->goal = offset == walker->offset ? GOAL_NONE : GOAL_POINT;
    walker->goal_offset = offset;
    if (walker->goal == GOAL_POINT) {
        walker->backward = offset < walker->offset;
    }
}

void wend_walker_turn(Walker *walker)
{
    walker->goal = GOAL_NONE;
    if (walker->path != NOT_FOUND) {
        walker->backward = !walker->backward;
        head_for_offset(walker, walker->backward ? 0 : present_path(walker)->steps->slot_count);
    }
}

void wend_walker_head_for(Walker *walker, int32_t path, double fraction)
{
    const int32_t *ends = walker->map->paths[path].ends;
    const bool at_from = walker->place == ends[0];
    const bool at_to = walker->place == ends[1];
    if (walker->path != path) {
        enter(walker, path, at_from == at_to ? fraction > 0.5 : at_to);
    }
    head_for_offset(walker, (uint32_t)lround(fraction * present_path(walker)->steps->slot_count));
}

Waypoint wend_walker_goal(const Walker *walker)
{
    if (walker->goal == GOAL_POINT) {
        const Path *path = present_path(walker);
        const bool at_end = walker->goal_offset % path->steps->slot_count == 0;
        return at_end ? (Waypoint){.index = path->ends[walker->goal_offset > 0]}
                      : (Waypoint){.is_path = true, .index = walker->path};
    }
    const Waypoint *next =
        walker->goal == GOAL_ROUTE ? &walker->route->waypoints[walker->waypoint] : NULL;
    const bool reached = !next || (!next->is_path && next->index == walker->place);
    return reached ? (Waypoint){.index = NOT_FOUND} : *next;
}

bool wend_walker_move(Walker *walker, Crossing *crossing)
{
    if (walker->place != NOT_FOUND) {
        follow_route(walker);
    }
    if (walker->goal == GOAL_NONE) {
        return false;
    }
    const Path *path = present_path(walker);
    const uint32_t length = path->steps->slot_count;
    const uint32_t slot = walker->backward ? length - walker->offset-- : walker->offset++;
    const bool arrived = slot == length - 1;
    walker->place = arrived ? path->ends[!walker->backward] : NOT_FOUND;
    *crossing = (Crossing){walker->path, walker->backward, slot, walker->passes[walker->path],
                           walker->place};
    walker->passes[walker->path] += arrived;

    if (walker->goal == GOAL_POINT && walker->offset == walker->goal_offset) {
        walker->goal = GOAL_NONE;
    } else if (walker->goal == GOAL_ROUTE && arrived && walker->along_waypoint) {
        pass_waypoint(walker);
    }
    return true;
}
