// The MIDI controllers that a track's `cc` lanes move.
#ifndef WEND_PERFORM_CONTROLLERS_H
#define WEND_PERFORM_CONTROLLERS_H

#include "perform/clip_cursor.h"
#include "perform/context.h"

typedef struct ControllerState {
    bool was_sent;
    int32_t sent;
    bool follows; // a param, along the ramp below
    Ramp glide;
    Tick next_step;
} ControllerState;

typedef struct Controllers {
    const DeckContext *context;
    const Track *spec;
    int32_t track;
    ControllerState states[MAX_CONTROLLERS];
    Tick due; // of the next change, on the performance's clock; or NEVER
} Controllers;

// Emits the values that are due in the lanes of the cursor's clip, and resets the other
// controllers. A walking clip's lanes take one step for each of the `walked_slots`.
void wend_controllers_run(Controllers *controllers, const ClipCursor *cursor, const double *values,
                          int64_t walked_slots);

// Lifts the pedals and centres the bend, which would leave a synth droning or out of tune.
void wend_controllers_reset(Controllers *controllers);

#endif
