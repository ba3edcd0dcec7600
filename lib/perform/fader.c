#include "perform/fader.h"

#include "base/macros.h"
#include "perform/clock.h"

enum {
    CURVE_PIECES = 32, // at least, in an equal-power fade
};

Fader wend_fader(void)
{
    return (Fader){.volume.to = 1, .fade.to = 1};
}

double wend_ramp_at(const Ramp *ramp, Tick tick)
{
    if (tick >= ramp->end) {
        return ramp->to;
    }
    const double done = (double)(tick - ramp->start) / (double)(ramp->end - ramp->start);
    return ramp->from + (ramp->to - ramp->from) * done;
}

static double ramp_mean(const Ramp *ramp, Tick from, Tick until)
{
    if (from >= ramp->end) {
        return ramp->to;
    }
    const Tick corner = MIN(ramp->end, until);
    const double slope = (wend_ramp_at(ramp, from) + wend_ramp_at(ramp, corner)) / 2;
    return (slope * (double)(corner - from) + ramp->to * (double)(until - corner)) /
           (double)(until - from);
}

void wend_ramp_move(Ramp *ramp, Tick now, double to, Tick length)
{
    *ramp = (Ramp){wend_ramp_at(ramp, now), to, now, now + length};
}

double wend_fader_at(const Fader *fader, Tick tick)
{
    const double fade = wend_ramp_at(&fader->fade, tick);
    return fader->equal_power ? sqrt(fade) : fade;
}

double wend_fader_mean(const Fader *fader, Tick from, Tick until)
{
    const double fade = ramp_mean(&fader->fade, from, MAX(until, from + 1));
    return fader->equal_power ? sqrt(fade) : fade;
}

static Tick next_corner(const Ramp *ramp, Tick now, Tick piece)
{
    return ramp->end > now ? MIN(ramp->end, now + piece) : NEVER;
}

Tick wend_fader_next_corner(const Fader *fader, Tick now)
{
    const Tick curve_piece = (fader->fade.end - fader->fade.start) / CURVE_PIECES;
    const Tick piece =
        fader->equal_power ? CLAMP(curve_piece, RAMP_STEP / 16, RAMP_STEP) : RAMP_STEP;
    const Tick volume = next_corner(&fader->volume, now, RAMP_STEP);
    const Tick fade = next_corner(&fader->fade, now, piece);
    return MIN(volume, fade);
}
