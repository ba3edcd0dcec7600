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

typedef enum SearchResult {
    NEVER_HOLDS,
    HOLDS,
    UNDECIDED, // the budget ran out, or it compares one param with another
} SearchResult;

typedef struct ConditionSearch {
    Domain *domains;
    int64_t budget; // nodes that it may still visit
    // Called, if it is not null, while the domains are narrowed to where the condition holds.
    void (*found)(void *user, const Domain *domains);
    void *user;
} ConditionSearch;

// Leaves the domains as they were. A null condition holds.
SearchResult wend_condition_search(ConditionSearch *search, const Condition *condition);

#endif
