#include "song/condition.h"

#include "base/macros.h"

static double evaluate(const Condition *node, const double *values)
{
    const double left = node->left ? evaluate(node->left, values) : 0;
    const double right = node->right ? evaluate(node->right, values) : 0;
    switch (node->op) {
    case OP_CONSTANT:
        return node->constant;
    case OP_VALUE:
        return values[node->value];
    case OP_NOT:
        return left == 0;
    case OP_AND:
        return left != 0 && right != 0;
    case OP_OR:
        return left != 0 || right != 0;
    case OP_EQUAL:
        return left == right;
    case OP_UNEQUAL:
        return left != right;
    case OP_LESS:
        return left < right;
    case OP_AT_MOST:
        return left <= right;
    case OP_GREATER:
        return left > right;
    case OP_AT_LEAST:
        return left >= right;
    case OP_CYCLE:
        return wend_cycle_wait(node, left) == 0;
    }
    return 0;
}

bool wend_condition_holds(const Condition *condition, const double *values)
{
    return !condition || evaluate(condition, values) != 0;
}

bool wend_condition_reads(const Condition *condition, int32_t value)
{
    return condition && ((condition->op == OP_VALUE && condition->value == value) ||
                         wend_condition_reads(condition->left, value) ||
                         wend_condition_reads(condition->right, value));
}

static bool is_seconds(const Condition *node)
{
    return node->op == OP_VALUE && node->value == VALUE_SECONDS;
}

Micros wend_condition_next_change(const Condition *condition, const double *values, Micros now)
{
    if (!condition || !condition->left) {
        return NEVER;
    }
    const Condition *left = condition->left;
    const Condition *right = condition->right;
    if (right && is_seconds(left) != is_seconds(right)) {
        // A comparison can change as the time reaches the other side, and again as it passes.
        const double seconds = evaluate(is_seconds(left) ? right : left, values);
        const Micros reached = llround(CLAMP(seconds, -1, 1e9) * SECOND);
        return reached < now ? NEVER : MAX(reached, now + 1);
    }
    const Micros first = wend_condition_next_change(left, values, now);
    const Micros second = wend_condition_next_change(right, values, now);
    return MIN(first, second);
}

static bool is_bar(const Condition *node)
{
    return node->op == OP_VALUE && node->value == VALUE_BAR;
}

int64_t wend_condition_next_bar(const Condition *condition, const double *values)
{
    if (!condition || !condition->left) {
        return NEVER;
    }
    const Condition *left = condition->left;
    const Condition *right = condition->right;
    if (condition->op == OP_CYCLE) {
        const int64_t wait = wend_cycle_wait(condition, values[VALUE_BAR]);
        return (int64_t)values[VALUE_BAR] + MAX(wait, 1);
    }
    if (right && is_bar(left) != is_bar(right)) {
        // As with seconds, it can change as the bar reaches the other side, and again as it passes.
        const Condition *other = is_bar(left) ? right : left;
        const int64_t bar = (int64_t)values[VALUE_BAR];
        const double limit = is_seconds(other) ? (double)bar : evaluate(other, values);
        const int64_t reached = (int64_t)ceil(CLAMP(limit, -1, 1e9));
        return reached < bar ? NEVER : MAX(reached, bar + 1);
    }
    const int64_t first = wend_condition_next_bar(left, values);
    const int64_t second = wend_condition_next_bar(right, values);
    return MIN(first, second);
}
