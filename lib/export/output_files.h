// The files of one export: the whole song, a stem for each track, or both. They appear together.
#ifndef WEND_EXPORT_OUTPUT_FILES_H
#define WEND_EXPORT_OUTPUT_FILES_H

#include "base/arena.h"
#include "export/format.h"
#include "platform/staged_file.h"

#include <wend/song.h>

enum {
    MAX_OUTPUTS = 1 + WEND_MAX_TRACKS,
};

typedef struct OutputFile {
    StagedFile file;
    int track; // or ALL_TRACKS
} OutputFile;

// All zeros is an empty set.
typedef struct OutputFiles {
    OutputFile items[MAX_OUTPUTS];
    int count;
    struct MadeFolder *made_folders;
    Arena arena;
} OutputFiles;

// Opens `path` and then the stems in the folder `stems`. Either may be null.
// Errors: FILE, MEMORY.
WendStatus wend_output_files_open(OutputFiles *outputs, const WendSongInfo *song, Format format,
                                  const char *path, const char *stems,
                                  WendDiagnostics *diagnostics);

// Gives the files their names, once every one of them is whole. Errors: FILE, MEMORY.
WendStatus wend_output_files_publish(OutputFiles *outputs, WendDiagnostics *diagnostics);

// Unless they were published, this removes the files and the folders that were made for them.
void wend_output_files_free(OutputFiles *outputs);

#endif
