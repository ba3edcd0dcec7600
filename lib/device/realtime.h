// Deadlines on the clock of wend_now(), and the threads that keep them.
#ifndef WEND_DEVICE_REALTIME_H
#define WEND_DEVICE_REALTIME_H

#include <wend/player.h>

#include <pthread.h>

#define MILLISECOND 0.001

void wend_sleep_until(double deadline);

// Asks for this thread to be woken on time, as far as the system and the user's limits allow.
void wend_thread_hurry(void);

// As wend_sleep_until(), but the last moment is spent awake, since sleepers are woken late.
void wend_wake_at(double deadline);

static inline void wend_sleep(double seconds)
{
    wend_sleep_until(wend_now() + seconds);
}

// Starts a thread that leaves every signal to the host's own. Errors: MEMORY.
WendStatus wend_thread_start(pthread_t *thread, void *(*run)(void *user), void *user,
                             WendDiagnostics *diagnostics);

#endif
