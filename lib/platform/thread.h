// Threads, mutexes and condition variables. None may be moved or copied while it is in use.
#ifndef WEND_PLATFORM_THREAD_H
#define WEND_PLATFORM_THREAD_H

#include <stdbool.h>
#include <stdint.h>

// In each of these, `system` is room for the system's own type.

typedef struct Mutex {
    uint64_t system[8];
} Mutex;

typedef struct ConditionVariable {
    uint64_t system[8];
} ConditionVariable;

// All zeros is one that is not running.
typedef struct Thread {
    uint64_t system;
    void (*run)(void *user);
    void *user;
    bool started;
} Thread;

void wend_mutex_init(Mutex *mutex);
void wend_mutex_destroy(Mutex *mutex);
void wend_mutex_lock(Mutex *mutex);
void wend_mutex_unlock(Mutex *mutex);

void wend_condvar_init(ConditionVariable *variable);
void wend_condvar_destroy(ConditionVariable *variable);
void wend_condvar_wait(ConditionVariable *variable, Mutex *mutex); // it may return unsignalled
void wend_condvar_broadcast(ConditionVariable *variable);

// The new thread blocks every signal, so that the host's threads get them. False if it cannot
// start.
bool wend_thread_start(Thread *thread, void (*run)(void *user), void *user);

// Waits until `run` has returned. It does nothing to a thread that is not running.
void wend_thread_join(Thread *thread);

// Asks for the calling thread to be woken on time, as far as the user's limits allow.
void wend_thread_raise_priority(void);

#endif
