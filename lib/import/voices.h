// Splits each part into voices, which a row of steps can hold.
#ifndef WEND_IMPORT_VOICES_H
#define WEND_IMPORT_VOICES_H

#include "import/state.h"

void wend_import_voices(ImportState *state);

#endif
