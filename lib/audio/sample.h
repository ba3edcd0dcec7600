// Audio files made ready to play, at the mixer's rate and the song's tempo.
#ifndef WEND_AUDIO_SAMPLE_H
#define WEND_AUDIO_SAMPLE_H

#include "audio/decode.h"
#include "audio/progress.h"
#include "base/assets.h"
#include "base/song_audio.h"

// A sample that ends this close to the end of its bars has no tail, and joins the next pass
// exactly.
#define SAMPLE_FIT_SECONDS 0.001

enum {
    PAGES_A_SECOND = 10, // a stream is decoded a page at a time
    HEAD_PAGES = 11,
    SAMPLE_HEADS = 2,
};

// Pages of a stream that are always in memory, because passes start there.
typedef struct SampleHead {
    int64_t first_page;
    float *data;
} SampleHead;

// It never changes once it is loaded. Songs and engines with the same assets share it.
typedef struct Sample {
    SharedAsset shared;
    float *data; // interleaved; null for a stream
    int64_t frames;
    int32_t channels;
    uint32_t rate;
    int64_t *attacks; // the frames at which it gets suddenly louder, and last of all `frames`
    int32_t attack_count;

    // What it is made from.
    WendAssets *assets; // held
    FileRegion region;
    double stretch; // its length over the file's
    bool streamed;

    // For a stream.
    InputStream file;
    char *path;
    SampleHead heads[SAMPLE_HEADS]; // at its start, and at its first bar line or loop start
} Sample;

// The samples of a song: one for each clip of each track that has audio, null if it plays notes.
typedef struct SampleSet {
    Sample **samples;
    size_t count;
} SampleSet;

// Any number of threads may load at once. None waits while another decodes: of two that need the
// same new file, each decodes it and one keeps the other's. `progress` may be null. Free the set
// even after a failure. Errors: INPUT, MEMORY, CANCELLED.
WendStatus wend_sample_set_load(SampleSet *set, const WendSongInfo *song,
                                const SongAudioQueries *queries, uint32_t rate,
                                DecodeProgress *progress, WendDiagnostics *diagnostics);
void wend_sample_set_free(SampleSet *set);

Sample *wend_sample_hold(Sample *sample);
void wend_sample_release(Sample *sample);

static inline int64_t wend_sample_page_frames(const Sample *sample)
{
    return sample->rate / PAGES_A_SECOND;
}

#endif
