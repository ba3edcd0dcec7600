// From a file to frames at the mixer's rate.
#ifndef WEND_AUDIO_DECODE_H
#define WEND_AUDIO_DECODE_H

#include "platform/audio_input.h"

// The part of a file that is played.
typedef struct FileRegion {
    AudioInfo info;
    int64_t end;     // in the file's frames
    int64_t wrap_to; // the frame that follows the end, or -1 for silence
} FileRegion;

typedef struct SampleDecoder SampleDecoder;

// These two return null, or else why the file cannot be played.

// `stream` must outlive `*result`, which the caller closes even after a failure.
const char *wend_sample_decoder_open(const InputStream *stream, const FileRegion *region,
                                     uint32_t rate, SampleDecoder **result);

// Writes interleaved frames, counted at the decoder's rate. They are the same in whatever order
// they are asked for, but it is fastest to go on from the last.
const char *wend_sample_decoder_read(SampleDecoder *decoder, int64_t first, int64_t count,
                                     float *samples);

void wend_sample_decoder_close(SampleDecoder *decoder);

#endif
