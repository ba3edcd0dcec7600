// Plays the passes of audio clips on one side of a track, each from its exact frame.
#ifndef WEND_AUDIO_SAMPLER_H
#define WEND_AUDIO_SAMPLER_H

#include "audio/sample_reader.h"

#include <wend/event.h>

enum {
    SAMPLER_PASSES = 4 * WEND_MAX_PASSES, // tails included
};

// The performance's beat at each frame, while the tempo stays as it is.
typedef struct BeatClock {
    double frame;
    double beat;
    double beats_per_frame;
} BeatClock;

static inline double wend_beat_at(const BeatClock *clock, int64_t frame)
{
    return clock->beat + ((double)frame - clock->frame) * clock->beats_per_frame;
}

// A clip's sample, and where the beats lie on it.
typedef struct ClipSample {
    const Sample *sample; // null for a clip of notes
    SampleStream *stream; // or null
    double frames_per_beat;
    double pickup;     // in beats
    double loop_start; // the same
    bool fits;         // it ends with its bars
    bool unsynced;     // it keeps its own speed
    int64_t wrap_to;   // the frame that follows its last, or -1 if it then ends
} ClipSample;

typedef struct SamplerPass {
    const ClipSample *clip;
    SampleReader reader;
    uint32_t id;   // 0 once it has had its off
    double origin; // the beat of the sample's first frame
    int64_t start; // a frame of the mix
    int64_t stop;  // the same, or NEVER
    bool fades_in; // it starts in the middle of the sample
    bool cut;      // it fades out from `stop`
} SamplerPass;

typedef struct Sampler {
    SamplerPass passes[SAMPLER_PASSES]; // oldest first
    int count;
    int64_t fade_frames;
    float offsets[2]; // that cancel a step in each channel, and die away
    float decay;
} Sampler;

void wend_sampler_init(Sampler *sampler, uint32_t sample_rate);

// These take an event at `frame`, which is in the next block. That block starts at `block_start`.
void wend_sampler_start(Sampler *sampler, const ClipSample *clip, const WendEvent *event,
                        int64_t frame, int64_t block_start);
void wend_sampler_stop(Sampler *sampler, const WendAudio *off, int64_t frame);

// Puts off all that it is playing, after it has not been rendered for this long.
void wend_sampler_delay(Sampler *sampler, int64_t frames, double beats);

// Writes the block that starts at `frame`. False, with nothing written, if nothing is playing.
bool wend_sampler_render(Sampler *sampler, const BeatClock *clock, int64_t frame, Block *block);

#endif
