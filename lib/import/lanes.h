// The values of the controllers and of the tempo, as lists such as 120@3 60.
#ifndef WEND_IMPORT_LANES_H
#define WEND_IMPORT_LANES_H

#include "import/state.h"

#include <stdio.h>

void wend_import_lanes(ImportState *state);

// The channel's lane for a controller, or null if that stays at its default.
const ImportLane *wend_channel_lane(const ImportChannel *channel, int controller);

// Which of its values holds at a tick.
size_t wend_lane_index(const ImportLane *lane, Tick tick);

// Whether the lane has any other value than `value` in the section.
bool wend_lane_differs(const ImportLane *lane, const ImportSection *section, int32_t value);

typedef struct LaneFormat {
    Tick slot;
    double unit; // the value that is written as 1
    int places;
    int indent; // of the rows after the first
} LaneFormat;

// Writes the values that the lane has in a section.
void wend_lane_write(ImportState *state, FILE *out, const ImportLane *lane,
                     const ImportSection *section, LaneFormat format);

#endif
