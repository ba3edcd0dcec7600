#include "base/ring.h"

#include <stdlib.h>
#include <string.h>

bool wend_ring_init(Ring *ring, size_t capacity, size_t item_size)
{
    ring->item_size = item_size;
    ring->capacity = 1;
    while (ring->capacity < capacity) {
        ring->capacity *= 2;
    }
    atomic_init(&ring->written, 0);
    atomic_init(&ring->read, 0);
    ring->items = calloc(ring->capacity, item_size);
    return ring->items != NULL;
}

void wend_ring_free(Ring *ring)
{
    free(ring->items);
    ring->items = NULL;
}

static void *item_at(const Ring *ring, uint64_t position)
{
    return ring->items + (position & (ring->capacity - 1)) * ring->item_size;
}

size_t wend_ring_room(const Ring *ring)
{
    const uint64_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    const uint64_t read = atomic_load_explicit(&ring->read, memory_order_acquire);
    return ring->capacity - (size_t)(written - read);
}

bool wend_ring_push(Ring *ring, const void *item)
{
    if (wend_ring_room(ring) == 0) {
        return false;
    }
    const uint64_t written = atomic_load_explicit(&ring->written, memory_order_relaxed);
    memcpy(item_at(ring, written), item, ring->item_size);
    atomic_store_explicit(&ring->written, written + 1, memory_order_release);
    return true;
}

const void *wend_ring_at(const Ring *ring, uint64_t number)
{
    const uint64_t written = atomic_load_explicit(&ring->written, memory_order_acquire);
    return number < written ? item_at(ring, number) : NULL;
}

const void *wend_ring_peek(const Ring *ring)
{
    return wend_ring_at(ring, atomic_load_explicit(&ring->read, memory_order_relaxed));
}

void wend_ring_pop(Ring *ring)
{
    const uint64_t read = atomic_load_explicit(&ring->read, memory_order_relaxed);
    atomic_store_explicit(&ring->read, read + 1, memory_order_release);
}
