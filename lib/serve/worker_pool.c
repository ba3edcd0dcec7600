#include "worker_pool.h"

#include "service_limits.h"
#include "thread.h"

#include <wend/player.h>
#include <wend/serve.h>

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum {
    NANOSECONDS = 1000000000,
    CHECK_NANOSECONDS = NANOSECONDS / 20,
    LOW_PRIORITY_NICENESS = 5,
};

// It lives on the stack of the thread that waits for it.
typedef struct Task {
    void (*work)(void *user);
    void *user;
    bool taken;
    bool done;
    pthread_cond_t finished;
    struct Task *next;
} Task;

struct WorkerPool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Task *queue;
    uint32_t task_count; // waiting or running
    bool low_priority;
    bool closing;
    uint32_t worker_count;
    pthread_t workers[WEND_MAX_WORKERS];
};

// The link that leads to `task`; for null, the end of the queue.
static Task **link_to(WorkerPool *pool, const Task *task)
{
    Task **link = &pool->queue;
    while (*link != task) {
        link = &(*link)->next;
    }
    return link;
}

static void *serve_queue(void *user)
{
    WorkerPool *pool = user;
#ifdef __linux__ // elsewhere this would slow the whole process
    if (pool->low_priority) {
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + LOW_PRIORITY_NICENESS);
    }
#endif
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        Task *task = pool->queue;
        if (!task) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        pool->queue = task->next;
        task->taken = true;
        pthread_mutex_unlock(&pool->lock);
        task->work(task->user);
        pthread_mutex_lock(&pool->lock);
        task->done = true;
        pthread_cond_signal(&task->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

WorkerPool *wend_worker_pool_new(uint32_t workers, bool low_priority)
{
    WorkerPool *pool = calloc(1, sizeof *pool);
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    pool->low_priority = low_priority;
    while (pool->worker_count < workers &&
           wend_service_thread_start(&pool->workers[pool->worker_count], serve_queue, pool)) {
        pool->worker_count++;
    }
    if (pool->worker_count < workers) {
        wend_worker_pool_free(pool);
        return NULL;
    }
    return pool;
}

static void wait_briefly(WorkerPool *pool, Task *task)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += CHECK_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS;
    deadline.tv_nsec %= NANOSECONDS;
    pthread_cond_timedwait(&task->finished, &pool->lock, &deadline);
}

static void await(WorkerPool *pool, Task *task, bool (*is_wanted)(void *user))
{
    const double deadline = wend_now() + MAX_WAIT_SECONDS;
    while (!task->done) {
        if ((!is_wanted(task->user) || wend_now() > deadline) && !task->taken) {
            *link_to(pool, task) = task->next;
            return;
        }
        wait_briefly(pool, task);
    }
}

bool wend_worker_pool_run(WorkerPool *pool, void (*work)(void *user), bool (*is_wanted)(void *user),
                          void *user)
{
    Task task = {.work = work, .user = user};
    pthread_cond_init(&task.finished, NULL);
    pthread_mutex_lock(&pool->lock);
    if (pool->task_count < pool->worker_count + MAX_WAITING_RENDERS) {
        pool->task_count++;
        *link_to(pool, NULL) = &task;
        pthread_cond_signal(&pool->changed);
        await(pool, &task, is_wanted);
        pool->task_count--;
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&task.finished);
    return task.done;
}

void wend_worker_pool_free(WorkerPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        pthread_join(pool->workers[i], NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
