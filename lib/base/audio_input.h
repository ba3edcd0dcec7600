// Opening an audio file, for the loader, which needs its length, and the mixer, which decodes it.
#ifndef WEND_BASE_AUDIO_INPUT_H
#define WEND_BASE_AUDIO_INPUT_H

#include <stdbool.h>
#include <stdint.h>

// An MP3's header may overstate its length, by no more than this.
#define AUDIO_SLACK_SECONDS 0.1

#define AUDIO_DAMAGED "it is damaged or cut short"

// Tells one version of one file from any other, by whatever path it is reached.
typedef struct FileStamp {
    uint64_t device;
    uint64_t inode;
    int64_t size;
    int64_t changed; // in nanoseconds
} FileStamp;

typedef struct AudioInput {
    void *decoder; // null in a build without audio, which knows nothing of the file
    int descriptor;
    FileStamp stamp;
    int64_t frames;
    int32_t rate;
    int32_t channels; // 1 or 2
} AudioInput;

// Null, or else why the file cannot be played. Close `input` either way.
const char *wend_audio_open(AudioInput *input, const char *path);
void wend_audio_close(AudioInput *input);

// Reads interleaved frames, with silence for any in the slack. False if the file is damaged there.
bool wend_audio_read(AudioInput *input, int64_t first, int64_t count, float *samples);

#endif
