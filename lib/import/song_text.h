// The song as YAML: its opening keys, a section for each change of tempo or meter, and its tracks.
#ifndef WEND_IMPORT_SONG_TEXT_H
#define WEND_IMPORT_SONG_TEXT_H

#include "import/state.h"

#include <stdio.h>

void wend_import_write(ImportState *state, FILE *out);

#endif
