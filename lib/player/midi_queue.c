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
    const size_t spare = wend_ring_room(&queue->ring) - queue->owed_count;
    const int kind = wend_midi_kind(message);
    if (kind != MIDI_NOTE_ON && kind != MIDI_NOTE_OFF) {
        return spare > 0;
    }
    bool *owed = &queue->owed[wend_midi_voice(message)];
    if (kind == MIDI_NOTE_ON) {
        *owed = spare > CONTROLLER_ROOM;
        queue->owed_count += *owed;
        return *owed;
    }
    const bool was_owed = *owed;
    queue->owed_count -= was_owed;
    *owed = false;
    return was_owed;
}

void wend_midi_queue_push(MidiQueue *queue, double time, MidiMessage message)
{
    if (admit(queue, message)) {
        wend_ring_push(&queue->ring, &(TimedMessage){time, message});
    }
}
