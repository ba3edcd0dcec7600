// The sum of the channel strips, for the mix or one stem: a reverb, a limiter, and the finished
// blocks.
#ifndef WEND_AUDIO_BUS_H
#define WEND_AUDIO_BUS_H

#include "audio/limiter.h"
#include "audio/reverb.h"

#include <stdbool.h>

enum {
    BUS_BLOCKS = 32, // finished ones that it keeps
};

typedef struct Bus {
    // Strips add to these two, which are cleared for each block.
    Block sum;
    float send[BLOCK_FRAMES];
    Reverb *reverb;
    Limiter limiter;
    Block finished[BUS_BLOCKS];
} Bus;

// For a bus that is all zeros. False if there is no memory.
bool wend_bus_init(Bus *bus, uint32_t sample_rate);
void wend_bus_free(Bus *bus);

// Takes `sum` as block number `index`, which finishes the one LIMITER_DELAY before it.
void wend_bus_push(Bus *bus, int64_t index);

// Copies `count` finished frames, starting at `first`, as interleaved stereo.
void wend_bus_read(const Bus *bus, int64_t first, uint32_t count, float *samples);

#endif
