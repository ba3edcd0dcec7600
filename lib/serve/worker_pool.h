// A fixed number of worker threads, with a short queue in front of them.
#ifndef WEND_SERVE_WORKER_POOL_H
#define WEND_SERVE_WORKER_POOL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct WorkerPool WorkerPool;

// `low_priority` workers run at a higher niceness than other threads. Null if they cannot be
// started.
WorkerPool *wend_worker_pool_new(uint32_t workers, bool low_priority);

// Has a worker call `work`, and waits for it to return. Meanwhile this thread calls `is_wanted`
// many times a second, and work that is no longer wanted leaves the queue. False if `work` was
// never called: for that reason, or because the queue was full or no worker came free in time.
bool wend_worker_pool_run(WorkerPool *pool, void (*work)(void *user), bool (*is_wanted)(void *user),
                          void *user);

// Once no thread is in wend_worker_pool_run().
void wend_worker_pool_free(WorkerPool *pool);

#endif
