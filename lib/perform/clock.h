// The performance's time, which only goes forward, and the song's, which pause and seek move.
#ifndef WEND_PERFORM_CLOCK_H
#define WEND_PERFORM_CLOCK_H

#include "base/tempo_map.h"

// Changes of tempo and volume that take time are made in steps this long.
#define RAMP_STEP (BEAT / 8)

// How long a volume or a controller takes to follow its param.
#define GLIDE ((Duration){IN_MICROS, 120000})

// One time on the performance's clock, in both units.
typedef struct Instant {
    Tick tick;
    Micros micros;
} Instant;

typedef struct TempoRamp {
    Tempo from;
    Tempo to;
    Moment start;
    Moment end;
    Tick next_step; // NEVER if there is no ramp
} TempoRamp;

typedef struct Clock {
    TempoMap *map; // shared by the songs of a performance
    TempoRamp ramp;
    Tick bar;
    Tick now;
    Micros micros;
    Tick song_now;
    Micros song_micros;
    bool paused;
    Instant in_pauses; // the time that the song has spent in them
} Clock;

Clock wend_clock(TempoMap *map, Tick bar);

// Moves on to `tick`, which is no later than `ramp.next_step`.
void wend_clock_move(Clock *clock, Tick tick);

void wend_clock_set_tempo(Clock *clock, Tempo tempo, Duration over);

// A duration at the present tempo.
Tick wend_clock_ticks(const Clock *clock, Duration duration);
Micros wend_clock_micros(const Clock *clock, Duration duration);

// The end of a duration that starts now. One in seconds stays exact if the tempo changes.
Moment wend_clock_after(const Clock *clock, Duration duration);

// How far the performance's ticks are ahead of the song's.
static inline Tick wend_clock_offset(const Clock *clock)
{
    return clock->now - clock->song_now;
}

#endif
