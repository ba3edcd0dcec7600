// A gain that follows straight lines a block at a time, and never moves fast enough to click.
#ifndef WEND_AUDIO_SMOOTH_GAIN_H
#define WEND_AUDIO_SMOOTH_GAIN_H

#include "audio/block.h"
#include "base/macros.h"

#include <stdbool.h>

#define FASTEST_FADE_SECONDS 0.008

typedef struct SmoothGain {
    double wanted; // on its way to `target`
    double target;
    int64_t blocks_left; // until `wanted` gets there
    float max_step;      // in a block
    float from;          // at the start of the present block,
    float to;            // and at its end
} SmoothGain;

static inline SmoothGain wend_smooth_gain(float gain, uint32_t sample_rate)
{
    const float max_step = (float)(BLOCK_FRAMES / (FASTEST_FADE_SECONDS * sample_rate));
    return (SmoothGain){gain, gain, 0, max_step, gain, gain};
}

// Starts a line to `target`. Unless something is `sounding`, a line of no length is a jump, so that
// a note which starts now has the gain from the outset.
static inline void wend_smooth_gain_move(SmoothGain *gain, double target, int64_t blocks,
                                         bool sounding)
{
    gain->target = target;
    gain->blocks_left = blocks;
    if (blocks == 0) {
        gain->wanted = target;
        gain->to = sounding ? gain->to : (float)target;
    }
}

// Moves on to the next block.
static inline void wend_smooth_gain_step(SmoothGain *gain)
{
    if (gain->blocks_left > 0) {
        gain->wanted += (gain->target - gain->wanted) / (double)gain->blocks_left--;
    }
    gain->from = gain->to;
    gain->to = CLAMP((float)gain->wanted, gain->to - gain->max_step, gain->to + gain->max_step);
}

static inline bool wend_smooth_gain_is_closed(const SmoothGain *gain)
{
    return gain->from == 0 && gain->to == 0;
}

#endif
