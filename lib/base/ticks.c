#include "base/ticks.h"

// A tick lasts TICK_NUMERATOR / (TICK_DENOMINATOR * tempo) microseconds.
#define TICK_NUMERATOR ((int64_t)62500000)
#define TICK_DENOMINATOR ((int64_t)21)
_Static_assert((TICK_NUMERATOR * BEAT) == (60 * SECOND * ONE_BPM * TICK_DENOMINATOR),
               "the fraction is a minute over a beat, in its lowest terms");

// No numerator below is larger.
#define MAX_FACTOR TICK_NUMERATOR

// value * numerator / denominator, to the nearest, without the overflow of that product.
static int64_t scale(int64_t value, int64_t numerator, int64_t denominator)
{
    if (value >= 0 && value < INT64_MAX / 2 / MAX_FACTOR) {
        return (value * numerator + denominator / 2) / denominator;
    }
    const int64_t whole = wend_floor_div(value, denominator);
    const int64_t rest = value - whole * denominator;
    return whole * numerator + (rest * numerator + denominator / 2) / denominator;
}

Micros wend_ticks_to_micros(Tick ticks, Tempo tempo)
{
    return scale(ticks, TICK_NUMERATOR, TICK_DENOMINATOR * tempo);
}

Tick wend_micros_to_ticks(Micros micros, Tempo tempo)
{
    const Tick nearest = scale(micros, TICK_DENOMINATOR * tempo, TICK_NUMERATOR);
    return nearest + (wend_ticks_to_micros(nearest, tempo) < micros);
}

Tick wend_duration_ticks(Duration duration, Tick bar, Tempo tempo)
{
    if (duration.unit == IN_MICROS) {
        return wend_micros_to_ticks(llround(duration.amount), tempo);
    }
    return llround(duration.unit == IN_BARS ? duration.amount * (double)bar : duration.amount);
}

Micros wend_duration_micros(Duration duration, Tick bar, Tempo tempo)
{
    if (duration.unit == IN_MICROS) {
        return llround(duration.amount);
    }
    return wend_ticks_to_micros(wend_duration_ticks(duration, bar, tempo), tempo);
}
