// Finds the bar lines, the loop and the sections.
#ifndef WEND_IMPORT_BARS_H
#define WEND_IMPORT_BARS_H

#include "import/state.h"

// The meter that a change sets. Its count is 0 if it sets none that a song can have.
WendMeter wend_meter_of(const SmfChange *change);

// Where a change puts the start or end of the loop, or 0 if it is neither.
Tick wend_loop_point(const SmfChange *change);

void wend_import_bars(ImportState *state);

#endif
