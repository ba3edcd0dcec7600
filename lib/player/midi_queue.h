// Timed MIDI messages on their way from the clock's thread to a port's sender. When it is full it
// turns new notes away, but the off of every note that it took has a place kept for it.
#ifndef WEND_PLAYER_MIDI_QUEUE_H
#define WEND_PLAYER_MIDI_QUEUE_H

#include "base/ring.h"
#include "player/timeline.h"

typedef struct MidiQueue {
    Ring ring; // of TimedMessage, which the reader takes directly
    size_t reserved_count;
    bool off_reserved[MIDI_VOICES]; // its on was taken, and its off is still to come
} MidiQueue;

// False if there is no memory.
bool wend_midi_queue_init(MidiQueue *queue);
void wend_midi_queue_free(MidiQueue *queue);

// For the writer, whose ons and offs alternate on each voice. It never waits.
void wend_midi_queue_push(MidiQueue *queue, double time, MidiMessage message);

#endif
