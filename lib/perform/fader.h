// Loudness over the performance's time: each side of a track has a fader, and so does the song.
#ifndef WEND_PERFORM_FADER_H
#define WEND_PERFORM_FADER_H

#include "base/ticks.h"

// A straight line from one value to another, and flat after.
typedef struct Ramp {
    double from;
    double to;
    Tick start;
    Tick end;
} Ramp;

typedef struct Fader {
    Ramp volume;
    Ramp fade;
    bool equal_power; // `fade` is the power, so that two that cross add up to a steady one
    bool has_volume;
} Fader;

// At full volume, which need not be sent to a synth.
Fader wend_fader(void);

double wend_ramp_at(const Ramp *ramp, Tick tick);

// Starts a new ramp from the value at `now`.
void wend_ramp_move(Ramp *ramp, Tick now, double to, Tick length);

// The gain that its fade gives at one time, and on average between two.
double wend_fader_at(const Fader *fader, Tick tick);
double wend_fader_mean(const Fader *fader, Tick from, Tick until);

// The end of the next straight piece of whatever is changing, or NEVER.
Tick wend_fader_next_corner(const Fader *fader, Tick now);

#endif
