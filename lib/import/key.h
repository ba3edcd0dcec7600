// Finds the scale that needs fewest accidentals and whose root the music rests on.
#ifndef WEND_IMPORT_KEY_H
#define WEND_IMPORT_KEY_H

#include "import/state.h"

void wend_import_key(ImportState *state);

#endif
