#include "platform/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(Mutex) &&
                   sizeof(pthread_cond_t) <= sizeof(ConditionVariable) &&
                   sizeof(pthread_t) <= sizeof(uint64_t),
               "the header keeps too little room for a system type");

void wend_mutex_init(Mutex *mutex)
{
    pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void wend_mutex_destroy(Mutex *mutex)
{
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void wend_mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void wend_mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void wend_condvar_init(ConditionVariable *variable)
{
    pthread_cond_init((pthread_cond_t *)variable, NULL);
}

void wend_condvar_destroy(ConditionVariable *variable)
{
    pthread_cond_destroy((pthread_cond_t *)variable);
}

void wend_condvar_wait(ConditionVariable *variable, Mutex *mutex)
{
    pthread_cond_wait((pthread_cond_t *)variable, (pthread_mutex_t *)mutex);
}

void wend_condvar_broadcast(ConditionVariable *variable)
{
    pthread_cond_broadcast((pthread_cond_t *)variable);
}

static void *run_thread(void *user)
{
    const Thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

bool wend_thread_start(Thread *thread, void (*run)(void *user), void *user)
{
    *thread = (Thread){.run = run, .user = user};
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    pthread_t *handle = (pthread_t *)&thread->system;
    thread->started = pthread_create(handle, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return thread->started;
}

void wend_thread_join(Thread *thread)
{
    if (thread->started) {
        pthread_t handle;
        memcpy(&handle, &thread->system, sizeof handle);
        pthread_join(handle, NULL);
        thread->started = false;
    }
}

void wend_thread_raise_priority(void)
{
#ifdef __linux__
    prctl(PR_SET_TIMERSLACK, 1UL); // or each sleep may be stretched by 50 microseconds
#endif
    // The lowest real-time priority is ahead of ordinary programs, and behind the sound card.
    const struct sched_param priority = {.sched_priority = sched_get_priority_min(SCHED_FIFO)};
    pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority);
}
