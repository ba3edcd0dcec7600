// Where a map's places and paths lie. The unit is the usual length of a path.
#ifndef CLI_JAM_MAP_LAYOUT_H
#define CLI_JAM_MAP_LAYOUT_H

#include "graph.h"

// Places stand in rows this far apart, and at least this far apart in a row, which leaves room for
// their names.
#define LAYOUT_ROW 0.25
#define LAYOUT_GAP 0.75

typedef struct Point {
    double x;
    double y; // downward
} Point;

// A cubic Bézier curve, from a path's `from` to its `to`.
typedef struct Curve {
    Point controls[4];
} Curve;

typedef struct MapLayout {
    Point *places;
    Curve *paths;
    Point low; // the corners of a box round it all
    Point high;
} MapLayout;

// The same song always gets the same layout.
MapLayout map_layout_new(const Graph *graph);
void map_layout_free(MapLayout *layout);

// `along` is from 0 to 1.
Point curve_point(const Curve *curve, double along);

#endif
