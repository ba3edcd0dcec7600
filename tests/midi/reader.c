#include "reader.h"

#include <wend/common.h>

#include <check.h>

#include <string.h>

typedef struct Cursor {
    const uint8_t *at;
    const uint8_t *end;
} Cursor;

static const uint8_t *take(Cursor *cursor, size_t length)
{
    if (length > (size_t)(cursor->end - cursor->at)) {
        ck_abort_msg("the data ends too soon");
    }
    cursor->at += length;
    return cursor->at - length;
}

static uint32_t take_fixed(Cursor *cursor, int length)
{
    uint32_t number = 0;
    for (int i = 0; i < length; i++) {
        number = number << 8 | *take(cursor, 1);
    }
    return number;
}

static uint32_t take_variable(Cursor *cursor)
{
    uint32_t number = 0;
    for (int i = 0; i < 4; i++) {
        const uint8_t byte = *take(cursor, 1);
        number = number * 128 + byte % 128;
        if (byte < 128) {
            return number;
        }
    }
    ck_abort_msg("a number has more than four bytes");
    return 0;
}

// `event` comes in as the one before, for its time and running status.
static void read_event(Cursor *cursor, int division, FileEvent *event)
{
    event->tick += (int64_t)take_variable(cursor) * (WEND_TICKS_PER_BEAT / division);
    const uint8_t first = *take(cursor, 1);
    if (first >= 0x80) {
        event->status = first;
    } else {
        ck_assert_msg(event->status >= 0x80 && event->status < 0xF0, "no running status");
        cursor->at--;
    }
    if (event->status == 0xFF) {
        event->type = *take(cursor, 1);
        event->length = take_variable(cursor);
    } else {
        event->type = -1;
        event->length = event->status >> 4 == 0xC || event->status >> 4 == 0xD ? 1 : 2;
    }
    event->data = take(cursor, event->length);
}

static void read_track(MidiFile *file, Cursor *cursor, int track)
{
    ck_assert_int_eq(memcmp(take(cursor, 4), "MTrk", 4), 0);
    const uint32_t length = take_fixed(cursor, 4);
    const uint8_t *start = take(cursor, length);
    Cursor body = {start, start + length};
    FileEvent event = {.track = track};
    while (event.type != 0x2F && file->count < MAX_FILE_EVENTS) {
        read_event(&body, file->division, &event);
        file->events[file->count++] = event;
    }
    ck_assert_ptr_eq(body.at, body.end);
}

void midi_file_read(MidiFile *file, const void *bytes, size_t length)
{
    Cursor cursor = {bytes, (const uint8_t *)bytes + length};
    ck_assert_int_eq(memcmp(take(&cursor, 10), "MThd\0\0\0\6\0\1", 10), 0);
    file->track_count = (int)take_fixed(&cursor, 2);
    file->division = (int)take_fixed(&cursor, 2);
    ck_assert(file->division > 0 && WEND_TICKS_PER_BEAT % file->division == 0);
    file->count = 0;
    for (int track = 0; track < file->track_count; track++) {
        read_track(file, &cursor, track);
    }
    ck_assert_ptr_eq(cursor.at, cursor.end);
}

const FileEvent *midi_file_meta(const MidiFile *file, int track, int type, int index)
{
    for (size_t i = 0; i < file->count; i++) {
        const FileEvent *event = &file->events[i];
        if (event->track == track && event->type == type && index-- == 0) {
            return event;
        }
    }
    return NULL;
}
