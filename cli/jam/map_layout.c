#include "map_layout.h"

#include "../strbuf.h"

#include <math.h>
#include <stdlib.h>

#define BOW 0.5        // between two paths that join the same places
#define ALL_BOWS 1.4   // and across all of them
#define LOOP_SIZE 0.85 // to the control points of a path that returns to its place
#define LOOP_ANGLE 0.6

enum {
    TRIED_TURNS = 32,
    LOOP_HEADINGS = 8,
    WAYS_AVOIDED = 16,
    BOX_SAMPLES = 8,
};

// Places are first positioned by stress minimisation with stochastic gradient descent: each pair is
// pulled towards a distance equal to the number of paths between them, more weakly in each round.
// A component is a set of places that paths connect.

// In a big component, each place is paired only with its neighbours and with a few landmarks.
enum {
    SMALL_COMPONENT = 256,
    NEIGHBOURS = 16,
    LANDMARKS = 16,
    MOST_ROUNDS = 200,
    FEWEST_ROUNDS = 12,
    PULL_BUDGET = 4000000,
};

#define LAST_STRENGTH 0.01

typedef struct Constraint {
    int from;
    int to;
    int hops;
} Constraint;

typedef struct Constraints {
    Constraint *all;
    size_t count;
    int longest;
} Constraints;

// A fixed sequence, so that a song always has the same map.
static uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static Constraints make_constraints(const Graph *graph, const PlaceSearch *component,
                                    PlaceSearch *scratch, uint64_t *random)
{
    const int places = component->count;
    const int stride = places <= SMALL_COMPONENT ? 1 : places / LANDMARKS + 1;
    const size_t each = stride == 1 ? (size_t)places : NEIGHBOURS + LANDMARKS;
    Constraints constraints = {.all = checked(calloc(each * (size_t)places, sizeof(Constraint))),
                               .longest = 1};
    for (int i = 0; i < places; i++) {
        place_search_from(scratch, graph, component->places[i],
                          i % stride == 0 ? places : NEIGHBOURS);
        for (int j = 1; j < scratch->count; j++) {
            const Constraint constraint = {component->places[i], scratch->places[j],
                                           scratch->hops[scratch->places[j]]};
            const size_t slot =
                next_random(random) % ++constraints.count; // shuffles them as they come
            constraints.all[constraints.count - 1] = constraints.all[slot];
            constraints.all[slot] = constraint;
            constraints.longest =
                constraint.hops > constraints.longest ? constraint.hops : constraints.longest;
        }
    }
    return constraints;
}

static void pull(Constraint constraint, double strength, Point *points)
{
    Point *from = &points[constraint.from];
    Point *to = &points[constraint.to];
    const Point apart = {to->x - from->x, to->y - from->y};
    const double distance = sqrt(apart.x * apart.x + apart.y * apart.y) + 1e-9;
    const double weight = strength / constraint.hops / constraint.hops;
    const double share = (weight < 1 ? weight : 1) * (distance - constraint.hops) / distance / 2;
    *from = (Point){from->x + apart.x * share, from->y + apart.y * share};
    *to = (Point){to->x - apart.x * share, to->y - apart.y * share};
}

// Sets `points[place]` for each place of `component`.
static void spread_component(const Graph *graph, const PlaceSearch *component, PlaceSearch *scratch,
                             Point *points)
{
    uint64_t random = 1;
    for (int i = 0; i < component->count; i++) {
        points[component->places[i]].x = (double)next_random(&random) / UINT32_MAX;
        points[component->places[i]].y = (double)next_random(&random) / UINT32_MAX;
    }
    const Constraints constraints = make_constraints(graph, component, scratch, &random);
    const double affordable = PULL_BUDGET / (double)(constraints.count + 1);
    const int rounds = (int)fmax(fmin(affordable, MOST_ROUNDS), FEWEST_ROUNDS);
    double strength = (double)constraints.longest * constraints.longest;
    const double cooling = pow(LAST_STRENGTH / strength, 1.0 / (rounds - 1));
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < constraints.count; i++) {
            pull(constraints.all[i], strength, points);
        }
        strength *= cooling;
    }
    free(constraints.all);
}

Point curve_point(const Curve *curve, double along)
{
    const double left = 1 - along;
    const double weights[] = {left * left * left, 3 * left * left * along, 3 * left * along * along,
                              along * along * along};
    Point point = {0, 0};
    for (int i = 0; i < 4; i++) {
        point.x += weights[i] * curve->controls[i].x;
        point.y += weights[i] * curve->controls[i].y;
    }
    return point;
}

static double heading(Point from, Point to)
{
    return atan2(to.y - from.y, to.x - from.x);
}

static Point step(Point from, double angle, double length)
{
    return (Point){from.x + cos(angle) * length, from.y + sin(angle) * length};
}

static void widen(Point *low, Point *high, Point point)
{
    *low = (Point){fmin(low->x, point.x), fmin(low->y, point.y)};
    *high = (Point){fmax(high->x, point.x), fmax(high->y, point.y)};
}

// Rotates a component so that what pointed along `angle` points right, and gives the box round it.
static void rotate(const PlaceSearch *component, Point *points, double angle, Point *low,
                   Point *high)
{
    const double c = cos(angle);
    const double s = sin(angle);
    *low = (Point){INFINITY, INFINITY};
    *high = (Point){-INFINITY, -INFINITY};
    for (int i = 0; i < component->count; i++) {
        Point *point = &points[component->places[i]];
        *point = (Point){point->x * c + point->y * s, point->y * c - point->x * s};
        widen(low, high, *point);
    }
}

// Terminals are wide, so this rotates the component to the least height at which a path is level.
// It is put right of `left`, with its first place towards the top left. Returns its right edge.
static double orient(const Graph *graph, const PlaceSearch *component, Point *points, double left)
{
    Point low;
    Point high;
    double lowest = INFINITY;
    double since_best = 0;
    for (int i = 0; i < component->count && i < TRIED_TURNS; i++) {
        const int place = component->places[i];
        const double angle = heading(points[place], points[graph_ways(graph, place)->to]);
        rotate(component, points, angle, &low, &high);
        since_best += angle;
        if (high.y - low.y < lowest - 0.01) {
            lowest = high.y - low.y;
            since_best = 0;
        }
    }
    rotate(component, points, -since_best, &low, &high);

    const Point first = points[component->places[0]];
    const bool flip_x = first.x - low.x > high.x - first.x;
    const bool flip_y = first.y - low.y > high.y - first.y;
    for (int i = 0; i < component->count; i++) {
        Point *point = &points[component->places[i]];
        const double y = flip_y ? high.y - point->y : point->y - low.y;
        point->x = left + (flip_x ? high.x - point->x : point->x - low.x);
        point->y = round(y / LAYOUT_ROW) * LAYOUT_ROW;
    }
    return left + high.x - low.x;
}

static void place_components(const Graph *graph, Point *points)
{
    const int count = (int)graph->song->place_count;
    bool *placed = checked(calloc((size_t)count + 1, sizeof *placed));
    PlaceSearch component = place_search_new(graph);
    PlaceSearch scratch = place_search_new(graph);
    double left = 0;
    for (int i = 0; i < count; i++) {
        const int place = (graph->song->start_place + i) % count;
        if (!placed[place]) {
            place_search_from(&component, graph, place, count);
            spread_component(graph, &component, &scratch, points);
            left = orient(graph, &component, points, left) + 1;
            for (int j = 0; j < component.count; j++) {
                placed[component.places[j]] = true;
            }
        }
    }
    place_search_free(&scratch);
    place_search_free(&component);
    free(placed);
}

typedef struct PlacePoint {
    Point point;
    int place;
} PlacePoint;

static int in_reading_order(const void *a, const void *b)
{
    const PlacePoint *first = a;
    const PlacePoint *second = b;
    const double down = first->point.y - second->point.y;
    const double order = down != 0 ? down : first->point.x - second->point.x;
    return order != 0 ? (order > 0) - (order < 0) : first->place - second->place;
}

// Pushes places that crowd a row apart, and then moves the row back by the mean of the pushes.
static void make_room(Point *points, int count)
{
    PlacePoint *sorted = checked(calloc((size_t)count + 1, sizeof *sorted));
    for (int i = 0; i < count; i++) {
        sorted[i] = (PlacePoint){points[i], i};
    }
    qsort(sorted, (size_t)count, sizeof *sorted, in_reading_order);
    for (int first = 0, end = 1; first < count; first = end++) {
        double pushed = 0;
        for (; end < count && sorted[end].point.y == sorted[first].point.y; end++) {
            const double push = fmax(sorted[end - 1].point.x + LAYOUT_GAP - sorted[end].point.x, 0);
            sorted[end].point.x += push;
            pushed += push;
        }
        for (int i = first; i < end; i++) {
            points[sorted[i].place].x = sorted[i].point.x - pushed / (end - first);
        }
    }
    free(sorted);
}

static Curve bow(Point from, Point to, double aside)
{
    const double across = heading(from, to) + M_PI_2;
    const Point third = {(to.x - from.x) / 3, (to.y - from.y) / 3};
    const double reach = aside * 4 / 3; // a curve goes three quarters of the way to its controls
    return (Curve){{from, step((Point){from.x + third.x, from.y + third.y}, across, reach),
                    step((Point){to.x - third.x, to.y - third.y}, across, reach), to}};
}

// The loop points to where the place has most room. `rank` counts its loops before this one.
static Curve loop(const Graph *graph, const MapLayout *layout, int place, int rank)
{
    const Point here = layout->places[place];
    const Way *ways = graph_ways(graph, place);
    double best = 0;
    double most_room = -1;
    for (int i = 0; i < LOOP_HEADINGS; i++) {
        const double angle = 2 * M_PI * i / LOOP_HEADINGS - M_PI_2;
        double room = M_PI;
        for (int j = 0, loops = 0; j < graph_way_count(graph, place) && j < WAYS_AVOIDED; j++) {
            const bool is_loop = ways[j].to == place;
            if (!is_loop || loops++ < rank) {
                const Point other = is_loop ? curve_point(&layout->paths[ways[j].path], 0.5)
                                            : layout->places[ways[j].to];
                room = fmin(room, fabs(remainder(heading(here, other) - angle, 2 * M_PI)));
            }
        }
        if (room > most_room + 0.01) {
            most_room = room;
            best = angle;
        }
    }
    const double size = LOOP_SIZE * (rank < LOOP_HEADINGS / 2 ? 1 : log2(rank) * 0.7);
    return (Curve){
        {here, step(here, best - LOOP_ANGLE, size), step(here, best + LOOP_ANGLE, size), here}};
}

// Counts the paths that join the same two places.
typedef struct ParallelPaths {
    int count;
    int drawn;
} ParallelPaths;

// Draws the paths that lead to no earlier place. `groups` is all zeros before and after.
static void draw_paths_from(const Graph *graph, MapLayout *layout, int place, ParallelPaths *groups)
{
    const Way *ways = graph_ways(graph, place);
    const Way *end = ways + graph_way_count(graph, place);
    for (const Way *way = ways; way < end; way++) {
        groups[way->to].count++;
    }
    for (const Way *way = ways; way < end; way++) {
        const WendPathInfo *path = graph->song->paths[way->path];
        ParallelPaths *group = &groups[way->to];
        const int rank = group->drawn++;
        const double aside = (rank - (group->count - 1) / 2.0) * fmin(BOW, ALL_BOWS / group->count);
        if (way->to == place) {
            layout->paths[way->path] = loop(graph, layout, place, rank);
        } else if (way->to > place) {
            layout->paths[way->path] = bow(layout->places[path->from], layout->places[path->to],
                                           path->from == place ? aside : -aside);
        }
        if (group->drawn == group->count) {
            *group = (ParallelPaths){0};
        }
    }
}

MapLayout map_layout_new(const Graph *graph)
{
    const WendSongInfo *song = graph->song;
    MapLayout layout = {
        .places = checked(calloc(song->place_count + 1, sizeof(Point))),
        .paths = checked(calloc(song->path_count + 1, sizeof(Curve))),
    };
    place_components(graph, layout.places);
    make_room(layout.places, (int)song->place_count);

    ParallelPaths *groups = checked(calloc(song->place_count + 1, sizeof *groups));
    for (int place = 0; place < (int)song->place_count; place++) {
        draw_paths_from(graph, &layout, place, groups);
    }
    free(groups);

    layout.low = layout.high = layout.places[0];
    for (const Curve *curve = layout.paths; curve < layout.paths + song->path_count; curve++) {
        for (int i = 0; i <= BOX_SAMPLES; i++) {
            widen(&layout.low, &layout.high, curve_point(curve, (double)i / BOX_SAMPLES));
        }
    }
    return layout;
}

void map_layout_free(MapLayout *layout)
{
    free(layout->places);
    free(layout->paths);
}
