// The composer's draws. Each hashes the tune's seed, what is drawn, and for which phrase, bar or
// note, so the order in which they are made does not matter.
#ifndef WEND_COMPOSE_DRAW_H
#define WEND_COMPOSE_DRAW_H

#include "base/random.h"

#include <stdbool.h>

// The numbers are part of every seed's notes, so new ones go at the end.
typedef enum TuneDraw {
    DRAW_TUNE,
    DRAW_FORM,
    DRAW_CLOSE,
    DRAW_PROGRESSION,
    DRAW_CADENCE,
    DRAW_RHYME,
    DRAW_SCHEME,
    DRAW_DEVELOPMENT,
    DRAW_RHYTHM,
    DRAW_PICKUP,
    DRAW_FIGURE,
    DRAW_ECHO,
    DRAW_COMPASS,
    DRAW_CONTOUR,
    DRAW_ORDER,
    DRAW_TASTE,
    DRAW_PITCH,
    DRAW_ORNAMENT,
    DRAW_BASS,
    DRAW_COMP,
    DRAW_PLACE,
    DRAW_PATH,
} TuneDraw;

static inline uint64_t wend_draw(uint64_t seed, TuneDraw what, int64_t which)
{
    return wend_hash(wend_hash(seed, (uint64_t)what), (uint64_t)which);
}

// One of low..high, evenly.
static inline int32_t wend_draw_between(uint64_t hash, int32_t low, int32_t high)
{
    return low + (int32_t)wend_random_below(hash, (uint32_t)(high - low + 1));
}

static inline bool wend_draw_percent(uint64_t hash, int32_t percent)
{
    return wend_draw_between(hash, 0, 99) < percent;
}

#endif
