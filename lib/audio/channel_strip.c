#include "audio/channel_strip.h"

#include "base/macros.h"

#define FASTEST_FADE_SECONDS 0.008
#define PITCHED_SEND 0.16F
#define DRUM_SEND 0.07F

void wend_channel_strip_init(ChannelStrip *strip, const WendTrackInfo *track, bool for_audio,
                             uint32_t sample_rate)
{
    const float send = track->drums ? DRUM_SEND : PITCHED_SEND;
    // Equal power, scaled so that the centre changes nothing.
    *strip = (ChannelStrip){
        .setting = OPEN_FILTER,
        .wanted = 1,
        .target = 1,
        .gain = 1,
        .max_step = (float)(BLOCK_FRAMES / (FASTEST_FADE_SECONDS * sample_rate)),
        .left = (float)(M_SQRT2 * sin((1 - track->pan) * M_PI_4)),
        .right = (float)(M_SQRT2 * sin((1 + track->pan) * M_PI_4)),
        .width = (float)(1 - fabs(track->pan)),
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
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float middle = (block->left[i] + block->right[i]) / 2;
        const float side = (block->left[i] - block->right[i]) / 2 * strip->width;
        bus->sum.left[i] += middle * strip->left + side;
        bus->sum.right[i] += middle * strip->right - side;
        bus->send[i] += middle * strip->send;
    }
}
