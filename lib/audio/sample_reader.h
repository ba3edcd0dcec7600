// Reads a sample at its own pitch, and keeps it on the beat when the tempo is not the sample's.
//
// It always reads at the sample's speed, and now and then splices: it crossfades to another place.
// Before an attack it goes to just where that attack will fall on time. Between attacks it waits
// until it has drifted, and goes to the place near the right one where the waves match best.
#ifndef WEND_AUDIO_SAMPLE_READER_H
#define WEND_AUDIO_SAMPLE_READER_H

#include "audio/block.h"
#include "audio/streamer.h"

typedef struct SampleReader {
    const Sample *sample;
    SampleStream *stream; // or null
    int64_t position;     // of the next block's first frame
    int64_t leaving;      // the same for the place that a splice is fading out
    int32_t splice_blocks;
    int32_t blocks_left; // of that splice
    int32_t attack;      // the next one to aim for
    int64_t hold_until;  // no splice starts before this position, so an attack stays whole

    // A stream is silent while its frames are missing, and fades in again.
    int64_t blocks_missed; // in a row
    int32_t blocks_to_fade_in;
    bool has_played;
    float last_frame[2];
} SampleReader;

void wend_sample_reader_start(SampleReader *reader, const Sample *sample, SampleStream *stream,
                              int64_t position);

// Writes the block at `position`. Beyond either end of the sample, the nearest frame holds. False,
// with silence, if a stream does not have it ready.
bool wend_sample_reader_peek(const SampleReader *reader, int64_t position, Block *restrict block);

// Writes the next block, which ought to start at frame `due` of the sample and move through it at
// `speed`.
void wend_sample_reader_read(SampleReader *reader, double due, double speed, Block *block);

// Writes the next block whatever the tempo. Unless `wrap_to` is -1, that frame follows the last.
void wend_sample_reader_read_on(SampleReader *reader, int64_t wrap_to, Block *block);

#endif
