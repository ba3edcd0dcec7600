// One track of a Standard MIDI File, built in memory as the bytes that will be written.
#ifndef WEND_MIDI_SMF_TRACK_H
#define WEND_MIDI_SMF_TRACK_H

#include "midi/message.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    META_TEXT = 0x01,
    META_NAME = 0x03,
    META_LYRIC = 0x05,
    META_MARKER = 0x06,
    META_PORT = 0x21,
    META_END = 0x2F,
    META_TEMPO = 0x51,
    META_METER = 0x58,
    META_KEY = 0x59,
};

// All zeros is an empty chunk. Times are in the file's ticks, and never go back.
typedef struct SmfTrack {
    uint8_t *bytes;
    size_t length;
    size_t capacity;
    int64_t time;           // of the last event
    uint8_t running_status; // that the next message may leave out, or 0
} SmfTrack;

// These are false if there is no memory, and the chunk can then only be freed.

bool wend_smf_track_add_message(SmfTrack *chunk, int64_t time, const MidiMessage *message);
bool wend_smf_track_add_meta(SmfTrack *chunk, int64_t time, uint8_t type, const void *data,
                             size_t length);

// Multiplies every time by `factor`.
bool wend_smf_track_stretch(SmfTrack *chunk, int factor);

void wend_smf_track_free(SmfTrack *chunk);

#endif
