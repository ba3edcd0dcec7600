// A time at which a cue is to play.
#ifndef WEND_PERFORM_CUE_START_H
#define WEND_PERFORM_CUE_START_H

#include "perform/grid.h"

typedef struct CueStart {
    int32_t cue; // among the song's tracks, or NOT_FOUND
    WendReason reason;
    Tick origin; // the straight time of its first slot or bar line
    Tick begins; // when it is first heard, which for audio is its pickup; or NEVER
} CueStart;

#define NO_CUE_START ((CueStart){.cue = NOT_FOUND, .begins = NEVER})

static inline CueStart wend_cue_start(const WendSong *song, const Grid *grid, int32_t cue,
                                      WendReason reason, Tick origin)
{
    const Tick pickup = song->tracks[cue].longest_pickup;
    return (CueStart){cue, reason, origin, wend_grid_swing(grid, origin) - pickup};
}

#endif
