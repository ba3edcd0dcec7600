#include "player/clock_filter.h"

#include "base/macros.h"

#include <math.h>

#define MIN_WINDOW 6.0
#define MAX_WINDOW 96.0
#define SHORTEST_PERIOD 0.001
#define NOISE_FLOOR 0.0003 // seconds of error that are ignored, however clean the clock

// One late pulse is probably jitter, so its error is limited. The limit grows while errors keep the
// same sign.
static double limit_error(const ClockFilter *filter, double error)
{
    const double limit = NOISE_FLOOR + 3 * (filter->jitter + fabs(filter->drift));
    return filter->window < MIN_WINDOW ? error : CLAMP(error, -limit, limit);
}

static void adapt(ClockFilter *filter, double error)
{
    if (filter->window > 2) {
        const double share = 1 / fmin(filter->window - 2, 16);
        filter->jitter += share * (fabs(error - filter->error) - filter->jitter);
        filter->drift += (error - filter->drift) / 4;
        filter->error = error;
    }
    if (filter->window >= MIN_WINDOW && fabs(filter->drift) > NOISE_FLOOR + filter->jitter) {
        filter->window = fmax(0.7 * filter->window, MIN_WINDOW);
    }
}

// These gains make it a least-squares fit through the last `n` pulses.
void wend_clock_filter_add(ClockFilter *filter, double time)
{
    filter->window = fmin(filter->window + 1, MAX_WINDOW);
    if (filter->window == 1) {
        filter->time = time;
        return;
    }
    const double error = limit_error(filter, time - filter->time - filter->period);
    adapt(filter, error);
    const double n = filter->window;
    const double step = filter->period + error * 2 * (2 * n - 1) / (n * (n + 1));
    filter->time += step;
    filter->span += step;
    filter->period = fmax(filter->period + error * 6 / (n * (n + 1)), SHORTEST_PERIOD);
}

void wend_clock_filter_restart(ClockFilter *filter, double time)
{
    filter->time = time;
    filter->window = CLAMP(filter->window, 1, 2 * MIN_WINDOW);
    filter->drift = 0;
}
