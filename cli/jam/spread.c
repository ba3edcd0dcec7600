// Stress minimisation by stochastic gradient descent: pairs of places are pulled to their proper
// distance one at a time, ever more gently.
#include "spread.h"

#include "../strbuf.h"

#include <math.h>
#include <stdlib.h>

// On a big island, each place is tied only to its neighbourhood and to a few landmarks.
enum {
    SMALL_ISLAND = 256,
    NEIGHBOURS = 16,
    LANDMARKS = 16,
    MOST_ROUNDS = 200,
    FEWEST_ROUNDS = 12,
    PULL_BUDGET = 4000000,
};

#define LAST_STRENGTH 0.01

typedef struct Tie {
    int from;
    int to;
    int hops;
} Tie;

typedef struct Ties {
    Tie *all;
    size_t count;
    int longest;
} Ties;

// A fixed sequence, so that a song always has the same map.
static uint32_t draw(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

static Ties tie_up(const Graph *graph, const Search *island, Search *scratch, uint64_t *random)
{
    const int places = island->count;
    const int stride = places <= SMALL_ISLAND ? 1 : places / LANDMARKS + 1;
    const size_t each = stride == 1 ? (size_t)places : NEIGHBOURS + LANDMARKS;
    Ties ties = {.all = checked(calloc(each * (size_t)places, sizeof(Tie))), .longest = 1};
    for (int i = 0; i < places; i++) {
        search_from(scratch, graph, island->places[i], i % stride == 0 ? places : NEIGHBOURS);
        for (int j = 1; j < scratch->count; j++) {
            const Tie tie = {island->places[i], scratch->places[j],
                             scratch->hops[scratch->places[j]]};
            const size_t slot = draw(random) % ++ties.count; // shuffles them as they come
            ties.all[ties.count - 1] = ties.all[slot];
            ties.all[slot] = tie;
            ties.longest = tie.hops > ties.longest ? tie.hops : ties.longest;
        }
    }
    return ties;
}

static void pull(Tie tie, double strength, Point *points)
{
    Point *from = &points[tie.from];
    Point *to = &points[tie.to];
    const Point apart = {to->x - from->x, to->y - from->y};
    const double distance = sqrt(apart.x * apart.x + apart.y * apart.y) + 1e-9;
    const double weight = strength / tie.hops / tie.hops;
    const double share = (weight < 1 ? weight : 1) * (distance - tie.hops) / distance / 2;
    *from = (Point){from->x + apart.x * share, from->y + apart.y * share};
    *to = (Point){to->x - apart.x * share, to->y - apart.y * share};
}

void spread_island(const Graph *graph, const Search *island, Search *scratch, Point *points)
{
    uint64_t random = 1;
    for (int i = 0; i < island->count; i++) {
        points[island->places[i]].x = (double)draw(&random) / UINT32_MAX;
        points[island->places[i]].y = (double)draw(&random) / UINT32_MAX;
    }
    const Ties ties = tie_up(graph, island, scratch, &random);
    const double affordable = PULL_BUDGET / (double)(ties.count + 1);
    const int rounds = (int)fmax(fmin(affordable, MOST_ROUNDS), FEWEST_ROUNDS);
    double strength = (double)ties.longest * ties.longest;
    const double cooling = pow(LAST_STRENGTH / strength, 1.0 / (rounds - 1));
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < ties.count; i++) {
            pull(ties.all[i], strength, points);
        }
        strength *= cooling;
    }
    free(ties.all);
}
