#include "audio/ring_out.h"

#define SILENCE 3e-5F // the smallest step of a 16-bit sample
#define SILENT_SECONDS 0.05
#define LAST_FADE_SECONDS 1.0
#define STOP_FADE_SECONDS 0.008

void wend_ring_out_init(RingOut *ending, uint32_t sample_rate)
{
    *ending = (RingOut){.sample_rate = sample_rate};
}

static void stop_if_silent(RingOut *ending)
{
    if (ending->silent_blocks > wend_blocks_in(SILENT_SECONDS, ending->sample_rate)) {
        ending->blocks_left = 0;
    }
}

void wend_ring_out_begin(RingOut *ending, bool ring_out)
{
    const uint32_t rate = ending->sample_rate;
    ending->begun = true;
    ending->blocks_left = wend_blocks_in(ring_out ? RING_OUT_MAX_SECONDS : STOP_FADE_SECONDS, rate);
    ending->fade_blocks = wend_blocks_in(ring_out ? LAST_FADE_SECONDS : STOP_FADE_SECONDS, rate);
    stop_if_silent(ending);
}

void wend_ring_out_watch(RingOut *ending, const Block *mix)
{
    ending->silent_blocks = wend_block_peak(mix) < SILENCE ? ending->silent_blocks + 1 : 0;
    if (ending->begun) {
        ending->blocks_left--;
        stop_if_silent(ending);
    }
}

float wend_ring_out_gain(const RingOut *ending)
{
    return ending->begun ? fminf(1, (float)ending->blocks_left / (float)ending->fade_blocks) : 1;
}
