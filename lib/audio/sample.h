// Audio files in memory, at the mixer's rate and the song's tempo.
#ifndef WEND_AUDIO_SAMPLE_H
#define WEND_AUDIO_SAMPLE_H

#include "base/song_audio.h"
#include "platform/audio_input.h"
#include "platform/thread.h"

// A sample that ends this close to the end of its bars has no tail, and joins the next pass
// exactly.
#define SAMPLE_FIT_SECONDS 0.001

typedef struct Sample {
    float *data; // interleaved; null until it is decoded
    int64_t frames;
    int32_t channels;
    uint32_t rate;
    int64_t *attacks; // the frames at which it gets suddenly louder, and last of all `frames`
    int32_t attack_count;

    // What it is made from.
    FileStamp stamp;
    double stretch; // its length over the file's
    bool cyclic;    // its end leads into its start

    // Under the cache's lock, once it is in the cache.
    int32_t users;
    struct Sample *next;
} Sample;

// The decoded samples of a mixer, so that clips and songs with the same file share one. Any number
// of threads may use it. None waits while another decodes: two that need the same new file at once
// each decode their own.
typedef struct SampleCache {
    Mutex lock;
    Sample *first;
} SampleCache;

// The loading of one song's samples, on one thread: acquire them all, and then decode them all.
typedef struct SampleLoad {
    SampleCache *cache;
    uint32_t rate;
    Sample *pending;      // those that were not in the cache
    size_t pending_bytes; // that they will take
} SampleLoad;

// Finds or adds the sample that plays `file` at `tempo`, without decoding it. Errors: INPUT,
// MEMORY.
WendStatus wend_sample_acquire(SampleLoad *load, const AudioFile *file, Tempo tempo,
                               Sample **sample, WendDiagnostics *diagnostics);

// Decodes a sample and puts it in the cache, unless that has been done. Errors: INPUT, MEMORY.
WendStatus wend_sample_decode(SampleCache *cache, Sample *sample, const AudioFile *file,
                              WendDiagnostics *diagnostics);

// `sample` may be null.
void wend_sample_release(SampleCache *cache, Sample *sample);

// The value of the left or right channel. Beyond either end the nearest one holds.
static inline float wend_sample_at(const Sample *sample, int64_t frame, int channel)
{
    return sample->data[CLAMP(frame, 0, sample->frames - 1) * sample->channels +
                        MIN(channel, sample->channels - 1)];
}

#endif
