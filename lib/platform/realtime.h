// Deadlines on the clock of wend_now(), and the threads that keep them.
#ifndef WEND_PLATFORM_REALTIME_H
#define WEND_PLATFORM_REALTIME_H

#include <wend/player.h>

#include <pthread.h>

#define MILLISECOND 0.001

void wend_sleep_until(double deadline);

// Asks for this thread to be woken on time, as far as the system and the user's limits allow.
void wend_thread_hurry(void);

// Sleepers are woken late: by microseconds on one machine, and by a millisecond on another. An
// alarm learns by how much, so that its thread spins no longer than it must. It starts zeroed.
typedef struct {
    double oversleep; // the worst of late, in seconds
} Alarm;

void wend_alarm_learn(Alarm *alarm, double overslept);

// How much of a wait to spend awake.
double wend_alarm_spin(const Alarm *alarm, double wait);

// As wend_sleep_until(), and learns from it.
void wend_alarm_sleep_until(Alarm *alarm, double deadline);

// The same, but the last moment is spent awake.
void wend_alarm_wake_at(Alarm *alarm, double deadline);

static inline void wend_sleep(double seconds)
{
    wend_sleep_until(wend_now() + seconds);
}

// Starts a thread that leaves every signal to the host's own. Errors: MEMORY.
WendStatus wend_thread_start(pthread_t *thread, void *(*run)(void *user), void *user,
                             WendDiagnostics *diagnostics);

#endif
