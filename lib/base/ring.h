// A bounded queue between one writing thread and one reading thread. Neither ever waits.
#ifndef WEND_BASE_RING_H
#define WEND_BASE_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Ring {
    unsigned char *items;
    size_t item_size;
    size_t capacity;          // a power of two
    _Atomic uint64_t written; // items ever pushed
    _Atomic uint64_t read;    // items ever popped
} Ring;

// Makes room for at least `capacity` items. False if there is no memory.
bool wend_ring_init(Ring *ring, size_t capacity, size_t item_size);
void wend_ring_free(Ring *ring);

// For the writer: the number of pushes that are sure to succeed, and a push (false if full).
size_t wend_ring_room(const Ring *ring);
bool wend_ring_push(Ring *ring, const void *item);

// For the reader: the oldest item (null if empty), which stays in place until it is popped.
const void *wend_ring_peek(const Ring *ring);
void wend_ring_pop(Ring *ring);

// For the reader: the item that was pushed after `number` others, which must not have been popped;
// or null if it is still to come.
const void *wend_ring_at(const Ring *ring, uint64_t number);

#endif
