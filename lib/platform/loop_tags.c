#include "platform/loop_tags.h"

#include <math.h>

#define FARTHEST 1e15 // frames

enum {
    OGG_HEADER = 27, // and then a table of the lengths of its segments
    FLAC_COMMENTS = 4,
    FLAC_LAST_BLOCK = 0x80,
    MAX_BLOCKS = 1000,
    MAX_COMMENTS = 10000,
};

// Reads in order through the part of a file that holds its comments.
typedef struct CommentReader {
    const InputStream *stream;
    bool is_ogg;
    int64_t offset;
    int64_t end; // of the FLAC block or the Ogg page
    int error;
} CommentReader;

// Whatever its case, and with or without a _ or - in it.
static bool is_named(const char *name, const char *wanted)
{
    for (; *name; name++) {
        if (*name != '_' && *name != '-' && (*name | 0x20) != *wanted++) {
            return false;
        }
    }
    return *wanted == '\0';
}

static double parse_frames(const char *text, int32_t rate)
{
    double minutes = 0;
    double number = 0;
    double scale = 0; // of the next digit after the point
    const bool is_time = strpbrk(text, ":.") != NULL;
    for (text += strspn(text, " "); *text && strchr("0123456789:.", *text); text++) {
        if (*text == ':') {
            minutes = 60 * minutes + number;
            number = 0;
        } else if (*text == '.') {
            scale = 0.1;
        } else {
            number = scale > 0 ? number + scale * (*text - '0') : 10 * number + (*text - '0');
            scale /= 10;
        }
    }
    return fmin(is_time ? (60 * minutes + number) * rate : number, FARTHEST);
}

void wend_loop_tags_add(LoopTags *tags, const char *name, const char *value)
{
    double *field = is_named(name, "loopstart")    ? &tags->start
                    : is_named(name, "looplength") ? &tags->length
                    : is_named(name, "loopend")    ? &tags->end
                                                   : NULL;
    if (field) {
        *field = parse_frames(value, tags->rate);
        tags->any = true;
    }
}

void wend_loop_tags_apply(const LoopTags *tags, int32_t rate, AudioInfo *info)
{
    if (tags->any) {
        const double scale = (double)rate / tags->rate;
        const double end = tags->length > 0 ? tags->start + tags->length : tags->end;
        info->loop_start = llround(tags->start * scale);
        info->loop_end = end > 0 ? llround(end * scale) : INT64_MAX;
    }
}

static bool read_at(CommentReader *reader, int64_t offset, void *buffer, size_t wanted)
{
    size_t count = wanted;
    const int error = reader->stream->read(reader->stream, offset, buffer, &count);
    reader->error = error ? error : reader->error;
    return !error && count == wanted;
}

static bool next_page(CommentReader *reader)
{
    unsigned char header[OGG_HEADER];
    unsigned char segments[UINT8_MAX];
    if (!reader->is_ogg || !read_at(reader, reader->end, header, sizeof header) ||
        memcmp(header, "OggS", 4) != 0 ||
        !read_at(reader, reader->end + OGG_HEADER, segments, header[OGG_HEADER - 1])) {
        return false;
    }
    reader->offset = reader->end += OGG_HEADER + header[OGG_HEADER - 1];
    for (int i = 0; i < header[OGG_HEADER - 1]; i++) {
        reader->end += segments[i];
    }
    return true;
}

// With a null `buffer` it skips the bytes.
static bool take(CommentReader *reader, void *buffer, int64_t count)
{
    for (int64_t done = 0; done < count;) {
        if (reader->offset == reader->end && !next_page(reader)) {
            return false;
        }
        const int64_t left = reader->end - reader->offset;
        const int64_t part = left < count - done ? left : count - done;
        if (buffer && !read_at(reader, reader->offset, (char *)buffer + done, (size_t)part)) {
            return false;
        }
        reader->offset += part;
        done += part;
    }
    return true;
}

// -1 if it is not there.
static int64_t take_length(CommentReader *reader)
{
    unsigned char bytes[4] = {0};
    const bool whole = take(reader, bytes, sizeof bytes);
    return whole ? bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (int64_t)bytes[3] << 24 : -1;
}

// They start the second page, behind "\3vorbis" or "OpusTags".
static bool find_in_ogg(CommentReader *reader)
{
    char name[7] = "";
    const bool has_first_page = next_page(reader);
    return has_first_page && next_page(reader) && take(reader, name, sizeof name) &&
           (memcmp(name, "\3vorbis", 7) == 0 ||
            (memcmp(name, "OpusTag", 7) == 0 && take(reader, NULL, 1)));
}

int64_t wend_id3_length(const unsigned char header[ID3_HEADER])
{
    const int64_t body = header[6] << 21 | header[7] << 14 | header[8] << 7 | header[9];
    return memcmp(header, "ID3", 3) == 0 ? ID3_HEADER + body : 0;
}

static bool find_in_flac(CommentReader *reader)
{
    unsigned char start[ID3_HEADER];
    // Behind "fLaC", before which some programs put an ID3 tag.
    reader->end = 4 + (read_at(reader, 0, start, sizeof start) ? wend_id3_length(start) : 0);
    unsigned char block[4] = {0}; // its type and length
    for (int i = 0; i < MAX_BLOCKS && !(block[0] & FLAC_LAST_BLOCK) &&
                    read_at(reader, reader->end, block, sizeof block);
         i++) {
        reader->offset = reader->end + (int64_t)sizeof block;
        reader->end = reader->offset + (block[1] << 16 | block[2] << 8 | block[3]);
        if ((block[0] & ~FLAC_LAST_BLOCK) == FLAC_COMMENTS) {
            return true;
        }
    }
    return false;
}

// A comment is NAME=VALUE. A long one, such as a picture, is skipped.
static bool take_comment(CommentReader *reader, LoopTags *tags)
{
    char text[64] = "";
    const int64_t length = take_length(reader);
    if (length < 0 || !take(reader, length < (int64_t)sizeof text ? text : NULL, length)) {
        return false;
    }
    char *equals = strchr(text, '=');
    if (equals) {
        *equals = '\0';
        wend_loop_tags_add(tags, text, equals + 1);
    }
    return true;
}

int wend_loop_tags_read(LoopTags *tags, const InputStream *stream, bool is_ogg)
{
    CommentReader reader = {.stream = stream, .is_ogg = is_ogg};
    if (is_ogg ? find_in_ogg(&reader) : find_in_flac(&reader)) {
        const bool past_vendor = take(&reader, NULL, take_length(&reader));
        const int64_t count = past_vendor ? take_length(&reader) : 0;
        for (int i = 0; i < count && i < MAX_COMMENTS && take_comment(&reader, tags); i++) {
        }
    }
    return reader.error;
}
