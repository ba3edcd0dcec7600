// Steps through one part of a composed tune, a bar at a time.
#ifndef WEND_PERFORM_TUNE_CURSOR_H
#define WEND_PERFORM_TUNE_CURSOR_H

#include "perform/feel.h"

// A bar keeps the energy that it began with.
typedef struct BarEnergy {
    Tick bar; // its start in straight time, or NEVER
    int32_t percent;
} BarEnergy;

typedef struct TuneCursor {
    DeckContext *context;
    const Feel *feel;
    const Clip *clip;
    PlacedTune placed;
    BarEnergy energy;
    Tick played_until;

    // The bar that it is in. After a load, seek before playing.
    uint64_t harmony_version;
    Tick start, end; // straight
    Tick slot;
    int32_t count;
    int32_t next; // the first note that may be unplayed
    TuneNote notes[MAX_PART_NOTES];
} TuneCursor;

void wend_tune_cursor_load(TuneCursor *cursor, const Clip *clip, const Meter *meter, Tick origin);

// As wend_clip_cursor_seek().
void wend_tune_cursor_seek(TuneCursor *cursor, Tick now, bool with_held);

// Passes the notes that are due by `now` to `play`, and returns when it is next due. An onset's
// `written` lasts only for that call.
Tick wend_tune_cursor_play(TuneCursor *cursor, Tick now, OnsetFunc play, void *user);

// Whether the scale or the chords have changed under it, so that it must play before it is due.
static inline bool wend_tune_cursor_is_stale(const TuneCursor *cursor)
{
    return cursor->harmony_version != cursor->context->harmony_version;
}

#endif
