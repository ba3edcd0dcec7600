#include "base/name_index.h"

#include "base/random.h"

#include <string.h>

bool wend_name_index_init(NameIndex *index, Arena *arena, size_t capacity)
{
    *index = (NameIndex){
        .names = ARENA_NEW(arena, const char *, capacity),
        .buckets = ARENA_NEW(arena, int32_t, 2 * capacity + 1),
    };
    index->bucket_count = index->names && index->buckets ? 2 * capacity + 1 : 0;
    return index->bucket_count != 0;
}

// The bucket that has the name, or the empty one where it would go.
static int32_t *bucket_for(const NameIndex *index, const char *name, size_t length)
{
    size_t at = wend_hash_text(0, name, length) % index->bucket_count;
    for (; index->buckets[at]; at = (at + 1) % index->bucket_count) {
        const char *other = index->names[index->buckets[at] - 1];
        if (strlen(other) == length && memcmp(other, name, length) == 0) {
            break;
        }
    }
    return &index->buckets[at];
}

int32_t wend_name_index_find(const NameIndex *index, const char *name, size_t length)
{
    return index->count ? *bucket_for(index, name, length) - 1 : NOT_FOUND;
}

int32_t wend_name_index_add(NameIndex *index, const char *name)
{
    *bucket_for(index, name, strlen(name)) = index->count + 1;
    index->names[index->count] = name;
    return index->count++;
}
