// When a song's cues play: by command, by trigger, or to lead into a section or a mix.
#ifndef WEND_PERFORM_CUES_H
#define WEND_PERFORM_CUES_H

#include "perform/track.h"

enum {
    MAX_PENDING_CUES = 4 * WEND_MAX_TRACKS, // starts of one cue at one time count once
};

typedef enum LeadIn {
    INTO_SECTION,
    INTO_MIX,
    LEAD_IN_COUNT,
} LeadIn;

typedef struct Cues {
    DeckContext *context;
    TrackState *tracks; // the song's, tracks included
    const double *values;
    bool held[WEND_MAX_TRACKS]; // each trigger, as it was last read
    CueStart pending[MAX_PENDING_CUES];
    int32_t pending_count;
    CueStart lead_ins[LEAD_IN_COUNT];
} Cues;

void wend_cues_init(Cues *cues, DeckContext *context, TrackState *tracks, const double *values);

// Cancels all pending starts, for when the song jumps or ends.
void wend_cues_clear(Cues *cues);

// Cancels the starts of all but one cue. True if that one has any pending.
bool wend_cues_keep_only(Cues *cues, int32_t cue);

// Announces the pending starts again.
void wend_cues_emit_pending(const Cues *cues);

// Schedules a cue for the next point of this sync.
void wend_cues_schedule(Cues *cues, int32_t cue, Duration sync, WendReason reason);

// Takes over the triggers' states and the pending starts of an earlier version of the song.
void wend_cues_inherit(Cues *cues, const Cues *old);

// Replaces the planned lead-in with `start`, which may be NO_CUE_START.
void wend_cues_set_lead_in(Cues *cues, LeadIn lead, CueStart start);

// Notes which triggers are false, so that their turning true again counts.
void wend_cues_rearm(Cues *cues);

// The first reads the triggers. The second rearms those that have turned true since then.
void wend_cues_read(const Cues *cues, bool holds[WEND_MAX_TRACKS]);
void wend_cues_rearm_turned(Cues *cues, const bool before[WEND_MAX_TRACKS]);

// Schedules the cues whose triggers have turned true, and which are not paused.
void wend_cues_watch(Cues *cues);

// Starts those that are due, retires those that have ended, and ducks the tracks to match. A pause
// reaches no sync point, so a cue that plays through it is due at once.
void wend_cues_step(Cues *cues);

// When this cue next starts, as a lead-in too, in the song's time; or NEVER.
Tick wend_cues_next_start(const Cues *cues, int32_t cue);

// When the next starts, in the song's time, or NEVER.
Tick wend_cues_due(const Cues *cues);

#endif
