#include "base/arena.h"

#include "base/macros.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Blocks double, so that one command takes little room and a large song few calls.
enum {
    FIRST_BLOCK = 512,
    LARGEST_BLOCK = 256 * 1024,
};

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
} ArenaBlock;

static ArenaBlock *add_block(Arena *arena, size_t needed)
{
    const size_t doubled = arena->newest ? 2 * arena->newest->capacity : FIRST_BLOCK;
    const size_t capacity = MAX(needed, MIN(doubled, LARGEST_BLOCK));
    ArenaBlock *block = calloc(1, sizeof *block + capacity);
    if (block) {
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
        arena->size += capacity;
    }
    return block;
}

void *wend_arena_alloc(Arena *arena, size_t count, size_t size)
{
    if (count > SIZE_MAX / 4 / size) {
        return NULL;
    }
    const size_t unit = alignof(max_align_t);
    const size_t needed = (count * size + unit - 1) / unit * unit;
    ArenaBlock *block = arena->newest;
    if (!block || block->capacity - block->used < needed) {
        block = add_block(arena, needed);
    }
    if (!block) {
        return NULL;
    }
    block->used += needed;
    return block->bytes + block->used - needed;
}

char *wend_arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = ARENA_NEW(arena, char, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

bool wend_arena_nest(Arena *inner, Arena *outer, size_t size)
{
    *inner = (Arena){wend_arena_alloc(outer, 1, sizeof(ArenaBlock) + size), size};
    if (inner->newest) {
        inner->newest->capacity = size;
    }
    return inner->newest != NULL;
}

void wend_arena_free(Arena *arena)
{
    ArenaBlock *block = arena->newest;
    *arena = (Arena){0}; // first, because the arena may live in one of its own blocks
    while (block) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}
