#include "audio/channel_strip.h"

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
    const float of_notes = track->drums ? DRUM_SEND : PITCHED_SEND;
    const float usual = for_audio ? 0 : of_notes;
    const float send = track->has_reverb ? (float)track->reverb : usual;
    *strip = (ChannelStrip){
        .setting = OPEN_FILTER,
        .fader = wend_smooth_gain(1, sample_rate),
        .trim = wend_smooth_gain(1, sample_rate),
        .wanted_pan = (float)track->pan,
        .pan = (float)track->pan,
        .pan_glide = (float)-expm1(-BLOCK_FRAMES / (PAN_GLIDE_SECONDS * sample_rate)),
        .pan_to = pan_gains(track->pan),
        .send = wend_smooth_gain(send, sample_rate),
        .own_send = send,
    };
    wend_filter_init(&strip->filter, sample_rate);
}

void wend_channel_strip_pan(ChannelStrip *strip, float pan)
{
    strip->wanted_pan = pan;
    if (!strip->sounding && !strip->echoing) {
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

void wend_channel_strip_step_gains(ChannelStrip *strip)
{
    wend_smooth_gain_step(&strip->fader);
    wend_smooth_gain_step(&strip->trim);
    wend_smooth_gain_step(&strip->send);
    move_pan(strip);
}

// Pans the middle and narrows the sides, so that a stereo sound loses neither of its channels.
static void pan_into(const ChannelStrip *restrict strip, const Block *restrict block,
                     Block *restrict sum, float *restrict send)
{
    const PanGains from = strip->pan_from;
    const PanGains to = strip->pan_to;
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float done = (float)(i + 1) / BLOCK_FRAMES;
        const float middle = (block->left[i] + block->right[i]) / 2;
        const float side =
            (block->left[i] - block->right[i]) / 2 * (from.width + (to.width - from.width) * done);
        sum->left[i] += middle * (from.left + (to.left - from.left) * done) + side;
        sum->right[i] += middle * (from.right + (to.right - from.right) * done) - side;
        send[i] += middle * (strip->send.from + (strip->send.to - strip->send.from) * done);
    }
}

static void feed(const ChannelStrip *strip, Block *block, bool is_echo, Submix *const *submixes)
{
    wend_block_ramp(block, strip->trim.from, strip->trim.to);
    for (Submix *submix; (submix = *submixes); submixes++) {
        pan_into(strip, block, is_echo ? &submix->effects : &submix->dry, submix->send);
        submix->fed = true;
    }
}

void wend_channel_strip_process(ChannelStrip *strip, Block *block, bool has_sound,
                                double beats_per_frame, Submix *const *submixes)
{
    wend_channel_strip_step_gains(strip);
    strip->sounding = wend_filter_process(&strip->filter, strip->setting, block, has_sound);
    const bool heard = strip->sounding && !wend_smooth_gain_is_closed(&strip->fader);
    if (heard) {
        wend_block_ramp(block, strip->fader.from, strip->fader.to);
    }
    Block repeats;
    strip->echoing = strip->echo && wend_echo_process(strip->echo, heard ? block : NULL,
                                                      beats_per_frame, &repeats);
    if (heard) {
        feed(strip, block, false, submixes);
    }
    if (strip->echoing) {
        feed(strip, &repeats, true, submixes);
    }
}
