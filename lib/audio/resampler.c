#include "audio/resampler.h"

#include "base/macros.h"

#include <string.h>

#define CUTOFF 0.94 // of the lower Nyquist frequency

enum {
    MOST_SPAN = 8 * BLOCK_FRAMES, // frames of the outputs, for one read
};

// Under a Blackman-Harris window that ends at `reach`.
static float windowed_sinc(double x, double cutoff, double reach)
{
    const double turn = M_PI * x / reach;
    const double window =
        0.35875 + 0.48829 * cos(turn) + 0.14128 * cos(2 * turn) + 0.01168 * cos(3 * turn);
    return (float)(x == 0 ? cutoff : window * sin(M_PI * cutoff * x) / (M_PI * x));
}

void wend_resampler_init(Resampler *resampler, uint32_t from)
{
    *resampler = (Resampler){.from = from, .to = from};
    for (int i = 0; i < SINC_CROSSINGS * SINC_PHASES; i++) {
        resampler->sinc[i] = windowed_sinc((double)i / SINC_PHASES, CUTOFF, SINC_CROSSINGS);
    }
}

void wend_resampler_set_rate(Resampler *resampler, uint32_t to)
{
    resampler->remainder = to == resampler->from ? 0 : resampler->remainder * to / resampler->to;
    resampler->to = to;
}

uint32_t wend_resampler_most(const Resampler *resampler)
{
    return resampler->to == resampler->from ? 2 * MOST_SPAN
                                            : MOST_SPAN * resampler->to / resampler->from;
}

// To a lower rate the sinc is widened, which removes what that rate cannot hold.
static double narrowing(const Resampler *resampler)
{
    return fmin((double)resampler->to / resampler->from, 1);
}

static int64_t reach(const Resampler *resampler)
{
    return resampler->to == resampler->from ? 0 : (int64_t)(SINC_CROSSINGS / narrowing(resampler));
}

int64_t wend_resampler_needs(const Resampler *resampler, uint32_t frames)
{
    const int64_t last = resampler->remainder + ((int64_t)frames - 1) * resampler->from;
    return resampler->frame + last / resampler->to + reach(resampler) + 1;
}

static void interpolate(const Resampler *resampler, const MixOutput *output, int64_t place,
                        float samples[2])
{
    const int64_t frame = resampler->frame + place / resampler->to;
    const double fraction = (double)(place % resampler->to) / resampler->to;
    const double scale = narrowing(resampler);
    const int64_t width = reach(resampler);
    float left = 0;
    float right = 0;
    for (int64_t at = MAX(frame - width + 1, 0); at <= frame + width; at++) {
        const double phase = fabs((double)(at - frame) - fraction) * scale * SINC_PHASES;
        const float *sinc = &resampler->sinc[(int)phase];
        const float weight = sinc[0] + (sinc[1] - sinc[0]) * (float)(phase - (int)phase);
        const Block *block = &output->finished[at / BLOCK_FRAMES % OUTPUT_BLOCKS];
        left += weight * block->left[at % BLOCK_FRAMES];
        right += weight * block->right[at % BLOCK_FRAMES];
    }
    samples[0] = CLAMP(left * (float)scale, -1, 1);
    samples[1] = CLAMP(right * (float)scale, -1, 1);
}

void wend_resampler_read(const Resampler *resampler, const MixOutput *output, uint32_t frames,
                         float *samples)
{
    if (resampler->to == resampler->from) {
        wend_mix_output_read(output, resampler->frame, frames, samples);
        return;
    }
    for (int64_t i = 0; i < frames; i++) {
        interpolate(resampler, output, resampler->remainder + i * resampler->from, samples + 2 * i);
    }
}

void wend_resampler_advance(Resampler *resampler, uint32_t frames)
{
    const int64_t place = resampler->remainder + (int64_t)frames * resampler->from;
    resampler->frame += place / resampler->to;
    resampler->remainder = place % resampler->to;
}

void wend_rate_doubler_init(RateDoubler *doubler)
{
    *doubler = (RateDoubler){0};
    for (int i = 0; i < DOUBLER_TAPS; i++) {
        doubler->taps[i] = windowed_sinc(i - (DOUBLER_TAPS - 1) / 2.0, 1, DOUBLER_TAPS / 2.0);
    }
}

void wend_rate_doubler_process(RateDoubler *doubler, const Block *block)
{
    for (int channel = 0; channel < 2; channel++) {
        float input[DOUBLER_TAPS + BLOCK_FRAMES];
        memcpy(input, doubler->history[channel], sizeof doubler->history[channel]);
        memcpy(input + DOUBLER_TAPS, channel ? block->right : block->left, sizeof block->left);
        memcpy(doubler->history[channel], input + BLOCK_FRAMES, sizeof doubler->history[channel]);
        float between[BLOCK_FRAMES] = {0};
        for (int tap = 0; tap < DOUBLER_TAPS; tap++) {
            for (int i = 0; i < BLOCK_FRAMES; i++) {
                between[i] += doubler->taps[tap] * input[i + tap + 1];
            }
        }
        for (int i = 0; i < BLOCK_FRAMES; i++) {
            Block *half = &doubler->halves[2 * i / BLOCK_FRAMES];
            float *pair = (channel ? half->right : half->left) + 2 * i % BLOCK_FRAMES;
            pair[0] = input[i + DOUBLER_TAPS / 2];
            pair[1] = between[i];
        }
    }
}
