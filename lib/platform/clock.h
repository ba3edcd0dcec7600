// The system's clocks. Times are seconds on the steady clock of the public wend_now().
#ifndef WEND_PLATFORM_CLOCK_H
#define WEND_PLATFORM_CLOCK_H

#include <wend/player.h>

#define MILLISECOND 0.001

void wend_sleep_until(double deadline);

static inline void wend_sleep(double seconds)
{
    wend_sleep_until(wend_now() + seconds);
}

// Nanoseconds since 1970.
uint64_t wend_calendar_time(void);

#endif
