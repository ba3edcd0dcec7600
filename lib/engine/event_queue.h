// Events on their way from the clock thread to the polling thread. When the queue is full it drops
// events, but never the end, and never the off of a note or pass that it let through.
#ifndef WEND_ENGINE_EVENT_QUEUE_H
#define WEND_ENGINE_EVENT_QUEUE_H

#include "base/ring.h"
#include "theory/pitch.h"

#include <wend/event.h>
#include <wend/song.h>

typedef struct EventQueue {
    Ring ring;
    // The writer's.
    size_t reserved; // places kept for offs that are owed, and for the end
    // For each of two decks.
    bool owes_off[2][WEND_MAX_TRACKS][KEY_COUNT];
    uint32_t owed_passes[2][WEND_MAX_TRACKS][WEND_MAX_PASSES]; // ids, or 0
    uint64_t dropped;
    // Set by a control thread: the queue counts as full until the reader has reached this place.
    _Atomic uint64_t full_until;
    // The reader's. The event that it is looking at stays in the ring until it asks for the next.
    bool lent;
    uint64_t previewed; // the number in the ring of the next event to preview
    bool previewing;    // polling stops there
} EventQueue;

// False if there is no memory.
bool wend_event_queue_init(EventQueue *queue, size_t capacity);
void wend_event_queue_free(EventQueue *queue);

// False if the event was dropped.
bool wend_event_queue_push(EventQueue *queue, const WendEvent *event);

// The next event, unless it is later than `until`, in the performance's seconds.
const WendEvent *wend_event_queue_next(EventQueue *queue, double until);

const WendEvent *wend_event_queue_preview(EventQueue *queue);

#endif
