#include "audio/ending.h"

#define SILENCE 3e-5F // the smallest step of a 16-bit sample
#define SILENT_SECONDS 0.05
#define LAST_FADE_SECONDS 1.0
#define STOP_FADE_SECONDS 0.008

void wend_ending_init(Ending *ending, uint32_t sample_rate)
{
    *ending = (Ending){.sample_rate = sample_rate};
}

void wend_ending_begin(Ending *ending, bool ring_out)
{
    const uint32_t rate = ending->sample_rate;
    ending->begun = true;
    ending->blocks_left = wend_blocks_in(ring_out ? ENDING_MAX_SECONDS : STOP_FADE_SECONDS, rate);
    ending->fade_blocks = wend_blocks_in(ring_out ? LAST_FADE_SECONDS : STOP_FADE_SECONDS, rate);
}

static float gain_of(const Ending *ending)
{
    return fminf(1, (float)ending->blocks_left / (float)ending->fade_blocks);
}

void wend_ending_process(Ending *ending, Block *block)
{
    ending->silent_blocks = wend_block_peak(block) < SILENCE ? ending->silent_blocks + 1 : 0;
    if (!ending->begun) {
        return;
    }
    const float before = gain_of(ending);
    const bool silent = ending->silent_blocks > wend_blocks_in(SILENT_SECONDS, ending->sample_rate);
    ending->blocks_left = silent ? 0 : ending->blocks_left - 1;
    wend_block_ramp(block, before, gain_of(ending));
}
