// The decoding libraries, behind one interface.
#ifndef WEND_PLATFORM_AUDIO_CODEC_H
#define WEND_PLATFORM_AUDIO_CODEC_H

#include "platform/audio_input.h"

#define UNKNOWN_FRAMES INT64_MAX

// An MP3 may decode to less than its stated length, by no more than this.
#define AUDIO_SLACK_SECONDS 0.1

enum {
    MAX_FILE_CHANNELS = 8,
};

typedef enum Speaker {
    SPEAKER_DEFAULT, // the file does not say, so its channels are in the order of WAV and FLAC
    SPEAKER_LEFT,
    SPEAKER_RIGHT,
    SPEAKER_CENTRE,
    SPEAKER_LOW_FREQUENCY,
    SPEAKER_SURROUND_LEFT,
    SPEAKER_SURROUND_RIGHT,
    SPEAKER_SURROUND_CENTRE,
} Speaker;

// An open file. It starts as zeros but for `stream`, and may not be moved.
typedef struct AudioDecoder {
    const InputStream *stream;
    void *library; // the decoding library's own state
    int32_t rate;
    int32_t channels;
    Speaker speakers[MAX_FILE_CHANNELS];

    int64_t offset; // in the stream
    int error;      // from the last read of the stream that failed, or 0
    // Decoders read a few bytes at a time, which would be a system call or a callback each.
    int64_t buffered_start;
    size_t buffered_count;
    unsigned char buffered[16384];
} AudioDecoder;

typedef struct AudioCodec {
    bool (*open)(AudioDecoder *decoder);
    // Fills in what the file states. It may move the decoder. False if the file is damaged.
    bool (*describe)(AudioDecoder *decoder, AudioInfo *info);
    bool (*seek)(AudioDecoder *decoder, int64_t frame);
    // Reads up to `count` interleaved frames, and returns how many: 0 at the end, -1 for damage.
    int64_t (*read)(AudioDecoder *decoder, float *samples, int64_t count);
    void (*close)(AudioDecoder *decoder); // after `open`, even if that failed
} AudioCodec;

// If libsndfile describes a file that has a codec of its own, it sets `codec` in the info. That
// codec then describes it again, on top of the same info.
extern const AudioCodec wend_audio_codecs[];

#endif
