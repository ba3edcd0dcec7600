// Finds the grid that the notes were played on.
#ifndef WEND_IMPORT_TIMING_H
#define WEND_IMPORT_TIMING_H

#include "import/state.h"

// Quantizes, or else takes out a regular swing.
void wend_import_time(ImportState *state);

// Gives each note its slot. It needs the bars.
void wend_import_grid(ImportState *state);

#endif
