#include "export/writer_thread.h"

#include "base/diagnostics.h"
#include "platform/thread.h"

#include <stdlib.h>

enum {
    DIRECT_EVENTS = 20000, // a millisecond's work, before which a thread is not worth starting
    BUFFER_EVENTS = 1024,
    BUFFERS = 8,
};

typedef struct EventBuffer {
    int count;
    WendEvent events[BUFFER_EVENTS];
} EventBuffer;

typedef struct WriterThread {
    EventWriter writer;
    EventWriter *inner;
    int64_t direct_count;
    EventBuffer *buffers; // a ring; null until the thread runs
    EventBuffer *open;    // the one that is being filled
    Thread thread;
    Mutex lock; // over the rest
    ConditionVariable changed;
    uint64_t sent; // buffers
    uint64_t written;
    bool closing;
    WendStatus status;            // of the thread's first failure
    WendDiagnostics *diagnostics; // and its reason
} WriterThread;

static WendStatus write_buffer(EventWriter *inner, EventBuffer *buffer,
                               WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (int i = 0; i < buffer->count && !status; i++) {
        status = inner->handle(inner, &buffer->events[i], diagnostics);
    }
    return status;
}

static void run_thread(void *user)
{
    WriterThread *self = user;
    wend_mutex_lock(&self->lock);
    while (!self->closing && !self->status) {
        if (self->written == self->sent) {
            wend_condvar_wait(&self->changed, &self->lock);
            continue;
        }
        EventBuffer *buffer = &self->buffers[self->written % BUFFERS];
        wend_mutex_unlock(&self->lock);
        const WendStatus status = write_buffer(self->inner, buffer, self->diagnostics);
        wend_mutex_lock(&self->lock);
        self->status = status;
        self->written++;
        wend_condvar_broadcast(&self->changed);
    }
    wend_mutex_unlock(&self->lock);
}

// If it cannot start, the events go on being handled directly.
static void start(WriterThread *self)
{
    self->diagnostics = wend_diagnostics_new();
    self->buffers = self->diagnostics ? calloc(BUFFERS, sizeof *self->buffers) : NULL;
    if (self->buffers && !wend_thread_start(&self->thread, run_thread, self)) {
        free(self->buffers);
        self->buffers = NULL;
    }
    self->open = self->buffers;
}

// Hands `count` buffers to the thread, and waits until at most `backlog` are left with it.
static WendStatus hand_over(WriterThread *self, uint64_t count, uint64_t backlog,
                            WendDiagnostics *diagnostics)
{
    wend_mutex_lock(&self->lock);
    self->sent += count;
    if (count > 0) {
        wend_condvar_broadcast(&self->changed);
    }
    while (self->sent - self->written > backlog && !self->status) {
        wend_condvar_wait(&self->changed, &self->lock);
    }
    const WendStatus status = self->status;
    wend_mutex_unlock(&self->lock);
    if (!status) {
        return WEND_OK;
    }
    const WendDiagnostic *reason = wend_diagnostics_get(self->diagnostics, 0);
    return reason ? wend_report(diagnostics, status, NULL, "%s", reason->message)
                  : wend_report_no_memory(diagnostics);
}

static WendStatus send_buffer(WriterThread *self, WendDiagnostics *diagnostics)
{
    const WendStatus status = hand_over(self, 1, BUFFERS - 1, diagnostics);
    if (!status) {
        self->open = &self->buffers[self->sent % BUFFERS];
        self->open->count = 0;
    }
    return status;
}

// Brings the inner writer up to date, and leaves it to this thread.
static WendStatus catch_up(WriterThread *self, WendDiagnostics *diagnostics)
{
    if (!self->open) {
        return WEND_OK;
    }
    WendStatus status = hand_over(self, 0, 0, diagnostics);
    status = status ? status : write_buffer(self->inner, self->open, diagnostics);
    self->open->count = 0;
    return status;
}

static bool can_wait(WendEventType type)
{
    return type == WEND_EVENT_NOTE || type == WEND_EVENT_NOTE_OFF || type == WEND_EVENT_GAIN ||
           type == WEND_EVENT_CONTROL;
}

static WendStatus handle(EventWriter *writer, const WendEvent *event, WendDiagnostics *diagnostics)
{
    WriterThread *self = (WriterThread *)writer;
    EventBuffer *buffer = self->open;
    if (buffer && can_wait(event->type)) {
        buffer->events[buffer->count++] = *event;
        return buffer->count < BUFFER_EVENTS ? WEND_OK : send_buffer(self, diagnostics);
    }
    const WendStatus status = catch_up(self, diagnostics);
    if (++self->direct_count == DIRECT_EVENTS) {
        start(self);
    }
    return status ? status : self->inner->handle(self->inner, event, diagnostics);
}

static WendStatus finish(EventWriter *writer, WendDiagnostics *diagnostics)
{
    WriterThread *self = (WriterThread *)writer;
    const WendStatus status = catch_up(self, diagnostics);
    return status ? status : self->inner->finish(self->inner, diagnostics);
}

static void destroy(EventWriter *writer)
{
    WriterThread *self = (WriterThread *)writer;
    if (self->buffers) {
        wend_mutex_lock(&self->lock);
        self->closing = true;
        wend_condvar_broadcast(&self->changed);
        wend_mutex_unlock(&self->lock);
        wend_thread_join(&self->thread);
    }
    wend_condvar_destroy(&self->changed);
    wend_mutex_destroy(&self->lock);
    self->inner->free(self->inner);
    wend_diagnostics_free(self->diagnostics);
    free(self->buffers);
    free(self);
}

EventWriter *wend_writer_thread_new(EventWriter *inner)
{
    WriterThread *self = inner ? malloc(sizeof *self) : NULL;
    if (self) {
        *self = (WriterThread){.writer = {handle, finish, destroy}, .inner = inner};
        wend_mutex_init(&self->lock);
        wend_condvar_init(&self->changed);
    } else if (inner) {
        inner->free(inner);
    }
    return (EventWriter *)self;
}
