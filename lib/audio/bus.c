#include "audio/bus.h"

#include "base/macros.h"

#include <string.h>

bool wend_bus_init(Bus *bus, uint32_t sample_rate)
{
    wend_limiter_init(&bus->limiter, sample_rate);
    bus->reverb = wend_reverb_new(sample_rate);
    return bus->reverb != NULL;
}

void wend_bus_free(Bus *bus)
{
    wend_reverb_free(bus->reverb);
}

void wend_bus_push(Bus *bus, int64_t index)
{
    wend_limiter_process(&bus->limiter, &bus->sum);
    if (index >= LIMITER_DELAY) {
        bus->finished[(index - LIMITER_DELAY) % BUS_BLOCKS] = bus->sum;
    }
    memset(&bus->sum, 0, sizeof bus->sum);
    memset(bus->send, 0, sizeof bus->send);
}

void wend_bus_read(const Bus *bus, int64_t first, uint32_t count, float *samples)
{
    while (count > 0) {
        const Block *block = &bus->finished[first / BLOCK_FRAMES % BUS_BLOCKS];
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
