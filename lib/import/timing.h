// Quantizes, or else takes out a regular swing.
#ifndef WEND_IMPORT_TIMING_H
#define WEND_IMPORT_TIMING_H

#include "import/state.h"

void wend_import_time(ImportState *state);

#endif
