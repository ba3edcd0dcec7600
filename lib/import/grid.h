// Finds the grid that each beat was played on, and gives each note its slot there.
#ifndef WEND_IMPORT_GRID_H
#define WEND_IMPORT_GRID_H

#include "import/state.h"

void wend_import_grid(ImportState *state);

#endif
