// A look-ahead limiter. Sound that stays under the ceiling passes through it unchanged.
#ifndef WEND_AUDIO_LIMITER_H
#define WEND_AUDIO_LIMITER_H

#include "audio/block.h"

#define LIMITER_CEILING 0.89F // -1 dBFS, which leaves room for resampling and lossy encoding

enum {
    LIMITER_DELAY = 2, // blocks
};

typedef struct Limiter {
    Block waiting[LIMITER_DELAY]; // oldest first
    float allowed[LIMITER_DELAY]; // the highest gain that keeps each under the ceiling
    float ceiling;
    float gain;
    float recovery; // the share of the way back up that the gain covers in a block
    int64_t hold_blocks;
    int64_t held; // blocks since the gain was last needed as low as it is
} Limiter;

void wend_limiter_init(Limiter *limiter, uint32_t sample_rate);

// Takes a block, and replaces it with the one from LIMITER_DELAY calls ago, limited.
void wend_limiter_process(Limiter *limiter, Block *block);

#endif
