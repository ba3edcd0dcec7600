#include "platform/realtime.h"

#include "base/diagnostics.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define SHORTEST_SPIN (0.2 * MILLISECOND)
#define LONGEST_SPIN (2 * MILLISECOND)

// Late wakings are rare, so one is remembered for some hundreds of sleeps.
#define SPIN_DECAY 0.998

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

void wend_thread_hurry(void)
{
#ifdef __linux__
    prctl(PR_SET_TIMERSLACK, 1UL); // or each sleep may be stretched by 50 microseconds
#endif
    // The lowest real-time priority is ahead of ordinary programs, and behind the sound card.
    const struct sched_param priority = {.sched_priority = sched_get_priority_min(SCHED_FIFO)};
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority);
}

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

WendStatus wend_thread_start(pthread_t *thread, void *(*run)(void *user), void *user,
                             WendDiagnostics *diagnostics)
{
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const int error = pthread_create(thread, NULL, run, user);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return error ? wend_report(diagnostics, WEND_ERROR_MEMORY, NULL, "cannot start a thread")
                 : WEND_OK;
}
