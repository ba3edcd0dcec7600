#include "event_stream.h"

#include "service_limits.h"
#include "strbuf.h"
#include "waiting.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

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
    EventStream *feed;
    uint64_t read;
    bool greeted;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

EventStream *event_stream_new(void)
{
    EventStream *feed = checked(calloc(1, sizeof *feed));
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->grown, NULL);
    return feed;
}

void event_stream_write(EventStream *feed, const char *bytes, size_t length)
{
    pthread_mutex_lock(&feed->lock);
    for (size_t done = 0, part = 0; done < length; done += part) {
        const size_t place = feed->written % RING_SIZE;
        part = least(length - done, RING_SIZE - place);
        memcpy(feed->ring + place, bytes + done, part);
        feed->written += part;
    }
    pthread_mutex_unlock(&feed->lock);
    pthread_cond_broadcast(&feed->grown);
}

void event_stream_close(EventStream *feed)
{
    pthread_mutex_lock(&feed->lock);
    feed->closed = true;
    pthread_mutex_unlock(&feed->lock);
    pthread_cond_broadcast(&feed->grown);
}

void event_stream_free(EventStream *feed)
{
    pthread_cond_destroy(&feed->grown);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}

Listener *event_stream_join(EventStream *feed)
{
    Listener *listener = NULL;
    pthread_mutex_lock(&feed->lock);
    if (feed->listener_count < MAX_LISTENERS) {
        feed->listener_count++;
        listener = checked(malloc(sizeof *listener));
        *listener = (Listener){.feed = feed, .read = feed->written};
    }
    pthread_mutex_unlock(&feed->lock);
    return listener;
}

size_t event_stream_read(Listener *listener, char *buffer, size_t size)
{
    EventStream *feed = listener->feed;
    const struct timespec deadline = deadline_in(HEARTBEAT_SECONDS);
    pthread_mutex_lock(&feed->lock);
    // Some clients count a stream as open only once it has a body.
    bool beat = !listener->greeted;
    while (!beat && listener->read == feed->written && !feed->closed) {
        beat = pthread_cond_timedwait(&feed->grown, &feed->lock, &deadline) != 0;
    }
    size_t length = 0;
    if (beat) {
        listener->greeted = true;
        length = least(size, sizeof heartbeat - 1);
        memcpy(buffer, heartbeat, length);
    } else if (feed->written - listener->read <= RING_SIZE) {
        const size_t place = listener->read % RING_SIZE;
        length = least(least(size, feed->written - listener->read), RING_SIZE - place);
        memcpy(buffer, feed->ring + place, length);
        listener->read += length;
    }
    pthread_mutex_unlock(&feed->lock);
    return length;
}

void event_stream_leave(Listener *listener)
{
    EventStream *feed = listener->feed;
    pthread_mutex_lock(&feed->lock);
    feed->listener_count--;
    pthread_mutex_unlock(&feed->lock);
    free(listener);
}
