#include "player/clock_filter.h"

#include "base/macros.h"

#include <math.h>

#define LEAST_MEMORY 6.0
#define MOST_MEMORY 96.0
#define SHORTEST_PERIOD 0.001
#define STEADY 0.0003 // seconds of error that mean nothing, however clean the clock

// One pulse that was held up says little, but each further one on the same side is believed more.
static double believe(const ClockFilter *tracker, double error)
{
    const double limit = STEADY + 3 * (tracker->jitter + fabs(tracker->drift));
    return tracker->memory < LEAST_MEMORY ? error : CLAMP(error, -limit, limit);
}

static void adapt(ClockFilter *tracker, double error)
{
    if (tracker->memory > 2) {
        const double share = 1 / fmin(tracker->memory - 2, 16);
        tracker->jitter += share * (fabs(error - tracker->error) - tracker->jitter);
        tracker->drift += (error - tracker->drift) / 4;
        tracker->error = error;
    }
    if (tracker->memory >= LEAST_MEMORY && fabs(tracker->drift) > STEADY + tracker->jitter) {
        tracker->memory = fmax(0.7 * tracker->memory, LEAST_MEMORY);
    }
}

// These gains make it a least-squares fit through the last `n` pulses.
void wend_clock_filter_hear(ClockFilter *tracker, double time)
{
    tracker->memory = fmin(tracker->memory + 1, MOST_MEMORY);
    if (tracker->memory == 1) {
        tracker->time = time;
        return;
    }
    const double error = believe(tracker, time - tracker->time - tracker->period);
    adapt(tracker, error);
    const double n = tracker->memory;
    const double step = tracker->period + error * 2 * (2 * n - 1) / (n * (n + 1));
    tracker->time += step;
    tracker->span += step;
    tracker->period = fmax(tracker->period + error * 6 / (n * (n + 1)), SHORTEST_PERIOD);
}

void wend_clock_filter_restart(ClockFilter *tracker, double time)
{
    tracker->time = time;
    tracker->memory = CLAMP(tracker->memory, 1, 2 * LEAST_MEMORY);
    tracker->drift = 0;
}
