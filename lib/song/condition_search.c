#include "song/condition_search.h"

#include "base/macros.h"

enum {
    MAX_DEPTH = 256,
};

// The values that a node may have. A truth value that may be either is 0..1.
typedef struct Bounds {
    Range range;
    const Condition *undecided; // a flag or comparison within it on which that depends, or null
} Bounds;

static Range combine(Operator op, Range a, Range b)
{
    const bool overlap = a.low <= b.high && b.low <= a.high;
    const bool same = a.low == b.high && b.low == a.high;
    switch (op) {
    case OP_NOT:
        return (Range){1 - a.high, 1 - a.low};
    case OP_AND:
        return (Range){fmin(a.low, b.low), fmin(a.high, b.high)};
    case OP_OR:
        return (Range){fmax(a.low, b.low), fmax(a.high, b.high)};
    case OP_EQUAL:
        return (Range){same, overlap};
    case OP_UNEQUAL:
        return (Range){!overlap, !same};
    case OP_LESS:
        return (Range){a.high < b.low, a.low < b.high};
    case OP_AT_MOST:
        return (Range){a.high <= b.low, a.low <= b.high};
    case OP_GREATER:
        return (Range){a.low > b.high, a.high > b.low};
    case OP_AT_LEAST:
        return (Range){a.low >= b.high, a.high >= b.low};
    case OP_CONSTANT:
    case OP_VALUE:
        break;
    }
    return a;
}

static Bounds bounds_of(ConditionSearch *search, const Condition *node)
{
    search->budget--;
    if (node->op == OP_CONSTANT) {
        return (Bounds){{node->constant, node->constant}, NULL};
    }
    Bounds bounds = {.undecided = node};
    if (node->op == OP_VALUE) {
        bounds.range = search->domains[node->value].range;
    } else {
        const Bounds left = bounds_of(search, node->left);
        const Bounds right = node->right ? bounds_of(search, node->right) : (Bounds){0};
        bounds.range = combine(node->op, left.range, right.range);
        if (node->op < OP_EQUAL) {
            bounds.undecided = left.undecided ? left.undecided : right.undecided;
        }
    }
    bounds.undecided = bounds.range.low == bounds.range.high ? NULL : bounds.undecided;
    return bounds;
}

// Below the pivot, at it, and above it. A part may be empty.
static Range part_of(Domain domain, double pivot, int which)
{
    const double below = domain.whole ? ceil(pivot) - 1 : nextafter(pivot, -HUGE_VAL);
    const double above = domain.whole ? floor(pivot) + 1 : nextafter(pivot, HUGE_VAL);
    const Range parts[] = {
        {-HUGE_VAL, below},
        {domain.whole ? ceil(pivot) : pivot, domain.whole ? floor(pivot) : pivot},
        {above, HUGE_VAL},
    };
    return (Range){fmax(parts[which].low, domain.range.low),
                   fmin(parts[which].high, domain.range.high)};
}

static SearchResult narrow(ConditionSearch *search, const Condition *goal, int depth)
{
    if (search->budget <= 0 || depth == MAX_DEPTH) {
        return UNDECIDED;
    }
    const Bounds bounds = bounds_of(search, goal);
    const Condition *undecided = bounds.undecided;
    if (!undecided) {
        if (bounds.range.high != 0 && search->found) {
            search->found(search->user, search->domains);
        }
        return bounds.range.high != 0 ? HOLDS : NEVER_HOLDS;
    }
    const Condition *value = !undecided->left                  ? undecided
                             : undecided->left->op == OP_VALUE ? undecided->left
                                                               : undecided->right;
    const Condition *other = value == undecided->left ? undecided->right : undecided->left;
    if (other && other->op != OP_CONSTANT) {
        return UNDECIDED;
    }
    Domain *domain = &search->domains[value->value];
    const Domain whole = *domain;
    SearchResult result = NEVER_HOLDS;
    for (int which = 0; which < 3 && result != HOLDS; which++) {
        domain->range = part_of(whole, other ? other->constant : 0, which);
        const SearchResult within =
            domain->range.low <= domain->range.high ? narrow(search, goal, depth + 1) : NEVER_HOLDS;
        result = within == NEVER_HOLDS ? result : within;
    }
    *domain = whole;
    return result;
}

SearchResult wend_condition_search(ConditionSearch *search, const Condition *condition)
{
    return condition ? narrow(search, condition, 0) : HOLDS;
}
