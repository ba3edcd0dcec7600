#ifndef WEND_LOAD_FILE_H
#define WEND_LOAD_FILE_H

#include "base/diagnostics.h"
#include "song/song.h"

enum {
    MAX_FILE_MEGABYTES = 16,
    MAX_FILE_BYTES = MAX_FILE_MEGABYTES << 20,
};

// Reads a song or script whole. The caller frees `*bytes`. Errors: FILE, INPUT, MEMORY.
WendStatus wend_file_read(const char *path, char **bytes, size_t *length,
                          WendDiagnostics *diagnostics);

// The same, but if `*recorded` is not null it copies that text instead, and moves on to the next.
WendStatus wend_file_read_or_take(const FileText **recorded, const char *path, char **bytes,
                                  size_t *length, WendDiagnostics *diagnostics);

// Refuses what is too long, or is plainly not UTF-8 text.
WendStatus wend_file_check(const char *name, const char *bytes, size_t length,
                           WendDiagnostics *diagnostics);

#endif
