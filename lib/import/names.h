// The words of a MIDI file as names in a song.
#ifndef WEND_IMPORT_NAMES_H
#define WEND_IMPORT_NAMES_H

#include "import/state.h"

#include <stdio.h>

// `text` on one line, not too long, and with nothing that a name may not have. It may be "".
const char *wend_import_name(ImportState *state, Text text);

// Writes such a name as a YAML scalar.
void wend_write_name(FILE *out, const char *name);

// The everyday name of a General MIDI drum, or null.
const char *wend_import_drum_name(int32_t key);

#endif
