#include "midi/smf_track.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

enum {
    META = 0xFF,
    MAX_NUMBER = 0x0FFFFFFF, // four bytes of seven bits
    MAX_HEAD = 10,           // a delta, META, a type and a length
    FIRST_CAPACITY = 256,
};

static bool reserve(SmfTrack *chunk, size_t extra)
{
    if (chunk->capacity - chunk->length >= extra) {
        return true;
    }
    const size_t capacity = MAX(FIRST_CAPACITY, chunk->capacity + chunk->capacity / 2 + extra);
    uint8_t *bytes = realloc(chunk->bytes, capacity);
    if (!bytes) {
        return false;
    }
    chunk->bytes = bytes;
    chunk->capacity = capacity;
    return true;
}

// Returns the place after it.
static uint8_t *put_number(uint8_t *at, uint32_t number)
{
    for (int shift = number < 1 << 14 ? 7 : 21; shift > 0; shift -= 7) {
        if (number >> shift) {
            *at++ = (uint8_t)(0x80 | (number >> shift));
        }
    }
    *at = number & 0x7F;
    return at + 1;
}

static uint32_t take_number(const uint8_t **cursor)
{
    uint32_t number = 0;
    uint8_t byte = 0;
    do {
        byte = *(*cursor)++;
        number = number << 7 | (byte & 0x7F);
    } while (byte & 0x80);
    return number;
}

// Writes the delta up to `time`, and makes room for an event with `data_length` bytes of data.
// Returns where that goes, or null if there is no memory.
static inline uint8_t *begin_event(SmfTrack *chunk, int64_t time, size_t data_length)
{
    // A silence too long for one delta is crossed on empty texts, which players ignore.
    while (time - chunk->time > MAX_NUMBER) {
        if (!wend_smf_track_add_meta(chunk, chunk->time + MAX_NUMBER, META_TEXT, "", 0)) {
            return NULL;
        }
    }
    if (!reserve(chunk, MAX_HEAD + data_length)) {
        return NULL;
    }
    const uint32_t delta = (uint32_t)(time - chunk->time);
    chunk->time = time;
    return put_number(chunk->bytes + chunk->length, delta);
}

bool wend_smf_track_add_message(SmfTrack *chunk, int64_t time, const MidiMessage *message)
{
    uint8_t *at = begin_event(chunk, time, 0);
    if (!at) {
        return false;
    }
    if (message->bytes[0] != chunk->running_status) {
        chunk->running_status = message->bytes[0];
        *at++ = message->bytes[0];
    }
    *at++ = message->bytes[1];
    if (wend_midi_length(*message) == 3) {
        *at++ = message->bytes[2];
    }
    chunk->length = (size_t)(at - chunk->bytes);
    return true;
}

bool wend_smf_track_add_meta(SmfTrack *chunk, int64_t time, uint8_t type, const void *data,
                             size_t length)
{
    uint8_t *at = length > MAX_NUMBER ? NULL : begin_event(chunk, time, length);
    if (!at) {
        return false;
    }
    *at++ = META;
    *at++ = type;
    at = put_number(at, (uint32_t)length);
    memcpy(at, data, length);
    chunk->length = (size_t)(at - chunk->bytes) + length;
    chunk->running_status = 0;
    return true;
}

// Adds the event at `*cursor`, which is past its delta, and moves on to the next.
static bool copy_event(SmfTrack *chunk, int64_t time, const uint8_t **cursor, uint8_t *status)
{
    if (**cursor & 0x80) {
        *status = *(*cursor)++;
    }
    const uint8_t first = *(*cursor)++;
    if (*status == META) {
        const uint32_t length = take_number(cursor);
        *cursor += length;
        return wend_smf_track_add_meta(chunk, time, first, *cursor - length, length);
    }
    MidiMessage message = {{*status, first, 0}};
    if (wend_midi_length(message) == 3) {
        message.bytes[2] = *(*cursor)++;
    }
    return wend_smf_track_add_message(chunk, time, &message);
}

bool wend_smf_track_stretch(SmfTrack *chunk, int factor)
{
    SmfTrack old = *chunk;
    *chunk = (SmfTrack){0};

    bool ok = true;
    int64_t time = 0;
    uint8_t status = 0;
    const uint8_t *cursor = old.bytes;
    while (ok && (size_t)(cursor - old.bytes) < old.length) {
        time += (int64_t)take_number(&cursor) * factor;
        ok = copy_event(chunk, time, &cursor, &status);
    }
    wend_smf_track_free(&old);
    return ok;
}

void wend_smf_track_free(SmfTrack *chunk)
{
    free(chunk->bytes);
    *chunk = (SmfTrack){0};
}
