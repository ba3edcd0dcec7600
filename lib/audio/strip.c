#include "audio/strip.h"

#include "base/macros.h"

#define FASTEST_FADE_SECONDS 0.008
#define PITCHED_SEND 0.11F
#define DRUM_SEND 0.05F

void wend_strip_init(Strip *strip, const WendTrackInfo *track, uint32_t sample_rate)
{
    // Equal power, scaled so that the centre changes nothing.
    *strip = (Strip){
        .wanted = 1,
        .target = 1,
        .gain = 1,
        .max_step = (float)(BLOCK_FRAMES / (FASTEST_FADE_SECONDS * sample_rate)),
        .left = (float)(M_SQRT2 * sin((1 - track->pan) * M_PI_4)),
        .right = (float)(M_SQRT2 * sin((1 + track->pan) * M_PI_4)),
        .width = (float)(1 - fabs(track->pan)),
        .send = track->drums ? DRUM_SEND : PITCHED_SEND,
    };
}

void wend_strip_fade(Strip *strip, double gain, int64_t blocks)
{
    strip->target = gain;
    strip->blocks_left = blocks;
    if (blocks == 0) {
        strip->wanted = gain;
        if (!strip->sounding) {
            strip->gain = (float)gain; // so that a note which starts now has it from the outset
        }
    }
}

static void move_fader(Strip *strip)
{
    if (strip->blocks_left > 0) {
        strip->wanted += (strip->target - strip->wanted) / (double)strip->blocks_left--;
    }
    strip->gain =
        CLAMP((float)strip->wanted, strip->gain - strip->max_step, strip->gain + strip->max_step);
}

// Pans the middle and narrows the sides, so that a stereo sound loses neither of its channels.
static void place(Strip strip, const Block *restrict track, Block *restrict mix,
                  float *restrict send)
{
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float middle = (track->left[i] + track->right[i]) / 2;
        const float side = (track->left[i] - track->right[i]) / 2 * strip.width;
        mix->left[i] += middle * strip.left + side;
        mix->right[i] += middle * strip.right - side;
        send[i] += middle * strip.send;
    }
}

void wend_strip_process(Strip *strip, Block *track, Block *mix, float send[BLOCK_FRAMES])
{
    const float before = strip->gain;
    move_fader(strip);
    strip->sounding = wend_block_peak(track) > 0;
    if (strip->sounding) {
        wend_block_ramp(track, before, strip->gain);
        place(*strip, track, mix, send);
    }
}
