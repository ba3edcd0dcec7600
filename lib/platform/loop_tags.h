// Loop points in a file's tags: LOOPSTART, with LOOPLENGTH or LOOPEND.
#ifndef WEND_PLATFORM_LOOP_TAGS_H
#define WEND_PLATFORM_LOOP_TAGS_H

#include "platform/audio_input.h"

enum {
    ID3_HEADER = 10,
};

// The length of the ID3 tag that these bytes begin, or 0 if they begin none.
int64_t wend_id3_length(const unsigned char header[ID3_HEADER]);

// It starts as zeros but for `rate`.
typedef struct LoopTags {
    int32_t rate; // that the tags count frames at
    bool any;
    double start; // in those frames
    double length;
    double end;
} LoopTags;

// Takes one tag, and ignores any other than those three. A value is frames, or a time such as
// 1:02.5.
void wend_loop_tags_add(LoopTags *tags, const char *name, const char *value);

// Takes the Vorbis comments of an Ogg or FLAC file, of which libsndfile gives only a fixed few.
// Returns 0 or the stream's error.
int wend_loop_tags_read(LoopTags *tags, const InputStream *stream, bool is_ogg);

// Sets the loop of a file that is decoded at `rate`. With no end, `loop_end` is INT64_MAX.
void wend_loop_tags_apply(const LoopTags *tags, int32_t rate, AudioInfo *info);

#endif
