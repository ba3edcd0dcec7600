// Starting the service's threads.
#ifndef WEND_SERVE_THREAD_H
#define WEND_SERVE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

enum {
    THREAD_STACK_BYTES =
        8 << 20 // as for a main thread; some systems give others a sixteenth of that
};

// False if it cannot start.
static inline bool wend_service_thread_start(pthread_t *thread, void *(*run)(void *), void *user)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    const bool started = pthread_create(thread, &attributes, run, user) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

#endif
