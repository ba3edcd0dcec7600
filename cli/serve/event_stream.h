// The stream of server-sent events. It is written once, into a ring that each listener reads at
// its own pace. The writer never waits for a listener: one that falls behind the ring is dropped.
#ifndef CLI_SERVE_EVENT_STREAM_H
#define CLI_SERVE_EVENT_STREAM_H

#include <stddef.h>

typedef struct Feed Feed;
typedef struct Listener Listener;

Feed *feed_new(void);

// `bytes` are whole events.
void feed_write(Feed *feed, const char *bytes, size_t length);

// Listeners get what is left, and then the end.
void feed_close(Feed *feed);

// Once every listener has left.
void feed_free(Feed *feed);

// A listener who hears what is written from now on, or null if there are too many.
Listener *feed_join(Feed *feed);

// Waits for more of the stream, and returns its length, or 0 once the listener is done for.
size_t feed_read(Listener *listener, char *buffer, size_t size);

void feed_leave(Listener *listener);

#endif
