#include "engine/event_queue.h"

#include "base/macros.h"

bool wend_event_queue_init(EventQueue *queue, size_t capacity)
{
    queue->reserved = 1;
    return wend_ring_init(&queue->ring, capacity, sizeof(WendEvent));
}

void wend_event_queue_free(EventQueue *queue)
{
    wend_ring_free(&queue->ring);
}

static bool admit_note(EventQueue *queue, const WendEvent *event, size_t room)
{
    bool *owes_off = &queue->owes_off[event->deck % 2][event->track][event->note.key];
    if (event->type == WEND_EVENT_NOTE) {
        *owes_off = room >= 2;
        queue->reserved += *owes_off;
    } else {
        queue->reserved -= *owes_off;
    }
    return *owes_off;
}

static bool admit_pass(EventQueue *queue, const WendEvent *event, size_t room)
{
    const bool starts = event->type == WEND_EVENT_AUDIO;
    uint32_t *owed = queue->owed_passes[event->deck % 2][event->track];
    for (size_t i = 0; i < WEND_MAX_PASSES && (!starts || room >= 2); i++) {
        if (owed[i] == (starts ? 0 : event->audio.id)) {
            owed[i] = starts ? event->audio.id : 0;
            queue->reserved = starts ? queue->reserved + 1 : queue->reserved - 1;
            return true;
        }
    }
    return false;
}

static bool admit(EventQueue *queue, const WendEvent *event)
{
    const bool full = atomic_load(&queue->ring.read) < atomic_load(&queue->full_until);
    const size_t free_places = full ? 0 : wend_ring_room(&queue->ring);
    const size_t room =
        free_places - MIN(free_places, queue->reserved); // an end may have its place
    switch (event->type) {
    case WEND_EVENT_NOTE:
    case WEND_EVENT_NOTE_OFF:
        return admit_note(queue, event, room);
    case WEND_EVENT_AUDIO:
    case WEND_EVENT_AUDIO_OFF:
        return admit_pass(queue, event, room);
    default:
        return event->type == WEND_EVENT_END || room >= 1;
    }
}

bool wend_event_queue_push(EventQueue *queue, const WendEvent *event)
{
    const bool pushed = admit(queue, event) && wend_ring_push(&queue->ring, event);
    queue->dropped += !pushed;
    return pushed;
}

const WendEvent *wend_event_queue_next(EventQueue *queue, double until)
{
    if (queue->lent) {
        wend_ring_pop(&queue->ring);
    }
    const WendEvent *event = wend_ring_peek(&queue->ring);
    const bool held_back = queue->previewing && atomic_load(&queue->ring.read) >= queue->previewed;
    queue->lent = event && !held_back && !(event->seconds > until);
    queue->previewing &= queue->lent;
    return queue->lent ? event : NULL;
}

const WendEvent *wend_event_queue_preview(EventQueue *queue)
{
    const uint64_t unpolled = atomic_load(&queue->ring.read) + queue->lent;
    const uint64_t number = MAX(queue->previewed, unpolled);
    const WendEvent *event = wend_ring_at(&queue->ring, number);
    queue->previewed = number + (event != NULL);
    queue->previewing = true;
    return event;
}
