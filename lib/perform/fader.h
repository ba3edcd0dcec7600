// Loudness over the performance's time: a track has a fader, and so does the whole song.
#ifndef WEND_PERFORM_FADER_H
#define WEND_PERFORM_FADER_H

#include "perform/stage.h"

// A straight line from one level to another, and flat after.
typedef struct Ramp {
    double from;
    double to;
    Tick start;
    Tick end;
} Ramp;

typedef struct Fader {
    Ramp volume;
    Ramp fade;
    bool has_volume;
} Fader;

// What a track's listeners have been told.
typedef struct GainReport {
    bool jumped; // a level has changed at once
    Tick due;    // when they next need telling, or NEVER
} GainReport;

// At full volume, of which no synth need be told.
Fader wend_fader(void);

double wend_ramp_at(const Ramp *ramp, Tick tick);
double wend_ramp_mean(const Ramp *ramp, Tick from, Tick until);

// Sets off from wherever it is at `now`.
void wend_ramp_move(Ramp *ramp, Tick now, double to, Tick length);

// Emits the gain events that are due for a track.
void wend_gain_report(GainReport *report, const Stage *stage, int32_t track, const Fader *own,
                      const Fader *master);

#endif
