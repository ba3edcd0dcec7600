// Looks for values under which a condition holds, by narrowing their ranges one comparison at a
// time.
#ifndef WEND_SONG_CONDITION_SEARCH_H
#define WEND_SONG_CONDITION_SEARCH_H

#include "song/condition.h"

typedef struct Range {
    double low;
    double high;
} Range;

// What one value may be.
typedef struct Domain {
    Range range;
    bool whole; // it has no fractions
} Domain;

typedef enum Finding {
    NEVER_HOLDS,
    HOLDS,
    CANNOT_TELL, // the budget ran out, or it compares one param with another
} Finding;

typedef struct Search {
    Domain *domains;
    int64_t budget; // nodes that it may still visit
    // Called, if it is not null, while the domains are narrowed to where the condition holds.
    void (*found)(void *user, const Domain *domains);
    void *user;
} Search;

// Leaves the domains as they were. A null condition holds.
Finding wend_search(Search *search, const Condition *condition);

#endif
