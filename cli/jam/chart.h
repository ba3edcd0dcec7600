// The notes that the player is to hit, and what became of them.
#ifndef JAM_CHART_H
#define JAM_CHART_H

#include "metronome.h"

// The key of each lane.
#define LANE_KEYS "qwertyuiopasdfghjkl;"

typedef enum Fate {
    FATE_WAITING,
    FATE_HELD,
    FATE_LET_GO,
    FATE_MISSED,
} Fate;

// Its time is in beats as metronome_played() counts them.
typedef struct ChartNote {
    uint32_t id;
    int lane;
    double due;
    double beats;
    Fate fate;
} ChartNote;

// Its times are in seconds of the performance.
typedef struct Lane {
    double lit_until; // its key
    double burst_until;
    WendGrade grade;
} Lane;

// Start with `pulse` set and the rest at zero.
typedef struct Chart {
    const Metronome *pulse;
    ChartNote *notes;
    size_t count;
    size_t capacity;
    Lane lanes[WEND_MAX_LANES];
} Chart;

void chart_free(Chart *chart);

void chart_hear(Chart *chart, const WendEvent *event);

// The lane of a key, or -1.
int chart_lane(const Chart *chart, int code);

// Whether a lane has a note to hit within `reach` beats of `beat` on the performance's clock.
bool chart_expects(const Chart *chart, int lane, double beat, double reach);

// The columns that it would like, and the fewest that will do.
int chart_width(const Chart *chart);
int chart_least_width(const Chart *chart);

void chart_draw(const Chart *chart, double beat, double seconds, Pane pane);

#endif
