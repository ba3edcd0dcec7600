// Rate conversion for the audio thread, where libsoxr would allocate. Both kinds interpolate with a
// windowed sinc.
#ifndef WEND_AUDIO_RESAMPLER_H
#define WEND_AUDIO_RESAMPLER_H

#include "audio/mix_output.h"

enum {
    SINC_CROSSINGS = 24, // on each side
    SINC_PHASES = 128,   // between two of them
    DOUBLER_TAPS = 24,
};

// Reads a mixer's outputs at another rate, which may change. At their own it only copies.
typedef struct Resampler {
    uint32_t from;
    uint32_t to;
    int64_t frame;     // of the outputs, at which it will next read,
    int64_t remainder; // plus this many `to`ths
    float sinc[SINC_CROSSINGS * SINC_PHASES + 2];
} Resampler;

void wend_resampler_init(Resampler *resampler, uint32_t from);
void wend_resampler_set_rate(Resampler *resampler, uint32_t to);

// The most frames that it may read at a time, so that the outputs still hold all that they need.
uint32_t wend_resampler_most(const Resampler *resampler);

// The frame up to which the outputs must be finished, for it to read this many.
int64_t wend_resampler_needs(const Resampler *resampler, uint32_t frames);

// The first writes interleaved stereo, for each output in turn. The second moves on.
void wend_resampler_read(const Resampler *resampler, const MixOutput *output, uint32_t frames,
                         float *samples);
void wend_resampler_advance(Resampler *resampler, uint32_t frames);

// Doubles the rate of a series of blocks, and delays them by half of DOUBLER_TAPS.
typedef struct RateDoubler {
    float taps[DOUBLER_TAPS];
    float history[2][DOUBLER_TAPS];
    Block halves[2]; // of the last block
} RateDoubler;

void wend_rate_doubler_init(RateDoubler *doubler);
void wend_rate_doubler_process(RateDoubler *doubler, const Block *block);

#endif
