// Decides when the sound is over once the song has ended, and fades out whatever is left then.
#ifndef WEND_AUDIO_RING_OUT_H
#define WEND_AUDIO_RING_OUT_H

#include "audio/block.h"

#include <stdbool.h>

#define ENDING_MAX_SECONDS 10.0 // that tails may ring

typedef struct Ending {
    uint32_t sample_rate;
    bool begun;
    int64_t blocks_left; // once it has begun
    int64_t fade_blocks; // the last of those fade out
    int64_t silent_blocks;
} Ending;

void wend_ending_init(Ending *ending, uint32_t sample_rate);

// The song ends before the next block.
void wend_ending_begin(Ending *ending, bool ring_out);

// Watches each block of the mix, from the start of the song until it is over.
void wend_ending_watch(Ending *ending, const Block *mix);

// The gain that the last block watched must reach by its end.
float wend_ending_gain(const Ending *ending);

static inline bool wend_ending_is_over(const Ending *ending)
{
    return ending->begun && ending->blocks_left == 0;
}

#endif
