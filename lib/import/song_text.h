// The song as YAML: its opening keys, its form and sections, and its tracks.
#ifndef WEND_IMPORT_SONG_TEXT_H
#define WEND_IMPORT_SONG_TEXT_H

#include "import/state.h"

#include <stdio.h>

void wend_import_write(ImportState *state, FILE *out);

#endif
