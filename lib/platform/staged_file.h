// A file that takes its name only when it is whole, so that a failure harms nothing.
#ifndef WEND_PLATFORM_STAGED_FILE_H
#define WEND_PLATFORM_STAGED_FILE_H

#include <stdio.h>

// All zeros is one that was never opened.
typedef struct StagedFile {
    const char *path; // as the caller gave it
    FILE *stream;     // always seekable
    // What `path` leads to through any symbolic links, and the file beside it that will replace it.
    // Both are null for a FIFO or a device, which is written to and never replaced.
    char *target;
    void *temporary; // in the system's own characters
} StagedFile;

// Each of these returns 0 or an errno. `path` must outlive the file.
int wend_staged_file_open(StagedFile *file, const char *path);

// Does all that can fail for lack of space. A FIFO or a device gets its contents now.
int wend_staged_file_close(StagedFile *file);

// Gives a closed file its name.
int wend_staged_file_publish(StagedFile *file);

// Also removes whatever was not published.
void wend_staged_file_free(StagedFile *file);

#endif
