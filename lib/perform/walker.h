// Where the walker is, and which slot it crosses next. It knows nothing of time.
#ifndef WEND_PERFORM_WALKER_H
#define WEND_PERFORM_WALKER_H

#include "song/map.h"

typedef enum Goal {
    GOAL_NONE,
    GOAL_POINT, // `goal_offset` on the present path
    GOAL_ROUTE,
} Goal;

typedef struct Walker {
    const Map *map;
    int32_t place;   // NOT_FOUND between two slots
    int32_t path;    // the one that it is on or last left; NOT_FOUND at the start
    uint32_t offset; // slots from that path's `from`
    bool backward;

    Goal goal;
    uint32_t goal_offset;
    const Route *route;
    int32_t waypoint;
    bool searched;       // `search` has the distances to that waypoint
    bool along_waypoint; // the present path is that waypoint
    RouteSearch search;
    int64_t *passes; // for each path, how often the walker has come to an end of it
} Walker;

typedef struct Crossing {
    int32_t path;
    bool mirrored;
    uint32_t slot; // of that side of the path's steps
    int64_t pass;
    int32_t arrival; // a place, or NOT_FOUND
} Crossing;

// False if there is no memory.
bool wend_walker_init(Walker *walker, const Map *map, int32_t start, Arena *arena);

// Copies the position and goal of a walker on a map of the same shape.
void wend_walker_inherit(Walker *walker, const Walker *old);

bool wend_walker_can_follow(const Walker *walker, const Route *route);

// False, with nothing changed, if no path leads there. Otherwise the walker keeps the pointer.
bool wend_walker_go(Walker *walker, const Route *route);

void wend_walker_turn(Walker *walker);
void wend_walker_head_for(Walker *walker, int32_t path, double fraction);

// The place or path that it is heading for. The index is NOT_FOUND if it has nowhere to go.
Waypoint wend_walker_goal(const Walker *walker);

// Crosses one slot. False if there is nowhere to go.
bool wend_walker_move(Walker *walker, Crossing *crossing);

#endif
