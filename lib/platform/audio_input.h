// Reading an audio file, for the loader, which needs its length, and the mixer, which decodes it.
// A build without audio has none of these functions. Those that return text give null, or else why
// the file cannot be played.
#ifndef WEND_PLATFORM_AUDIO_INPUT_H
#define WEND_PLATFORM_AUDIO_INPUT_H

#include "platform/file.h"

#define AUDIO_NO_MEMORY "there is no memory to decode it"

// libsndfile reads most formats. For two it can stop early, so they go to their own decoders.
typedef enum AudioCodecKind {
    CODEC_SNDFILE,
    CODEC_VORBIS,
    CODEC_MPEG,
} AudioCodecKind;

// What one version of a file holds.
typedef struct AudioInfo {
    FileStamp stamp;
    AudioCodecKind codec;
    int64_t frames;
    int32_t rate;
    int32_t channels;   // 1 or 2, once any more have been mixed down
    int64_t loop_start; // in frames, as the file gives them
    int64_t loop_end;   // the frame after the loop's last; 0 if it has no loop points
    double bpm;         // or 0
    bool cut_short;     // there should have been more, but what there is can be played
} AudioInfo;

typedef struct AudioInput AudioInput;

// If the file does not state its length, this decodes it to the end.
const char *wend_audio_measure(const InputStream *stream, AudioInfo *info);

// Opens a file that has been measured. `stream` must outlive `*result`, which the caller closes
// even after a failure. Several inputs may share one stream.
const char *wend_audio_open(const InputStream *stream, const AudioInfo *info, AudioInput **result);
void wend_audio_close(AudioInput *input);

// Reads interleaved frames that lie within the file.
const char *wend_audio_read(AudioInput *input, int64_t first, int64_t count, float *samples);

#endif
