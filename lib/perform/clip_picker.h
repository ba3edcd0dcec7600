// Whether a track is to be heard, with which clip and since when. It goes on drawing while the
// track is out, so that the track comes in where it would have been.
#ifndef WEND_PERFORM_CLIP_PICKER_H
#define WEND_PERFORM_CLIP_PICKER_H

#include "perform/context.h"

typedef struct ClipPicker {
    const Track *track;
    // Its conditions, as they were last read.
    bool allowed; // the track's own
    bool *holds;  // each clip's
    bool any_holds;

    const Clip *clip;  // or null before the first draw
    bool silent;       // the draw was for silence, which lasts as long as the clip would
    WendChoice choice; // what led to the draw
    Tick origin;       // the straight time that the clip's passes count from
    Tick end;          // of this pass, or NEVER if its end brings no draw
} ClipPicker;

// False if there is no memory.
bool wend_clip_picker_init(ClipPicker *picker, const Track *track, Arena *arena);

// Forgets its clip, so that it draws one at its next step.
void wend_clip_picker_forget(ClipPicker *picker);

// Makes it the same as another of its track's, to look ahead with.
void wend_clip_picker_copy(ClipPicker *picker, const ClipPicker *original);

static inline bool wend_clip_picker_is_wanted(const ClipPicker *picker)
{
    return picker->allowed && picker->any_holds;
}

static inline bool wend_clip_picker_is_heard(const ClipPicker *picker)
{
    return wend_clip_picker_is_wanted(picker) && !picker->silent;
}

// Whether a clip must count from the grid's origin again. With `restart: false`, a new meter
// does not affect a clip that counts in beats.
static inline bool wend_form_change_restarts_count(FormChange change, const Clip *clip)
{
    const bool in_beats = clip && !clip->audio && !clip->phrase_rules && !clip->tune &&
                          clip->rate.unit != IN_BARS && clip->length.unit != IN_BARS;
    return change.restart || change.realign || (change.meter && !in_beats);
}

// Reads the conditions, whatever the track's sync.
void wend_clip_picker_read(ClipPicker *picker, const double *values);

// Reads the conditions if this is a sync point, and draws a clip if one is needed. True if it drew.
bool wend_clip_picker_step(ClipPicker *picker, const Grid *grid, const double *values,
                           FormChange change, Tick now);

// For a cue: draws among the clips that hold, and leaves out `last` if it can. Null if none holds.
const Clip *wend_clip_picker_draw_variation(ClipPicker *picker, const double *values,
                                            const Clip *last, Tick now, double *chance);

// When the end of this pass brings a draw, or NEVER.
Tick wend_clip_picker_end(const ClipPicker *picker, const Grid *grid);

// The next time after `now` at which it reads or draws, unless it has `sync: now`; or NEVER.
Tick wend_clip_picker_due(const ClipPicker *picker, const Grid *grid, Tick now);

// Keeps the clip that an earlier version of the track had, and its readings of the conditions that
// have not been edited. The others must have been read.
void wend_clip_picker_inherit(ClipPicker *picker, const ClipPicker *old, const Grid *grid,
                              Tick now);

// The same, for a picker that has been read from a save of an earlier version. What is now
// unconditional holds, and the other readings stand until the next sync point.
void wend_clip_picker_refit(ClipPicker *picker, const Grid *grid, Tick now);

#endif
