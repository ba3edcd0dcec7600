#include "audio/mix_output.h"

#include "base/macros.h"

#include <string.h>

void wend_mix_output_push(MixOutput *output, int64_t index)
{
    wend_limiter_process(&output->limiter, &output->sum);
    if (index >= LIMITER_DELAY) {
        output->finished[(index - LIMITER_DELAY) % OUTPUT_BLOCKS] = output->sum;
    }
    memset(&output->sum, 0, sizeof output->sum);
}

void wend_mix_output_read(const MixOutput *output, int64_t first, uint32_t count, float *samples)
{
    while (count > 0) {
        const Block *block = &output->finished[first / BLOCK_FRAMES % OUTPUT_BLOCKS];
        const uint32_t from = (uint32_t)(first % BLOCK_FRAMES);
        const uint32_t to = MIN(from + count, BLOCK_FRAMES);
        for (uint32_t i = from; i < to; i++) {
            *samples++ = block->left[i];
            *samples++ = block->right[i];
        }
        first += to - from;
        count -= to - from;
    }
}
