// MIDI files turned into songs. Every function here may be called from any thread but an audio
// thread.
#ifndef WEND_IMPORT_H
#define WEND_IMPORT_H

#include <wend/diagnostics.h>

WEND_BEGIN_DECLS

typedef struct WendImportOptions {
    size_t size;
    const char *scale;    // to write the steps in, such as "D dorian"; null finds the key
    const char *quantize; // a note value that the notes move to, such as "1/16"; or null
    bool replace;         // a file that is already at `song_path` may be overwritten
} WendImportOptions;

// Reads the Standard MIDI File at `midi_path`, and writes a song to `song_path`, which appears only
// when it is whole. Warnings say what was left out or moved. Errors: INPUT, FILE, MEMORY.
WEND_API WendStatus wend_import(const char *midi_path, const char *song_path,
                                const WendImportOptions *options, WendDiagnostics *diagnostics);

// The same, from `length` bytes to the song's text. `name`, which may be null, stands for the file
// in diagnostics and in place of a title. The caller frees `*song` with wend_free(); after a
// failure it is null. Errors: INPUT, MEMORY.
WEND_API WendStatus wend_import_memory(const void *bytes, size_t length, const char *name,
                                       const WendImportOptions *options, char **song,
                                       WendDiagnostics *diagnostics);

WEND_END_DECLS

#endif
