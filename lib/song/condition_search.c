#include "song/condition_search.h"

#include "base/macros.h"

enum {
    MAX_DEPTH = 256,
};

// What a node may come to, where 0..1 is a truth that could go either way.
typedef struct Verdict {
    Range range;
    const Condition *open; // a flag or comparison within it on which that depends, or null
} Verdict;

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
    default:
        return (Range){a.low >= b.high, a.high >= b.low};
    }
}

static Verdict weigh(Search *search, const Condition *node)
{
    search->budget--;
    if (node->op == OP_CONSTANT) {
        return (Verdict){{node->constant, node->constant}, NULL};
    }
    Verdict verdict = {.open = node};
    if (node->op == OP_VALUE) {
        verdict.range = search->domains[node->value].range;
    } else {
        const Verdict left = weigh(search, node->left);
        const Verdict right = node->right ? weigh(search, node->right) : (Verdict){0};
        verdict.range = combine(node->op, left.range, right.range);
        if (node->op < OP_EQUAL) {
            verdict.open = left.open ? left.open : right.open;
        }
    }
    verdict.open = verdict.range.low == verdict.range.high ? NULL : verdict.open;
    return verdict;
}

// Below the pivot, at it, and above it. A piece may be empty.
static Range piece_of(Domain domain, double pivot, int which)
{
    const double below = domain.whole ? ceil(pivot) - 1 : nextafter(pivot, -HUGE_VAL);
    const double above = domain.whole ? floor(pivot) + 1 : nextafter(pivot, HUGE_VAL);
    const Range pieces[] = {
        {-HUGE_VAL, below},
        {domain.whole ? ceil(pivot) : pivot, domain.whole ? floor(pivot) : pivot},
        {above, HUGE_VAL},
    };
    return (Range){fmax(pieces[which].low, domain.range.low),
                   fmin(pieces[which].high, domain.range.high)};
}

static Finding narrow(Search *search, const Condition *goal, int depth)
{
    if (search->budget <= 0 || depth == MAX_DEPTH) {
        return CANNOT_TELL;
    }
    const Verdict verdict = weigh(search, goal);
    const Condition *open = verdict.open;
    if (!open) {
        if (verdict.range.high != 0 && search->found) {
            search->found(search->user, search->domains);
        }
        return verdict.range.high != 0 ? HOLDS : NEVER_HOLDS;
    }
    const Condition *value = !open->left                  ? open
                             : open->left->op == OP_VALUE ? open->left
                                                          : open->right;
    const Condition *other = value == open->left ? open->right : open->left;
    if (other && other->op != OP_CONSTANT) {
        return CANNOT_TELL;
    }
    Domain *domain = &search->domains[value->value];
    const Domain whole = *domain;
    Finding finding = NEVER_HOLDS;
    for (int which = 0; which < 3 && finding != HOLDS; which++) {
        domain->range = piece_of(whole, other ? other->constant : 0, which);
        const Finding within =
            domain->range.low <= domain->range.high ? narrow(search, goal, depth + 1) : NEVER_HOLDS;
        finding = within == NEVER_HOLDS ? finding : within;
    }
    *domain = whole;
    return finding;
}

Finding wend_search(Search *search, const Condition *condition)
{
    return condition ? narrow(search, condition, 0) : HOLDS;
}
