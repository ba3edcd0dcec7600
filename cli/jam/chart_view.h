// The picture of a chart: the notes that the player is to hit, and whether each was hit.
#ifndef CLI_JAM_CHART_VIEW_H
#define CLI_JAM_CHART_VIEW_H

#include "metronome.h"

// The key of each lane.
#define LANE_KEYS "qwertyuiopasdfghjkl;"

typedef enum NoteState {
    NOTE_WAITING,
    NOTE_HELD,
    NOTE_RELEASED,
    NOTE_MISSED,
} NoteState;

// Its time is in beats as metronome_played() counts them.
typedef struct FallingNote {
    uint32_t id;
    int lane;
    double due;
    double beats;
    NoteState state;
} FallingNote;

// Its times are in seconds of the performance.
typedef struct LaneView {
    double lit_until; // its key
    double grade_shown_until;
    WendGrade grade;
} LaneView;

// Start with `metronome` set and the rest at zero.
typedef struct ChartView {
    const Metronome *metronome;
    FallingNote *notes;
    size_t count;
    size_t capacity;
    LaneView lanes[WEND_MAX_LANES];
} ChartView;

void chart_view_free(ChartView *chart);

void chart_view_update(ChartView *chart, const WendEvent *event);

// The lane of a key, or -1.
int chart_view_lane(const ChartView *chart, int code);

// Whether a lane has a note to hit within `reach` beats of `beat` on the performance's clock.
bool chart_view_expects(const ChartView *chart, int lane, double beat, double reach);

// Its preferred width and its minimum width, in columns.
int chart_view_width(const ChartView *chart);
int chart_view_least_width(const ChartView *chart);

void chart_view_draw(const ChartView *chart, double beat, double seconds, Pane pane);

#endif
