// Stress minimisation by stochastic gradient descent: pairs of places are pulled to their proper
// distance one at a time, ever more gently.
#include "spread.h"

#include "../strbuf.h"

#include <math.h>
#include <stdlib.h>

// On a big island, each place is tied only to its neighbourhood and to a few landmarks.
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

void spread_component(const Graph *graph, const PlaceSearch *component, PlaceSearch *scratch,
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
