// Deadlines on the clock of wend_now(), and the threads that keep them.
#ifndef WEND_DEVICE_REALTIME_H
#define WEND_DEVICE_REALTIME_H

#include <wend/player.h>

#include <pthread.h>

#define MILLISECOND 0.001

void wend_sleep_until(double deadline);

static inline void wend_sleep(double seconds)
{
    wend_sleep_until(wend_now() + seconds);
}

// Starts a thread that leaves every signal to the host's own. Errors: MEMORY.
WendStatus wend_thread_start(pthread_t *thread, void *(*run)(void *user), void *user,
                             WendDiagnostics *diagnostics);

#endif
