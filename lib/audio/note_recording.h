// The sound of one note, packed so that the note cache can hold all those of a dense song. Most of
// a note is a quiet tail that is the same on both sides, and that takes a quarter of the room.
#ifndef WEND_AUDIO_NOTE_RECORDING_H
#define WEND_AUDIO_NOTE_RECORDING_H

#include "audio/block.h"

#include <stdbool.h>
#include <stddef.h>

// All zeros is an empty one.
typedef struct NoteRecording {
    struct PackedRow *rows;
    int32_t row_count;
    int32_t capacity;
    int32_t block_count;
} NoteRecording;

// A place in a recording. All zeros is its start.
typedef struct RecordingCursor {
    int32_t row;
    int32_t block;
} RecordingCursor;

// No sample is changed by more than -130 dBFS. False if there is no memory.
bool wend_note_recording_append(NoteRecording *recording, const Block *block);

// Gives back the room that it has not used, and returns the bytes that it holds.
size_t wend_note_recording_trim(NoteRecording *recording);

void wend_note_recording_free(NoteRecording *recording);

// Adds the block at the cursor, which must not be at the end, to `sum` and moves on.
void wend_note_recording_play(const NoteRecording *recording, RecordingCursor *cursor, Block *sum);

#endif
