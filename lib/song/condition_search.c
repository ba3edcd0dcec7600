#include "song/condition_search.h"

#include "base/macros.h"

enum {
    MAX_DEPTH = 256,
    LONGEST_CYCLE = 1 << 16, // in bars, of all a condition's cycles together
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
    case OP_CYCLE:
        break;
    }
    return a;
}

static Range cycle_range(const Condition *cycle, Range bars)
{
    const double wait = (double)wend_cycle_wait(cycle, bars.low);
    const bool always = cycle->value == 1 || (wait == 0 && bars.low == bars.high);
    return (Range){always, bars.low + wait <= bars.high};
}

// Cycles are decided last, when one common period of bars stands for all that are left.
static const Condition *first_to_decide(const Condition *a, const Condition *b)
{
    return !a || (b && a->op == OP_CYCLE) ? b : a;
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
    } else if (node->op == OP_CYCLE) {
        bounds.range = cycle_range(node, search->domains[VALUE_BAR].range);
    } else {
        const Bounds left = bounds_of(search, node->left);
        const Bounds right = node->right ? bounds_of(search, node->right) : (Bounds){0};
        bounds.range = combine(node->op, left.range, right.range);
        if (node->op < OP_EQUAL) {
            bounds.undecided = first_to_decide(left.undecided, right.undecided);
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

// The least multiple of `period` after which all its cycles repeat, or one past LONGEST_CYCLE.
static int64_t common_period(const Condition *node, int64_t period)
{
    if (!node) {
        return period;
    }
    int64_t multiple = period;
    while (node->op == OP_CYCLE && multiple % node->value != 0 && multiple <= LONGEST_CYCLE) {
        multiple += period;
    }
    return common_period(node->right, common_period(node->left, multiple));
}

static SearchResult narrow(ConditionSearch *search, const Condition *goal, int depth);

static SearchResult try_each_bar(ConditionSearch *search, const Condition *goal, int depth)
{
    Range *bars = &search->domains[VALUE_BAR].range;
    const Range whole = *bars;
    const int64_t period = common_period(goal, 1);
    SearchResult result = period > LONGEST_CYCLE ? UNDECIDED : NEVER_HOLDS;
    for (int64_t i = 0; i < period && whole.low + (double)i <= whole.high && result == NEVER_HOLDS;
         i++) {
        bars->low = bars->high = whole.low + (double)i;
        result = narrow(search, goal, depth + 1);
    }
    *bars = whole;
    return result;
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
    if (undecided->op == OP_CYCLE) {
        return try_each_bar(search, goal, depth);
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
