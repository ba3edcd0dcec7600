// Saves the text of a song that has been imported or composed.
#ifndef WEND_IMPORT_SONG_FILE_H
#define WEND_IMPORT_SONG_FILE_H

#include "base/diagnostics.h"

// Fails if a file is there that may not be replaced.
WendStatus wend_song_file_check(const char *path, bool replace, WendDiagnostics *diagnostics);

// The file appears only when it is whole.
WendStatus wend_song_file_write(const char *path, const char *song, WendDiagnostics *diagnostics);

#endif
