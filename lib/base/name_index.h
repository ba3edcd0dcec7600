// Names numbered in the order that they were added, and found in constant time.
#ifndef WEND_BASE_NAME_INDEX_H
#define WEND_BASE_NAME_INDEX_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define NOT_FOUND (-1)

// All zeros is an index with no room.
typedef struct NameIndex {
    const char **names;
    int32_t count;
    int32_t *buckets; // a name's number plus 1, or 0
    size_t bucket_count;
} NameIndex;

// Makes room for `capacity` names. False if there is no memory.
bool wend_name_index_init(NameIndex *index, Arena *arena, size_t capacity);

// The name's number, or NOT_FOUND.
int32_t wend_name_index_find(const NameIndex *index, const char *name, size_t length);

// Numbers a name that is not there yet. The index keeps the pointer.
int32_t wend_name_index_add(NameIndex *index, const char *name);

#endif
