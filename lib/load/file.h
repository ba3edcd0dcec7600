// Finding and reading the text files that songs and commands name.
#ifndef WEND_LOAD_FILE_H
#define WEND_LOAD_FILE_H

#include "load/parser.h"

enum {
    MAX_FILE_MEGABYTES = 16,
    MAX_FILE_BYTES = MAX_FILE_MEGABYTES << 20,
};

// Reads a song or script whole, from the disk if `assets` is null. The caller frees `*bytes`.
// Errors: FILE, INPUT, MEMORY.
WendStatus wend_file_read(WendAssets *assets, const char *path, char **bytes, size_t *length,
                          WendDiagnostics *diagnostics);

// The same, but if `*recorded` is not null it copies that text instead, and moves on to the next.
WendStatus wend_file_read_or_take(const FileText **recorded, WendAssets *assets, const char *path,
                                  char **bytes, size_t *length, WendDiagnostics *diagnostics);

// Refuses what is too long, or is plainly not UTF-8 text.
WendStatus wend_file_check(const char *name, const char *bytes, size_t length,
                           WendDiagnostics *diagnostics);

// A path that opens in the song's assets, for a file that is named relative to the song.
// Every file that a song or a command names comes through here, which applies its WendFileAccess.
const char *wend_parse_file_name(Parser *parser, Text text, const WendSong *song);

#endif
