// Finds the bar lines, the loop and the sections.
#ifndef WEND_IMPORT_BARS_H
#define WEND_IMPORT_BARS_H

#include "import/state.h"

void wend_import_bars(ImportState *state);

#endif
