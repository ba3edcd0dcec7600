// A meter as the pulses that a foot taps, and a style's one-bar patterns fitted to any of them.
#ifndef WEND_COMPOSE_PULSE_H
#define WEND_COMPOSE_PULSE_H

#include "base/ticks.h"

enum {
    MAX_BAR_PULSES = 7,
    MAX_PULSE_SLOTS = 12,
    MAX_BAR_SLOTS = MAX_BAR_PULSES * MAX_PULSE_SLOTS,
};

// A bar of `count` equal pulses, but that the last may be another length, as in 7/8.
typedef struct PulseMeter {
    int32_t count;
    int32_t length, last_length; // in ticks
    int32_t unit;                // the eighth of 6/8 or 7/8; 0 where pulses divide freely
} PulseMeter;

typedef struct TunePulse {
    int32_t at, length; // in ticks
    int32_t units;      // that it holds; 0 if it divides freely
} TunePulse;

// One character of a pattern, with its time.
typedef struct StyleSlot {
    int32_t at, length;
    char mark;
} StyleSlot;

// A style whose own meter is `compound` feels 3/8 as one pulse, and any other as three.
PulseMeter wend_pulse_meter(int32_t count, int32_t unit, bool compound);

int32_t wend_pulse_bar_length(const PulseMeter *meter);

// The pulse at which the second half of a bar starts: the third of 3/4 and 4/4, the fourth of 5/4.
static inline int32_t wend_pulse_halfway(int32_t count)
{
    return (count + 1) / 2;
}

// Spreads a pattern, which has a word for each pulse of its own meter, over these pulses. Returns
// the number of slots, at most MAX_BAR_SLOTS.
int32_t wend_pulse_fit(const char *pattern, const TunePulse *pulses, int32_t count,
                       StyleSlot *slots);

// How many of these pulses the pattern covers without being stretched.
int32_t wend_pulse_span(const char *pattern, const TunePulse *pulses, int32_t count);

#endif
