#include "event_stream.h"

#include "service_limits.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    RING_SIZE = MAX_LISTENER_LAG,
    HEARTBEAT_SECONDS = 2,
};

// Only a write shows that a listener has gone, and proxies close a stream that is silent.
static const char heartbeat[] = ":\n\n";

struct EventStream {
    pthread_mutex_t lock;
    pthread_cond_t grown;
    uint64_t written;
    int listener_count;
    bool closed;
    char ring[RING_SIZE];
};

struct Listener {
    EventStream *stream;
    uint64_t read;
    bool started;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

EventStream *wend_event_stream_new(void)
{
    EventStream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        return NULL;
    }
    pthread_mutex_init(&stream->lock, NULL);
    pthread_cond_init(&stream->grown, NULL);
    return stream;
}

void wend_event_stream_write(EventStream *stream, const char *bytes, size_t length)
{
    pthread_mutex_lock(&stream->lock);
    for (size_t done = 0, part = 0; done < length; done += part) {
        const size_t place = stream->written % RING_SIZE;
        part = least(length - done, RING_SIZE - place);
        memcpy(stream->ring + place, bytes + done, part);
        stream->written += part;
    }
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_broadcast(&stream->grown);
}

void wend_event_stream_close(EventStream *stream)
{
    pthread_mutex_lock(&stream->lock);
    stream->closed = true;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_broadcast(&stream->grown);
}

void wend_event_stream_free(EventStream *stream)
{
    if (!stream) {
        return;
    }
    pthread_cond_destroy(&stream->grown);
    pthread_mutex_destroy(&stream->lock);
    free(stream);
}

Listener *wend_event_stream_join(EventStream *stream)
{
    Listener *listener = NULL;
    pthread_mutex_lock(&stream->lock);
    if (stream->listener_count < MAX_LISTENERS && (listener = malloc(sizeof *listener))) {
        stream->listener_count++;
        *listener = (Listener){.stream = stream, .read = stream->written};
    }
    pthread_mutex_unlock(&stream->lock);
    return listener;
}

size_t wend_event_stream_read(Listener *listener, char *buffer, size_t size)
{
    EventStream *stream = listener->stream;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += HEARTBEAT_SECONDS;
    pthread_mutex_lock(&stream->lock);
    // Some clients count a stream as open only once it has a body.
    bool beat = !listener->started;
    while (!beat && listener->read == stream->written && !stream->closed) {
        beat = pthread_cond_timedwait(&stream->grown, &stream->lock, &deadline) != 0;
    }
    size_t length = 0;
    if (beat) {
        listener->started = true;
        length = least(size, sizeof heartbeat - 1);
        memcpy(buffer, heartbeat, length);
    } else if (stream->written - listener->read <= RING_SIZE) {
        const size_t place = listener->read % RING_SIZE;
        length = least(least(size, stream->written - listener->read), RING_SIZE - place);
        memcpy(buffer, stream->ring + place, length);
        listener->read += length;
    }
    pthread_mutex_unlock(&stream->lock);
    return length;
}

void wend_event_stream_leave(Listener *listener)
{
    EventStream *stream = listener->stream;
    pthread_mutex_lock(&stream->lock);
    stream->listener_count--;
    pthread_mutex_unlock(&stream->lock);
    free(listener);
}
