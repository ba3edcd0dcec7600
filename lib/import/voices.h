// Splits each part into voices whose chords never overlap, as those of a row of steps cannot.
#ifndef WEND_IMPORT_VOICES_H
#define WEND_IMPORT_VOICES_H

#include "import/state.h"

void wend_import_voices(ImportState *state);

#endif
