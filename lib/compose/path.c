#include "compose/path.h"

#include "base/macros.h"
#include "compose/draw.h"

#include <stdlib.h>
#include <string.h>

// A path knows no scale, so its steps are those of one with seven notes.
enum {
    LOWEST = -3,
    HIGHEST = 9,
    FIGURE_STEPS = 4, // from one note of the skeleton to the next
    WIDEST_MOVE = 4,
};

static bool is_stable(int32_t step)
{
    const int32_t degree = (step + 7) % 7;
    return degree == 0 || degree == 2 || degree == 4;
}

static uint64_t hash_name(uint64_t seed, TuneDraw what, const char *name)
{
    return wend_hash_text(wend_draw(seed, what, 0), name, strlen(name));
}

static int32_t place_note(uint64_t seed, const char *place)
{
    static const int32_t notes[] = {0, 0, 2, 4, 4, 7};
    return notes[wend_random_below(hash_name(seed, DRAW_PLACE, place), COUNT_OF(notes))];
}

// The same either way: steps are cheap, and only stable notes leap or are leapt to.
static int32_t move_cost(int32_t from, int32_t to)
{
    const int32_t size = abs(to - from);
    if (size <= 1) {
        return size ? 0 : 200;
    }
    return 3 * size + (size > WIDEST_MOVE ? 200 : 0) +
           (is_stable(from) && is_stable(to) ? 0 : 12 * size);
}

// The cheapest way to fill the steps after `at` and before `end`, whose own steps are set.
static int32_t fill(uint64_t hash, int32_t *steps, int32_t at, int32_t end)
{
    if (at + 1 == end) {
        const bool returns = at > 0 && steps[at - 1] == steps[end];
        return move_cost(steps[at], steps[end]) + (returns ? 12 : 0);
    }
    int32_t best[FIGURE_STEPS] = {0};
    int32_t least = INT32_MAX;
    const size_t size = (size_t)(end - at - 1) * sizeof(*steps);
    for (int32_t step = MAX(steps[at] - WIDEST_MOVE, LOWEST);
         step <= MIN(steps[at] + WIDEST_MOVE, HIGHEST); step++) {
        steps[at + 1] = step;
        int32_t cost = fill(hash, steps, at + 1, end) + move_cost(steps[at], step);
        cost += at > 0 && steps[at - 1] == step ? 12 : 0;
        cost += wend_draw_between(wend_hash(wend_hash(hash, (uint64_t)at), (uint64_t)step), 0, 14);
        if (cost < least) {
            least = cost;
            memcpy(best, &steps[at + 1], size);
        }
    }
    memcpy(&steps[at + 1], best, size);
    return least;
}

// A stable note other than `from`, within a sixth of it and of `to`.
static int32_t waypoint(uint64_t hash, int32_t from, int32_t to)
{
    int32_t choices[HIGHEST - LOWEST + 1] = {0};
    uint32_t count = 0;
    for (int32_t step = LOWEST; step <= HIGHEST; step++) {
        if (is_stable(step) && step != from && abs(step - from) <= 5 && abs(step - to) <= 5) {
            choices[count++] = step;
        }
    }
    return choices[wend_random_below(hash, count)];
}

void wend_compose_path(uint64_t seed, const char *name, const char *from, const char *to,
                       int32_t length, int32_t *steps)
{
    if (length < 1) {
        return;
    }
    const uint64_t hash = hash_name(seed, DRAW_PATH, name);
    const int32_t last = length - 1;
    steps[0] = place_note(seed, from);
    steps[last] = place_note(seed, to);
    for (int32_t at = 0; at < last; at += FIGURE_STEPS) {
        const int32_t end = MIN(at + FIGURE_STEPS, last);
        if (end < last) {
            steps[end] = waypoint(wend_draw(hash, DRAW_CONTOUR, at), steps[at], steps[last]);
        }
        if (end + 1 == last) { // the last note is next, so this one lies beside it
            steps[end] = steps[last] + (steps[at] < steps[last] ? -1 : 1);
        }
        fill(hash, steps, at, end);
    }
}
