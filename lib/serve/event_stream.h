// The stream of server-sent events. It is written once, into a ring that each listener reads at
// its own pace. The writer never waits for a listener: one that falls behind the ring is dropped.
#ifndef WEND_SERVE_EVENT_STREAM_H
#define WEND_SERVE_EVENT_STREAM_H

#include <stddef.h>

typedef struct EventStream EventStream;
typedef struct Listener Listener;

// Null if there is no memory.
EventStream *wend_event_stream_new(void);

// `bytes` are whole events.
void wend_event_stream_write(EventStream *stream, const char *bytes, size_t length);

// Listeners get what is left, and then the end.
void wend_event_stream_close(EventStream *stream);

// Once every listener has left. Accepts null.
void wend_event_stream_free(EventStream *stream);

// A listener that gets what is written from now on, or null if there are too many or no memory.
Listener *wend_event_stream_join(EventStream *stream);

// Waits for more of the stream, and returns its length, or 0 if the stream has ended or the
// listener is too far behind.
size_t wend_event_stream_read(Listener *listener, char *buffer, size_t size);

void wend_event_stream_leave(Listener *listener);

#endif
