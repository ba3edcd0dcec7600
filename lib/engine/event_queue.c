#include "engine/event_queue.h"

bool wend_event_queue_init(EventQueue *queue, size_t capacity)
{
    queue->reserved = 1;
    return wend_ring_init(&queue->ring, capacity, sizeof(WendEvent));
}

void wend_event_queue_free(EventQueue *queue)
{
    wend_ring_free(&queue->ring);
}

static bool admit(EventQueue *queue, const WendEvent *event)
{
    const size_t room = wend_ring_room(&queue->ring) - queue->reserved;
    if (event->type != WEND_EVENT_NOTE && event->type != WEND_EVENT_NOTE_OFF) {
        return event->type == WEND_EVENT_END || room >= 1;
    }
    bool *owes_off = &queue->owes_off[event->track][event->note.key];
    if (event->type == WEND_EVENT_NOTE) {
        *owes_off = room >= 2;
        queue->reserved += *owes_off;
    } else {
        queue->reserved -= *owes_off;
    }
    return *owes_off;
}

bool wend_event_queue_push(EventQueue *queue, const WendEvent *event)
{
    const bool pushed = admit(queue, event) && wend_ring_push(&queue->ring, event);
    queue->dropped += !pushed;
    return pushed;
}

const WendEvent *wend_event_queue_next(EventQueue *queue)
{
    if (queue->lent) {
        wend_ring_pop(&queue->ring);
    }
    const WendEvent *event = wend_ring_peek(&queue->ring);
    queue->lent = event != NULL;
    return event;
}
