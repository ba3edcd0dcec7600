// A channel strip: a filter, a fader, an echo, a trim, a pan and a reverb send.
#ifndef WEND_AUDIO_CHANNEL_STRIP_H
#define WEND_AUDIO_CHANNEL_STRIP_H

#include "audio/echo.h"
#include "audio/filter.h"
#include "audio/submix.h"

typedef struct PanGains {
    float left;
    float right;
    float width;
} PanGains;

typedef struct ChannelStrip {
    FilterSetting setting;
    Filter filter;
    SmoothGain fader;
    Echo *echo; // or null
    SmoothGain trim;
    float wanted_pan;
    float pan;         // follows `wanted_pan`, slowly enough to hide the steps of a controller
    float pan_glide;   // the share of the way that it goes in a block
    PanGains pan_from; // at the start of the last block,
    PanGains pan_to;   // and at its end
    SmoothGain send;
    float own_send; // without a controller
    bool sounding;  // there was sound before the fader in the last block
    bool echoing;   // repeats are sounding, or still to come
} ChannelStrip;

// Audio clips are recorded with their own reverb, so a strip `for_audio` sends none unless its
// track says so.
void wend_channel_strip_init(ChannelStrip *strip, const WendTrackInfo *track, bool for_audio,
                             uint32_t sample_rate);

// Sets the pan, -1..1. It glides there if anything is sounding.
void wend_channel_strip_pan(ChannelStrip *strip, float pan);

// Lets a block go by in which it stands still. Its gains still move.
void wend_channel_strip_step_gains(ChannelStrip *strip);

// Takes the next block, which is not read unless it `has_sound`, and adds it to `submixes`, whose
// last is null.
void wend_channel_strip_process(ChannelStrip *strip, Block *block, bool has_sound,
                                double beats_per_frame, Submix *const *submixes);

#endif
