// The distinct pitches of a clip, numbered from 0. On a chart each has a key of its own.
#ifndef WEND_SONG_CHART_LANES_H
#define WEND_SONG_CHART_LANES_H

#include "theory/pattern.h"

#include <wend/song.h>

typedef struct Lanes {
    int32_t count;
    Strike pitches[WEND_MAX_LANES];
} Lanes;

// Adds a pattern's pitches: in order of height if `sorted`, or else as they come.
// False if there are too many.
bool wend_lanes_add(Lanes *lanes, const Pattern *pattern, bool sorted);

// The lane of a pitch, or `count` if it has none.
int32_t wend_lanes_find(const Lanes *lanes, const Strike *strike);

#endif
