// The files of one export: the whole song, a stem for each track, or both. They appear together.
#ifndef WEND_EXPORT_OUTPUT_FILES_H
#define WEND_EXPORT_OUTPUT_FILES_H

#include "base/name_index.h"
#include "export/format.h"
#include "platform/staged_file.h"

#include <wend/diagnostics.h>

#include <wend/song.h>

enum {
    MAX_STEMS = 4 * WEND_MAX_TRACKS, // each is an open file
    MAX_OUTPUTS = 1 + MAX_STEMS,
};

typedef struct OutputFile {
    StagedFile file;
    const char *track; // the name of a stem's tracks or bus, or null for the whole song
    bool unused;       // no song with such a track has started, so it is not published
} OutputFile;

// All zeros is an empty set.
typedef struct OutputFiles {
    OutputFile items[MAX_OUTPUTS];
    int count;
    ExportFormat format;
    const char *stem_folder; // or null
    bool by_bus;             // a stem is a bus. Set it before any is added.
    NameIndex stems;         // their tracks' names; the stems are the last of `items`
    struct MadeFolder *made_folders;
    Arena arena;
} OutputFiles;

// Opens `path`, and makes the folder for stems. Either may be null. Errors: FILE, MEMORY.
WendStatus wend_output_files_open(OutputFiles *outputs, ExportFormat format, const char *path,
                                  const char *stem_folder, WendDiagnostics *diagnostics);

// Opens a stem for each of the song's tracks whose name has none yet. Errors: INPUT, FILE, MEMORY.
WendStatus wend_output_files_add_stems(OutputFiles *outputs, const WendSongInfo *song,
                                       WendDiagnostics *diagnostics);

// Marks the stems of a song that starts to play as used. It warns of a track that has none.
void wend_output_files_use_stems(OutputFiles *outputs, const WendSongInfo *song,
                                 WendDiagnostics *diagnostics);

// Gives the files their names, once every one of them is whole. Errors: FILE, MEMORY.
WendStatus wend_output_files_publish(OutputFiles *outputs, WendDiagnostics *diagnostics);

// Unless they were published, this removes the files and the folders that were made for them.
void wend_output_files_free(OutputFiles *outputs);

#endif
