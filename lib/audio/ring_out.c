#include "audio/ring_out.h"

#define SILENCE 3e-5F // the smallest step of a 16-bit sample
#define SILENT_SECONDS 0.05
#define LAST_FADE_SECONDS 1.0
#define STOP_FADE_SECONDS 0.008

void wend_ring_out_init(RingOut *ring_out, uint32_t sample_rate)
{
    *ring_out = (RingOut){.sample_rate = sample_rate};
}

static void stop_if_silent(RingOut *ring_out)
{
    if (ring_out->silent_blocks > wend_blocks_in(SILENT_SECONDS, ring_out->sample_rate)) {
        ring_out->blocks_left = 0;
    }
}

void wend_ring_out_begin(RingOut *ring_out, bool with_tails)
{
    const uint32_t rate = ring_out->sample_rate;
    ring_out->begun = true;
    ring_out->blocks_left =
        wend_blocks_in(with_tails ? RING_OUT_MAX_SECONDS : STOP_FADE_SECONDS, rate);
    ring_out->fade_blocks =
        wend_blocks_in(with_tails ? LAST_FADE_SECONDS : STOP_FADE_SECONDS, rate);
    stop_if_silent(ring_out);
}

void wend_ring_out_watch(RingOut *ring_out, const Block *mix, bool echoing)
{
    ring_out->silent_blocks =
        !echoing && wend_block_peak(mix) < SILENCE ? ring_out->silent_blocks + 1 : 0;
    if (ring_out->begun) {
        ring_out->blocks_left--;
        stop_if_silent(ring_out);
    }
}

float wend_ring_out_gain(const RingOut *ring_out)
{
    return ring_out->begun ? fminf(1, (float)ring_out->blocks_left / (float)ring_out->fade_blocks)
                           : 1;
}
