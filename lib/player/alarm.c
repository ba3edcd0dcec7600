#include "player/alarm.h"

#include "platform/clock.h"

#include <math.h>

#define SHORTEST_SPIN (0.2 * MILLISECOND)
#define LONGEST_SPIN (2 * MILLISECOND)

// Oversleeping is rare, so each case is remembered for some hundreds of sleeps.
#define SPIN_DECAY 0.998

void wend_alarm_learn(Alarm *alarm, double overslept)
{
    alarm->oversleep = fmax(alarm->oversleep * SPIN_DECAY, fmin(overslept, LONGEST_SPIN));
}

double wend_alarm_spin(const Alarm *alarm, double wait)
{
    // Half of the wait at most, so that dense messages do not take a whole core.
    return fmax(SHORTEST_SPIN, fmin(fmin(2 * alarm->oversleep, LONGEST_SPIN), wait / 2));
}

void wend_alarm_sleep_until(Alarm *alarm, double deadline)
{
    if (wend_now() < deadline) {
        wend_sleep_until(deadline);
        wend_alarm_learn(alarm, wend_now() - deadline);
    }
}

void wend_alarm_wake_at(Alarm *alarm, double deadline)
{
    wend_alarm_sleep_until(alarm, deadline - wend_alarm_spin(alarm, deadline - wend_now()));
    while (wend_now() < deadline) {
    }
}
