// A fixed number of worker threads, with a short queue in front of them.
#ifndef CLI_SERVE_WORKER_POOL_H
#define CLI_SERVE_WORKER_POOL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Pool Pool;

// `humble` workers give way to the process's other threads. Null if they cannot be started.
Pool *pool_new(uint32_t workers, bool humble);

// Has a worker call `work`, and waits for it to return. False if it was never called, because the
// queue was full or no worker came free in time.
bool pool_run(Pool *pool, void (*work)(void *user), void *user);

// Once no thread is in pool_run().
void pool_free(Pool *pool);

#endif
