// Musical time in whole ticks, and real time in whole microseconds.
#ifndef WEND_BASE_TICKS_H
#define WEND_BASE_TICKS_H

#include <wend/common.h>

#include <math.h>

typedef int64_t Tick;
typedef int64_t Micros;

// Beats in a thousand minutes: a whole number, so that every machine agrees on every time.
typedef int32_t Tempo;

#define BEAT ((Tick)WEND_TICKS_PER_BEAT)
#define WHOLE_NOTE (4 * BEAT)
#define SECOND ((Micros)1000000)
#define ONE_BPM 1000

// Later than anything, with room left to add to.
#define NEVER (INT64_MAX / 4)

typedef enum DurationUnit {
    IN_TICKS,
    IN_BARS,
    IN_MICROS,
} DurationUnit;

// A length as it was written: bars follow the meter, and seconds ignore the tempo.
typedef struct Duration {
    DurationUnit unit;
    double amount;
} Duration;

// A point in time, by one clock or the other.
typedef struct Moment {
    bool in_micros;
    int64_t value;
} Moment;

// Division that rounds down, where C's rounds toward zero. The divisor is positive.
static inline int64_t wend_floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t wend_floor_mod(int64_t value, int64_t divisor)
{
    return value - wend_floor_div(value, divisor) * divisor;
}

// The length of `ticks`, to the nearest microsecond.
Micros wend_ticks_to_micros(Tick ticks, Tempo tempo);

// The fewest ticks that last at least `micros`.
Tick wend_micros_to_ticks(Micros micros, Tempo tempo);

Tick wend_duration_ticks(Duration duration, Tick bar, Tempo tempo);
Micros wend_duration_micros(Duration duration, Tick bar, Tempo tempo);

#endif
