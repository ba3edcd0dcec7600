// The notes that have been announced for the player to hit, on every track with a chart.
#ifndef WEND_PERFORM_CHART_H
#define WEND_PERFORM_CHART_H

#include "perform/judge.h"
#include "perform/track.h"

enum {
    MAX_ANNOUNCED = 2048,
};

typedef enum ChartState {
    CHART_WAITING,
    CHART_HIT,    // it sounds after this tick's commands
    CHART_PLAYED, // it stays a while, so that a second tap on it is a miss
} ChartState;

typedef struct ChartNote {
    uint32_t id;
    int32_t lane;
    ChartState state;
    bool released; // before it could sound
    Tick due;
    TrackState *track;
    const Clip *clip;
    Onset onset;
    WrittenNote written; // a copy, because a `steps` command may replace the pattern meanwhile
} ChartNote;

typedef struct HeldNote {
    TrackState *track; // or null
    uint32_t id;
} HeldNote;

typedef struct Chart {
    DeckContext *context;
    Judge *judge;
    ChartNote *notes; // in the order that they were announced
    int32_t count;
    uint32_t last_id;
    bool warned_of_crowding;
    HeldNote held[WEND_MAX_LANES];
} Chart;

// False if there is no memory.
bool wend_chart_init(Chart *chart, DeckContext *context, Judge *judge, Arena *arena);

void wend_chart_clear(Chart *chart);

// Emits the waiting notes again, after a restore.
void wend_chart_emit_pending(const Chart *chart);

// An OnsetFunc, for an Announcer.
typedef struct ChartTarget {
    Chart *chart;
    TrackState *track;
} ChartTarget;
void wend_chart_announce(void *user, const Onset *onset);

// Grades a tap made `ago`. Returns the straight time of the note that it hit, or NO_HIT.
Tick wend_chart_tap(Chart *chart, int32_t lane, Micros ago);

void wend_chart_release(Chart *chart, int32_t lane);

// Grades overdue notes as misses. Then makes one automatic tap if any is due, and returns what
// wend_chart_tap() would.
Tick wend_chart_step(Chart *chart);

void wend_chart_sound_hits(Chart *chart);

// When it next has something to do, on the performance's clock.
Tick wend_chart_due(const Chart *chart);

#endif
