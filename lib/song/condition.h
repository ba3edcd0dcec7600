// Params, and the conditions over them.
#ifndef WEND_SONG_CONDITION_H
#define WEND_SONG_CONDITION_H

#include "base/name_index.h"
#include "base/ticks.h"

#include <wend/song.h>

// A condition reads an array of values: these, then the song's params.
typedef enum BuiltIn {
    VALUE_SECONDS,
    VALUE_BAR,
    VALUE_STREAK,
    VALUE_LEVEL,
    VALUE_SCORE,
    VALUE_SECTION,  // an index into the sections, or NOT_FOUND
    VALUE_PREVIOUS, // likewise
    BUILT_IN_COUNT,
} BuiltIn;

// Every value is a double: a flag is 0 or 1, and a choice is its place in the list.
typedef struct Param {
    WendParamInfo info;
    NameIndex choices;
    Duration hold;
} Param;

typedef enum Operator {
    OP_CONSTANT,
    OP_VALUE,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_CYCLE, // `bar is 3:4`: `left` is the bar, `constant` is 3 and `value` is 4
} Operator;

typedef struct Condition {
    Operator op;
    int32_t value;
    double constant;
    const struct Condition *left;
    const struct Condition *right;
} Condition;

// For an OP_CYCLE: how many bars after `bar` it next holds; 0 if it holds in that bar.
static inline int64_t wend_cycle_wait(const Condition *cycle, double bar)
{
    return wend_floor_mod((int64_t)cycle->constant - (int64_t)bar, cycle->value);
}

// A null condition always holds.
bool wend_condition_holds(const Condition *condition, const double *values);

bool wend_condition_reads(const Condition *condition, int32_t value);

// The first time after `now` at which the passing of `seconds` alone may change it, or NEVER.
Micros wend_condition_next_change(const Condition *condition, const double *values, Micros now);

// The next bar at whose start the change of `bar` alone may change it, or NEVER.
int64_t wend_condition_next_bar(const Condition *condition, const double *values);

#endif
