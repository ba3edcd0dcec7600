// The player's sliders. They belong to the performance, and find tracks and buses by name, so they
// outlast any song.
#ifndef WEND_PERFORM_TRIMS_H
#define WEND_PERFORM_TRIMS_H

#include "command/batch.h"
#include "perform/fader.h"

#include <wend/event.h>

enum {
    MAX_TRIMS = 256,
};

typedef struct Trim {
    WendTrimKind kind;
    char name[MAX_NAME_LENGTH + 1];
    Ramp ramp;            // in microseconds, not ticks
    _Atomic double level; // where that is heading
} Trim;

// A trim is never removed, so any thread may read the `kind`, `name` and `level` of the first
// `count`.
typedef struct Trims {
    Trim items[MAX_TRIMS];
    atomic_int count;
} Trims;

// Starts to move the trim, which is added if it is new. Null if there is no room for it.
const Trim *wend_trims_move(Trims *trims, const TrimTarget *target, Micros now, Micros length);

// Whether a trim applies to a track.
bool wend_trim_covers(const Trim *trim, const WendTrackInfo *track);

// What all the trims do to one track at a time.
typedef struct TrackTrim {
    bool any;
    double level;
    Micros next_end; // of a ramp, after that time; or NEVER
} TrackTrim;

TrackTrim wend_trims_of_track(const Trims *trims, const WendTrackInfo *track, Micros at);

#endif
