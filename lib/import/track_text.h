// A voice as a track of the song, with a clip for each section in which it plays.
#ifndef WEND_IMPORT_TRACK_TEXT_H
#define WEND_IMPORT_TRACK_TEXT_H

#include "import/state.h"
#include "platform/file.h"

typedef struct ClipText {
    const char *text; // its keys, not indented; null if the track rests
    uint64_t hash;
    int32_t model; // the first section with the same text
} ClipText;

typedef struct TrackText {
    const char *keys; // the track's own, not indented
    ClipText *clips;  // for each section
} TrackText;

// One for each voice, or null on failure.
const TrackText *wend_import_tracks(ImportState *state);

// The sections must have their names and models by now.
void wend_track_write(FILE *out, const ImportState *state, const TrackText *track);

// Moves what has been written into the arena. It is "" on failure.
const char *wend_import_keep_text(ImportState *state, MemoryFile *memory);

void wend_write_indented(FILE *out, const char *text, int indent);

#endif
