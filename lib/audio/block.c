#include "audio/block.h"

#include "base/macros.h"

float wend_channel_peak(const float samples[BLOCK_FRAMES])
{
    // Several running maxima, because a compiler may not reorder a single one into vectors.
    enum {
        LANES = 4
    };
    float peaks[LANES] = {0};
    for (int i = 0; i < BLOCK_FRAMES; i += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            const float magnitude = fabsf(samples[i + lane]);
            peaks[lane] = MAX(magnitude, peaks[lane]);
        }
    }
    return MAX(MAX(peaks[0], peaks[1]), MAX(peaks[2], peaks[3])); // fmaxf() would be a call
}

float wend_block_peak(const Block *block)
{
    return fmaxf(wend_channel_peak(block->left), wend_channel_peak(block->right));
}

void wend_block_add(Block *restrict sum, const Block *restrict block)
{
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        sum->left[i] += block->left[i];
        sum->right[i] += block->right[i];
    }
}

void wend_block_ramp(Block *block, float from, float to)
{
    if (from == 1 && to == 1) {
        return;
    }
    const float step = (to - from) / BLOCK_FRAMES;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float gain = from + step * (float)(i + 1);
        block->left[i] *= gain;
        block->right[i] *= gain;
    }
}
