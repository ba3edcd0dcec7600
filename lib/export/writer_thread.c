#include "export/writer_thread.h"

#include "base/diagnostics.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    DIRECT_EVENTS = 20000, // a millisecond's work, before which a thread would not pay
    CRATE_EVENTS = 1024,
    CRATES = 8,
};

typedef struct Crate {
    int count;
    WendEvent events[CRATE_EVENTS];
} Crate;

typedef struct Relay {
    EventWriter writer;
    EventWriter *inner;
    int64_t direct_count;
    Crate *crates; // a ring; null until the thread runs
    Crate *open;   // the one that is being filled
    pthread_t thread;
    pthread_mutex_t lock; // over the rest
    pthread_cond_t changed;
    uint64_t sent; // crates
    uint64_t taken;
    bool closing;
    WendStatus status;          // of the thread's first failure
    WendDiagnostics *complaint; // and its reason
} Relay;

static WendStatus unpack(EventWriter *inner, Crate *crate, WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (int i = 0; i < crate->count && !status; i++) {
        status = inner->handle(inner, &crate->events[i], diagnostics);
    }
    return status;
}

static void *take_crates(void *user)
{
    Relay *relay = user;
    pthread_mutex_lock(&relay->lock);
    while (!relay->closing && !relay->status) {
        if (relay->taken == relay->sent) {
            pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }
        Crate *crate = &relay->crates[relay->taken % CRATES];
        pthread_mutex_unlock(&relay->lock);
        const WendStatus status = unpack(relay->inner, crate, relay->complaint);
        pthread_mutex_lock(&relay->lock);
        relay->status = status;
        relay->taken++;
        pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

// If it cannot start, the events go on being handled directly.
static void start(Relay *relay)
{
    relay->complaint = wend_diagnostics_new();
    relay->crates = relay->complaint ? calloc(CRATES, sizeof *relay->crates) : NULL;
    if (relay->crates && pthread_create(&relay->thread, NULL, take_crates, relay) != 0) {
        free(relay->crates);
        relay->crates = NULL;
    }
    relay->open = relay->crates;
}

// Hands `count` crates to the thread, and waits until at most `backlog` are left with it.
static WendStatus hand_over(Relay *relay, uint64_t count, uint64_t backlog,
                            WendDiagnostics *diagnostics)
{
    pthread_mutex_lock(&relay->lock);
    relay->sent += count;
    if (count > 0) {
        pthread_cond_signal(&relay->changed);
    }
    while (relay->sent - relay->taken > backlog && !relay->status) {
        pthread_cond_wait(&relay->changed, &relay->lock);
    }
    const WendStatus status = relay->status;
    pthread_mutex_unlock(&relay->lock);
    if (!status) {
        return WEND_OK;
    }
    const WendDiagnostic *reason = wend_diagnostics_get(relay->complaint, 0);
    return reason ? wend_report(diagnostics, status, NULL, "%s", reason->message)
                  : wend_report_no_memory(diagnostics);
}

static WendStatus send(Relay *relay, WendDiagnostics *diagnostics)
{
    const WendStatus status = hand_over(relay, 1, CRATES - 1, diagnostics);
    if (!status) {
        relay->open = &relay->crates[relay->sent % CRATES];
        relay->open->count = 0;
    }
    return status;
}

// Brings the inner writer up to date, and leaves it to this thread.
static WendStatus catch_up(Relay *relay, WendDiagnostics *diagnostics)
{
    if (!relay->open) {
        return WEND_OK;
    }
    WendStatus status = hand_over(relay, 0, 0, diagnostics);
    status = status ? status : unpack(relay->inner, relay->open, diagnostics);
    relay->open->count = 0;
    return status;
}

static bool can_wait(WendEventType type)
{
    return type == WEND_EVENT_NOTE || type == WEND_EVENT_NOTE_OFF || type == WEND_EVENT_BEAT ||
           type == WEND_EVENT_BAR || type == WEND_EVENT_GAIN || type == WEND_EVENT_CONTROL;
}

static WendStatus handle(EventWriter *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    Relay *relay = (Relay *)writer;
    Crate *crate = relay->open;
    if (crate && can_wait(event->type)) {
        crate->events[crate->count++] = *event;
        return crate->count < CRATE_EVENTS ? WEND_OK : send(relay, diagnostics);
    }
    const WendStatus status = catch_up(relay, diagnostics);
    if (++relay->direct_count == DIRECT_EVENTS) {
        start(relay);
    }
    return status ? status : relay->inner->handle(relay->inner, event, diagnostics);
}

static WendStatus finish(EventWriter *writer, WendDiagnostics *diagnostics)
{
    Relay *relay = (Relay *)writer;
    const WendStatus status = catch_up(relay, diagnostics);
    return status ? status : relay->inner->finish(relay->inner, diagnostics);
}

static void destroy(EventWriter *writer)
{
    Relay *relay = (Relay *)writer;
    if (relay->crates) {
        pthread_mutex_lock(&relay->lock);
        relay->closing = true;
        pthread_cond_signal(&relay->changed);
        pthread_mutex_unlock(&relay->lock);
        pthread_join(relay->thread, NULL);
    }
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    relay->inner->free(relay->inner);
    wend_diagnostics_free(relay->complaint);
    free(relay->crates);
    free(relay);
}

EventWriter *wend_writer_thread_new(EventWriter *inner)
{
    Relay *relay = inner ? malloc(sizeof *relay) : NULL;
    if (relay) {
        *relay = (Relay){.writer = {handle, finish, destroy},
                         .inner = inner,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    } else if (inner) {
        inner->free(inner);
    }
    return (EventWriter *)relay;
}
