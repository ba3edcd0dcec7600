// Opening an audio file, for the loader, which needs its length, and the mixer, which decodes it.
#ifndef WEND_PLATFORM_AUDIO_INPUT_H
#define WEND_PLATFORM_AUDIO_INPUT_H

#include "platform/file.h"

// An MP3's header may overstate its length, by no more than this.
#define AUDIO_SLACK_SECONDS 0.1

#define AUDIO_DAMAGED "it is damaged or cut short"

// It may not be moved while it is open. A build without audio has none of these functions.
typedef struct AudioInput {
    InputStream stream;
    int64_t offset; // in the stream
    void *decoder;
    int64_t frames;
    int32_t rate;
    int32_t channels; // 1 or 2
} AudioInput;

// Null, or else why the file cannot be played. Close `input` either way.
const char *wend_audio_open(AudioInput *input, InputStream stream, int error);
void wend_audio_close(AudioInput *input);

// Reads interleaved frames, with silence for any in the slack. False if the file is damaged there.
bool wend_audio_read(AudioInput *input, int64_t first, int64_t count, float *samples);

#endif
