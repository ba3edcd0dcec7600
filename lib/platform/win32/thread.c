#include "platform/thread.h"

#include <process.h>
#include <windows.h>

// As on Linux, whatever the host's program asks for. It is reserved, and not used until needed.
enum {
    STACK_BYTES = 8 << 20
};

_Static_assert(sizeof(SRWLOCK) <= sizeof(Mutex) &&
                   sizeof(CONDITION_VARIABLE) <= sizeof(ConditionVariable),
               "the header keeps too little room for a system type");

void wend_mutex_init(Mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void wend_mutex_destroy(Mutex *mutex)
{
    (void)mutex;
}

void wend_mutex_lock(Mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void wend_mutex_unlock(Mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void wend_condvar_init(ConditionVariable *variable)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)variable);
}

void wend_condvar_destroy(ConditionVariable *variable)
{
    (void)variable;
}

void wend_condvar_wait(ConditionVariable *variable, Mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)variable, (SRWLOCK *)mutex, INFINITE, 0);
}

void wend_condvar_broadcast(ConditionVariable *variable)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)variable);
}

static unsigned __stdcall run_thread(void *user)
{
    const Thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool wend_thread_start(Thread *thread, void (*run)(void *user), void *user)
{
    *thread = (Thread){.run = run, .user = user};
    thread->system = _beginthreadex(NULL, STACK_BYTES, run_thread, thread,
                                    STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->started = thread->system != 0;
    return thread->started;
}

void wend_thread_join(Thread *thread)
{
    if (thread->started) {
        HANDLE handle = (HANDLE)(uintptr_t)thread->system;
        WaitForSingleObject(handle, INFINITE);
        CloseHandle(handle);
        thread->started = false;
    }
}

void wend_thread_raise_priority(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
}
