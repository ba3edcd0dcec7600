#include "player/midi_queue.h"

enum {
    CAPACITY = 4 * MIDI_VOICES,
    // Notes are turned away this much sooner than controllers, whose loss would be lasting.
    CONTROLLER_ROOM = 256,
};

bool wend_midi_queue_init(MidiQueue *queue)
{
    *queue = (MidiQueue){0};
    return wend_ring_init(&queue->ring, CAPACITY, sizeof(TimedMessage));
}

void wend_midi_queue_free(MidiQueue *queue)
{
    wend_ring_free(&queue->ring);
}

static bool admit(MidiQueue *queue, MidiMessage message)
{
    const size_t spare = wend_ring_room(&queue->ring) - queue->reserved_count;
    const int kind = wend_midi_kind(message);
    if (kind != MIDI_NOTE_ON && kind != MIDI_NOTE_OFF) {
        return spare > 0;
    }
    bool *off_reserved = &queue->off_reserved[wend_midi_voice(message)];
    if (kind == MIDI_NOTE_ON) {
        *off_reserved = spare > CONTROLLER_ROOM;
        queue->reserved_count += *off_reserved;
        return *off_reserved;
    }
    const bool was_reserved = *off_reserved;
    queue->reserved_count -= was_reserved;
    *off_reserved = false;
    return was_reserved;
}

void wend_midi_queue_push(MidiQueue *queue, double time, MidiMessage message)
{
    if (admit(queue, message)) {
        wend_ring_push(&queue->ring, &(TimedMessage){time, message});
    }
}
