// The MIDI controllers that a track's `cc` lanes and its notes' locks move.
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

// A controller that a note is holding at a value of its own.
typedef struct ActiveLock {
    ControllerLock lock;
    Tick start; // of that note, on the performance's clock, like `end`
    Tick end;
} ActiveLock;

typedef struct Controllers {
    const DeckContext *context;
    const Track *spec;
    int32_t track;
    ControllerState states[MAX_CONTROLLERS];
    Tick due; // of the next change, on the performance's clock; or NEVER
    int32_t lock_count;
    ActiveLock locks[MAX_CONTROLLERS];
    bool locks_unreported; // they were set before a reload
    bool has_passed_bend;  // a keyboard's wheel is off centre
    bool has_passed_pressure;
    uint8_t passed[LAST_CC + 1]; // 1 more than a keyboard's value, until a lane moves on; or 0
    // As in TrackGain. Both tracks have the same controllers.
    struct Controllers *predecessor;
    bool has_successor;
} Controllers;

// Emits the values that are due in the lanes of the cursor's clip, and resets the other
// controllers. A walking clip's lanes take one step for each of the `walked_slots`.
// `lead` is how far a cue's own time is ahead of the song's.
void wend_controllers_run(Controllers *controllers, const ClipCursor *cursor, const double *values,
                          int64_t walked_slots, Tick lead);

// Lifts the pedals and centres the bend, which would leave a synth droning or out of tune.
void wend_controllers_reset(Controllers *controllers);

// Emits a keyboard's controller.
void wend_controllers_pass(Controllers *controllers, Controller controller, int32_t value);

// Returns a keyboard's bend and pressure to rest, for a track that will not get their release.
void wend_controllers_end_passed(Controllers *controllers);

// For a track whose notes sound on through a reload: takes over their locks, and emits its values
// on the old deck too.
void wend_controllers_inherit(Controllers *controllers, Controllers *old);

// For a note that starts now and lasts until `end`: ends the locks of earlier notes, and sets its
// own.
void wend_controllers_lock(Controllers *controllers, const WrittenNote *written, Tick end);

// Ends the locks that last no later than `until`. Each returns to the last value of its lane or a
// keyboard, or else to its default.
void wend_controllers_unlock(Controllers *controllers, Tick until);

#endif
