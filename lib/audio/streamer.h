// Recordings that are decoded as they play.
//
// The audio thread marks the places that it is reading with cursors. Another thread keeps the
// second after each cursor decoded, in pages. They share only atomics.
#ifndef WEND_AUDIO_STREAMER_H
#define WEND_AUDIO_STREAMER_H

#include "audio/sample.h"

// The streams of one mixer, and the thread that fills them.
typedef struct Streamer Streamer;

// The decoded pages of one streamed sample. Clips and songs with that sample share it.
typedef struct SampleStream SampleStream;

typedef enum StreamGap {
    GAP_NONE,
    GAP_LATE,       // a page was not decoded in time
    GAP_UNREADABLE, // it could not be decoded at all
} StreamGap;

// Null if there is no memory. Any thread starts with the first stream.
Streamer *wend_streamer_new(WendStreamMode mode);

// Once all its streams are closed. It waits for a read that is under way.
void wend_streamer_free(Streamer *streamer);

// Any threads but the audio thread may call the next three. The first two never wait for a read.

// Errors: MEMORY, UNSUPPORTED (no thread can be started).
WendStatus wend_streamer_open(Streamer *streamer, Sample *sample, SampleStream **result,
                              WendDiagnostics *diagnostics);
void wend_streamer_close(Streamer *streamer, SampleStream *stream);

// Decodes every page that is wanted and missing, the most urgent first.
void wend_streamer_fill(Streamer *streamer);

// Reports the first page that could not be decoded, with WEND_STREAMS_IN_RENDER. Errors: INPUT.
WendStatus wend_streamer_report(const Streamer *streamer, WendDiagnostics *diagnostics);

// The rest are for the audio thread. They never allocate, lock or read, except with
// WEND_STREAMS_IN_RENDER.

// Asks for the frames from `frame` on to be kept ready.
void wend_sample_stream_expect(SampleStream *stream, int64_t frame);

// The `count` interleaved frames at `first`, which lie within the sample and are at most half a
// page. Null if they are not ready. The last two results stay valid.
const float *wend_sample_stream_frames(SampleStream *stream, int64_t first, int64_t count);

// Records that missing frames have been heard as a gap, and takes that record.
void wend_sample_stream_note_gap(SampleStream *stream);
StreamGap wend_sample_stream_take_gap(SampleStream *stream);

#endif
