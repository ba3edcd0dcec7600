#include "platform/clock.h"

#include <time.h>

double wend_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static struct timespec to_timespec(double seconds)
{
    const time_t whole = (time_t)seconds;
    return (struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)};
}

void wend_sleep_until(double deadline)
{
    double now = wend_now();
    while (now < deadline) {
#ifdef __APPLE__ // it has no clock_nanosleep()
        const struct timespec span = to_timespec(deadline - now);
        nanosleep(&span, NULL);
#else
        const struct timespec end = to_timespec(deadline);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
#endif
        now = wend_now();
    }
}

uint64_t wend_calendar_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
