// One of a mixer's outputs, which is the mix or a stem: a limiter, and the finished blocks.
#ifndef WEND_AUDIO_MIX_OUTPUT_H
#define WEND_AUDIO_MIX_OUTPUT_H

#include "audio/limiter.h"

enum {
    OUTPUT_BLOCKS = 32, // finished ones that it keeps
};

typedef struct MixOutput {
    Block sum; // submixes add to it, and it is cleared for each block
    Limiter limiter;
    Block finished[OUTPUT_BLOCKS];
} MixOutput;

// Takes `sum` as block number `index`, which finishes the one LIMITER_DELAY before it.
void wend_mix_output_push(MixOutput *output, int64_t index);

// Copies `count` finished frames, starting at `first`, as interleaved stereo.
void wend_mix_output_read(const MixOutput *output, int64_t first, uint32_t count, float *samples);

#endif
