// Matching names as people type them, and finding the one that they meant.
#ifndef WEND_BASE_NAME_MATCH_H
#define WEND_BASE_NAME_MATCH_H

#include <wend/theory.h>

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_FOLDED = 64,
};

// A name in lower case, with # and b for the accidental signs and without spaces or punctuation.
typedef struct Folded {
    char text[MAX_FOLDED + 1];
} Folded;

Folded wend_name_fold(const char *name, size_t length);

// The nearest so far of the names offered for a misspelt one.
typedef struct Nearest {
    Folded wanted;
    size_t distance;
    const char *name; // null until one is near enough to suggest; not terminated
    int length;
} Nearest;

Nearest wend_nearest(const char *wanted, size_t length);
void wend_nearest_offer(Nearest *nearest, const char *name, size_t length);

// The index of the entry that has `name` as its name or an alias. Otherwise it returns NOT_FOUND,
// and `name` has the nearest.
int32_t wend_name_lookup(const WendName *entries, size_t count, Nearest *name);

#endif
