// A strict reader of type 1 MIDI files that shares no code with the writer.
#ifndef TESTS_MIDI_READER_H
#define TESTS_MIDI_READER_H

#include <stddef.h>
#include <stdint.h>

enum {
    MAX_FILE_EVENTS = 4096,
};

typedef struct FileEvent {
    int track;    // the conductor track is 0
    int64_t tick; // in the engine's ticks
    int status;   // 0xFF for a meta event
    int type;     // of a meta event
    const uint8_t *data;
    size_t length;
} FileEvent;

// The events are in the file's order, and point into its bytes.
typedef struct MidiFile {
    int track_count;
    int division;
    size_t count;
    FileEvent events[MAX_FILE_EVENTS];
} MidiFile;

// Fails the test if the file is malformed.
void midi_file_read(MidiFile *file, const void *bytes, size_t length);

// The meta event at `index` among those of that track and type, or null.
const FileEvent *midi_file_meta(const MidiFile *file, int track, int type, int index);

#endif
