// Positions for connected places, such that the distance between two is about the number of paths
// between them.
#ifndef JAM_SPREAD_H
#define JAM_SPREAD_H

#include "graph.h"

typedef struct Point {
    double x;
    double y; // downward
} Point;

// Sets `points[place]` for each place of `component`, which is a whole search. `scratch` is
// another.
void spread_component(const Graph *graph, const PlaceSearch *component, PlaceSearch *scratch,
                      Point *points);

#endif
