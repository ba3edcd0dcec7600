// MIDI files made by hand, with none of the library's code.
#ifndef TESTS_IMPORT_FILES_H
#define TESTS_IMPORT_FILES_H

#include <wend/import.h>

typedef struct File {
    uint8_t bytes[1 << 15];
    size_t length;
} File;

typedef struct FileNote {
    int start;
    int length;
    int channel; // from 0
    int key;
    int velocity;
} FileNote;

// Adds pairs of hexadecimal digits and 'text', with spaces between. What stands in { } gets its
// length in front, as a chunk does.
void file_add(File *file, const char *notation);

// A whole file of type 0, whose track starts with the events in `opening`.
void file_of_notes(File *file, int division, const char *opening, const FileNote *notes,
                   size_t count);

// The song, or null if it is refused. Both results last until the next call.
const char *imported(const File *file, const char *scale, const char *quantize);
const char *import_messages(void);

#endif
