// Values that follow each other and then repeat, as those of a lane or a tempo: 120@3 60.
#ifndef WEND_SONG_VALUE_LIST_H
#define WEND_SONG_VALUE_LIST_H

#include "base/ticks.h"

typedef struct ListedValue {
    double start; // in slots
    int32_t value;
} ListedValue;

typedef struct ValueList {
    const ListedValue *items; // in order; the first starts at 0
    int32_t count;            // 0 if there is no list
    double slots;
} ValueList;

typedef struct ValueInForce {
    int32_t value;
    Tick until;
} ValueInForce;

// `at` counts from the list's first start, and is not negative.
ValueInForce wend_value_list_at(const ValueList *list, Tick slot_length, Tick at);

#endif
