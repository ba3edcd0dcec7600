// Audio files in memory, at the mixer's rate and the song's tempo.
#ifndef WEND_AUDIO_SAMPLE_H
#define WEND_AUDIO_SAMPLE_H

#include "base/audio_input.h"
#include "song/song.h"

// One that is this close to the end of its bars has no tail, and joins the next pass exactly.
#define SAMPLE_FIT_SECONDS 0.001

typedef struct Sample {
    float *samples; // interleaved; null until it is decoded
    int64_t frames;
    int32_t channels;
    uint32_t rate;
    int64_t *attacks; // the frames at which it gets suddenly louder, and last of all `frames`
    int32_t attack_count;

    // What it is made from.
    FileStamp stamp;
    double stretch; // its length over the file's
    bool cyclic;    // its end leads into its start

    int32_t users;
    struct Sample *next;
} Sample;

// The tapes of a mixer, so that clips and songs with the same file share one. All zeros is empty.
// A shelf belongs to the control thread.
typedef struct SampleCache {
    Sample *tapes;
    size_t new_bytes; // that the tapes which are not decoded yet will take
} SampleCache;

// Finds or adds the tape that plays `file` at `tempo`, without decoding it. Errors: INPUT, MEMORY.
WendStatus wend_sample_cache_take(SampleCache *shelf, const AudioFile *file, Tempo tempo,
                                  uint32_t rate, Sample **tape, WendDiagnostics *diagnostics);

// Does nothing if that has been done. Errors: INPUT, MEMORY.
WendStatus wend_sample_cache_decode(SampleCache *shelf, Sample *tape, const AudioFile *file,
                                    WendDiagnostics *diagnostics);

// Gives back a tape, which may be null.
void wend_sample_cache_return(SampleCache *shelf, Sample *tape);

// A sample of the left or right channel. Beyond either end the nearest one holds.
static inline float wend_sample_at(const Sample *tape, int64_t frame, int channel)
{
    return tape->samples[CLAMP(frame, 0, tape->frames - 1) * tape->channels +
                         MIN(channel, tape->channels - 1)];
}

#endif
