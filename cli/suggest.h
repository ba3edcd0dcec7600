// Finding the name that a user meant.
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include <wend/theory.h>

// Start with `typed` set and the rest at zero, and offer each valid name.
typedef struct Suggestion {
    const char *typed;
    const char *best; // null while none is near
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *name);

// Whether a name or its aliases hold `filter`, whatever their case, spaces, '-' and '_'.
bool name_matches(const WendName *name, const char *filter);

#endif
