// A state-variable filter with trapezoidal integrators, which stays stable as its cutoff moves.
#include "audio/filter.h"

#include <string.h>

#define LOWEST_HZ 160.0F
#define OCTAVES 7.0F           // to 20 kHz
#define HIGHEST_SHARE 0.47F    // of the sample rate
#define RESONANCE_OCTAVES 3.0F // of Q, from 0.7 to 5.7
#define GLIDE_SECONDS 0.01
#define INAUDIBLE 1e-7F

void wend_filter_init(Filter *filter, uint32_t sample_rate)
{
    *filter = (Filter){
        .sample_rate = (float)sample_rate,
        .glide = (float)-expm1(-BLOCK_FRAMES / (GLIDE_SECONDS * sample_rate)),
        .setting = OPEN_FILTER,
    };
}

static void run(Filter *filter, Block *block)
{
    const float hz = LOWEST_HZ * exp2f(OCTAVES * filter->setting.cutoff);
    const float slope = tanf((float)M_PI * fminf(hz / filter->sample_rate, HIGHEST_SHARE));
    const float damping = (float)M_SQRT2 * exp2f(-RESONANCE_OCTAVES * filter->setting.resonance);
    const float own = 1 / (1 + slope * (slope + damping));
    const float cross = slope * own;
    const float through = slope * cross;
    float *const channels[2] = {block->left, block->right};
    float band[2] = {filter->band[0], filter->band[1]};
    float low[2] = {filter->low[0], filter->low[1]};
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        for (int c = 0; c < 2; c++) {
            const float rise = channels[c][i] - low[c];
            const float output = low[c] + cross * band[c] + through * rise;
            band[c] = 2 * (own * band[c] + cross * rise) - band[c];
            low[c] = 2 * output - low[c];
            channels[c][i] = output;
        }
    }
    filter->ringing = false;
    for (int c = 0; c < 2; c++) {
        const bool rings = fabsf(band[c]) + fabsf(low[c]) > INAUDIBLE;
        filter->band[c] = rings ? band[c] : 0;
        filter->low[c] = rings ? low[c] : 0;
        filter->ringing |= rings;
    }
}

static float glide(float from, float to, float share)
{
    return fabsf(to - from) < 1e-4F ? to : from + (to - from) * share;
}

bool wend_filter_process(Filter *filter, FilterSetting setting, Block *block, bool has_sound)
{
    if (!filter->engaged) {
        filter->engaged = setting.cutoff < 1 || setting.resonance > 0;
        if (!filter->engaged) {
            filter->ringing = has_sound;
            return has_sound;
        }
        if (filter->ringing && has_sound) { // as if it had been following the sound all along
            filter->low[0] = block->left[0];
            filter->low[1] = block->right[0];
        }
    }
    if (!filter->ringing) {
        filter->setting = setting; // so that a sound which starts now has it from the outset
        if (!has_sound) {
            return false;
        }
    } else if (!has_sound) {
        memset(block, 0, sizeof *block);
    }
    filter->setting.cutoff = glide(filter->setting.cutoff, setting.cutoff, filter->glide);
    filter->setting.resonance = glide(filter->setting.resonance, setting.resonance, filter->glide);
    run(filter, block);
    return true;
}
