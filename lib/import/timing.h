// Fits the notes to times that step notation can write, and finds the bar lines.
#ifndef WEND_IMPORT_TIMING_H
#define WEND_IMPORT_TIMING_H

#include "import/state.h"

void wend_import_time(ImportState *state);

// Gives each bar a meter and a tempo.
void wend_import_bars(ImportState *state);

#endif
