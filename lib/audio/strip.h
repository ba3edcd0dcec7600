// A track's channel strip: its fader, its place between the speakers and its reverb send.
#ifndef WEND_AUDIO_STRIP_H
#define WEND_AUDIO_STRIP_H

#include "audio/bus.h"

#include <wend/song.h>

typedef struct Strip {
    double wanted; // the gain that the events ask for now, on its way to `target`
    double target;
    int64_t blocks_left; // until `wanted` gets there
    float gain;          // follows `wanted`, but never fast enough to click
    float max_step;      // of `gain`, in a block
    float left;
    float right;
    float width;
    float send;
    bool sounding; // there was sound in the last block
} Strip;

void wend_strip_init(Strip *strip, const WendTrackInfo *track, uint32_t sample_rate);

// Starts a straight line from the present gain to `gain`.
void wend_strip_fade(Strip *strip, double gain, int64_t blocks);

// Applies the fader to the track's next block.
void wend_strip_process(Strip *strip, Block *track);

// Adds that block to a bus.
void wend_strip_feed(const Strip *strip, const Block *track, Bus *bus);

#endif
