// Decides when the sound is over once the song has ended, and fades out whatever is left then.
#ifndef WEND_AUDIO_RING_OUT_H
#define WEND_AUDIO_RING_OUT_H

#include "audio/block.h"

#include <stdbool.h>

#define RING_OUT_MAX_SECONDS 10.0 // that tails may ring

typedef struct RingOut {
    uint32_t sample_rate;
    bool begun;
    int64_t blocks_left; // once it has begun
    int64_t fade_blocks; // the last of those fade out
    int64_t silent_blocks;
} RingOut;

void wend_ring_out_init(RingOut *ring_out, uint32_t sample_rate);

// The song ends before the next block.
void wend_ring_out_begin(RingOut *ring_out, bool with_tails);

// Watches each block of the mix, from the start of the song until it is over. A gap between
// echoes is not the end.
void wend_ring_out_watch(RingOut *ring_out, const Block *mix, bool echoing);

// The gain that the last block watched must reach by its end.
float wend_ring_out_gain(const RingOut *ring_out);

static inline bool wend_ring_out_is_over(const RingOut *ring_out)
{
    return ring_out->begun && ring_out->blocks_left == 0;
}

#endif
