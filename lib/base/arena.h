// Memory that is handed out piece by piece and freed all at once.
#ifndef WEND_BASE_ARENA_H
#define WEND_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

// All zeros is an empty arena.
typedef struct Arena {
    struct ArenaBlock *newest;
    size_t size; // of all its blocks
} Arena;

// Zeroed room for `count` items of `size` bytes, or null.
void *wend_arena_alloc(Arena *arena, size_t count, size_t size);

#define ARENA_NEW(arena, Type, count) ((Type *)wend_arena_alloc(arena, count, sizeof(Type)))

// A terminated copy of `length` bytes, or null.
char *wend_arena_string(Arena *arena, const char *text, size_t length);

// Makes an arena inside another, from which `size` bytes can be had without allocating. It must
// not be freed, or asked for more. False if there is no memory.
bool wend_arena_nest(Arena *inner, Arena *outer, size_t size);

void wend_arena_free(Arena *arena);

#endif
