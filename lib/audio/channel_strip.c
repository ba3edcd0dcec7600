#include "audio/channel_strip.h"

#include "base/macros.h"

#define FASTEST_FADE_SECONDS 0.008
#define PAN_GLIDE_SECONDS 0.015
#define PITCHED_SEND 0.16F
#define DRUM_SEND 0.07F

// Equal power, scaled so that the centre changes nothing.
static PanGains pan_gains(double pan)
{
    return (PanGains){(float)(M_SQRT2 * sin((1 - pan) * M_PI_4)),
                      (float)(M_SQRT2 * sin((1 + pan) * M_PI_4)), (float)(1 - fabs(pan))};
}

void wend_channel_strip_init(ChannelStrip *strip, const WendTrackInfo *track, bool for_audio,
                             uint32_t sample_rate)
{
    const float send = track->drums ? DRUM_SEND : PITCHED_SEND;
    *strip = (ChannelStrip){
        .setting = OPEN_FILTER,
        .wanted = 1,
        .target = 1,
        .gain = 1,
        .max_step = (float)(BLOCK_FRAMES / (FASTEST_FADE_SECONDS * sample_rate)),
        .wanted_pan = (float)track->pan,
        .pan = (float)track->pan,
        .pan_glide = (float)-expm1(-BLOCK_FRAMES / (PAN_GLIDE_SECONDS * sample_rate)),
        .pan_to = pan_gains(track->pan),
        .send = for_audio ? 0 : send,
    };
    wend_filter_init(&strip->filter, sample_rate);
}

void wend_channel_strip_fade(ChannelStrip *strip, double gain, int64_t blocks)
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

void wend_channel_strip_pan(ChannelStrip *strip, float pan)
{
    strip->wanted_pan = pan;
    if (!strip->sounding) {
        strip->pan = pan;
        strip->pan_to = pan_gains(pan);
    }
}

static void move_pan(ChannelStrip *strip)
{
    const float way = strip->wanted_pan - strip->pan;
    strip->pan_from = strip->pan_to;
    if (way != 0) {
        strip->pan = fabsf(way) < 1e-4F ? strip->wanted_pan : strip->pan + way * strip->pan_glide;
        strip->pan_to = pan_gains(strip->pan);
    }
}

static void move_fader(ChannelStrip *strip)
{
    if (strip->blocks_left > 0) {
        strip->wanted += (strip->target - strip->wanted) / (double)strip->blocks_left--;
    }
    strip->gain =
        CLAMP((float)strip->wanted, strip->gain - strip->max_step, strip->gain + strip->max_step);
}

bool wend_channel_strip_process(ChannelStrip *strip, Block *block, bool has_sound)
{
    const float before = strip->gain;
    move_fader(strip);
    move_pan(strip);
    strip->sounding = wend_filter_process(&strip->filter, strip->setting, block, has_sound);
    if (!strip->sounding || (before == 0 && strip->gain == 0)) {
        return false;
    }
    wend_block_ramp(block, before, strip->gain);
    return true;
}

void wend_channel_strip_feed(const ChannelStrip *restrict strip, const Block *restrict block,
                             Bus *restrict bus)
{
    // Pans the middle and narrows the sides, so that a stereo sound loses neither of its channels.
    const PanGains from = strip->pan_from;
    const PanGains to = strip->pan_to;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float done = (float)(i + 1) / BLOCK_FRAMES;
        const float middle = (block->left[i] + block->right[i]) / 2;
        const float side =
            (block->left[i] - block->right[i]) / 2 * (from.width + (to.width - from.width) * done);
        bus->sum.left[i] += middle * (from.left + (to.left - from.left) * done) + side;
        bus->sum.right[i] += middle * (from.right + (to.right - from.right) * done) - side;
        bus->send[i] += middle * strip->send;
    }
}
