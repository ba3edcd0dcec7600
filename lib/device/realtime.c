#include "device/realtime.h"

#include "base/diagnostics.h"

#include <signal.h>
#include <time.h>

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
