// The unit that the synth, the reverb and the limiter work in. Because it never varies, the
// samples do not depend on how many frames the host asks for at a time.
#ifndef WEND_AUDIO_BLOCK_H
#define WEND_AUDIO_BLOCK_H

#include <math.h>
#include <stdint.h>

enum {
    BLOCK_FRAMES = 64, // FluidSynth's own: it starts and ends notes only between blocks
};

typedef struct Block {
    float left[BLOCK_FRAMES];
    float right[BLOCK_FRAMES];
} Block;

// The number of blocks nearest to `seconds`.
static inline int64_t wend_blocks_in(double seconds, uint32_t sample_rate)
{
    return llround(seconds * sample_rate / BLOCK_FRAMES);
}

// The largest magnitude in one channel, and in both.
float wend_channel_peak(const float samples[BLOCK_FRAMES]);
float wend_block_peak(const Block *block);

void wend_block_add(Block *restrict sum, const Block *restrict block);

// Scales by a gain that moves in a straight line from `from` and reaches `to` on the last frame.
void wend_block_ramp(Block *block, float from, float to);

#endif
