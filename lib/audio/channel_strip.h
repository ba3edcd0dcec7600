// A channel strip: a filter, a fader, a pan and a reverb send.
#ifndef WEND_AUDIO_CHANNEL_STRIP_H
#define WEND_AUDIO_CHANNEL_STRIP_H

#include "audio/bus.h"
#include "audio/filter.h"

#include <wend/song.h>

typedef struct PanGains {
    float left;
    float right;
    float width;
} PanGains;

typedef struct ChannelStrip {
    FilterSetting setting;
    Filter filter;
    double wanted; // the gain that the events ask for now, on its way to `target`
    double target;
    int64_t blocks_left; // until `wanted` gets there
    float gain;          // follows `wanted`, but never fast enough to click
    float max_step;      // of `gain`, in a block
    float wanted_pan;
    float pan;         // follows `wanted_pan`, slowly enough to hide the steps of a controller
    float pan_glide;   // the share of the way that it goes in a block
    PanGains pan_from; // at the start of the last block,
    PanGains pan_to;   // and at its end
    float send;
    bool sounding; // there was sound in the last block
} ChannelStrip;

// Audio clips are recorded with their own reverb, so a strip `for_audio` sends nothing to the
// reverb.
void wend_channel_strip_init(ChannelStrip *strip, const WendTrackInfo *track, bool for_audio,
                             uint32_t sample_rate);

// Starts a straight line from the present gain to `gain`.
void wend_channel_strip_fade(ChannelStrip *strip, double gain, int64_t blocks);

// Sets the pan, -1..1. It glides there if anything is sounding.
void wend_channel_strip_pan(ChannelStrip *strip, float pan);

// Applies the filter and the fader to the next block, which is not read unless it `has_sound`.
// Returns whether there is anything to hear.
bool wend_channel_strip_process(ChannelStrip *strip, Block *block, bool has_sound);

// Adds that block to a bus.
void wend_channel_strip_feed(const ChannelStrip *strip, const Block *block, Bus *bus);

#endif
