// A lane, volume or pan that is written as a map: a wave, or a param followed across a range.
#ifndef WEND_LOAD_MODULATION_H
#define WEND_LOAD_MODULATION_H

#include "load/fields.h"

// Reads one end of `between` as a share of all that it may be, 0..1.
typedef double (*ShareParser)(Parser *parser, Text text, WendControlKind kind);

typedef struct ModulationTarget {
    ShareParser parse;
    WendControlKind kind; // that `parse` is given
    const char *example;  // of a range
    uint64_t seed;
    ParamFollower *follower; // one of these two is set
    Wave *wave;
} ModulationTarget;

static inline bool wend_field_is_modulation(Field field)
{
    return field.value && field.value->kind == NODE_MAP;
}

void wend_load_modulation(Loader *loader, Field field, ModulationTarget target);

// Reads values that last a slot each, or as many as follow an @: 0 40@3 . 127@0.5. A rest keeps the
// value before it, which for the first is the last. The list is empty if all are rests.
ValueList wend_parse_value_list(Parser *parser, Text text,
                                int32_t (*parse)(Parser *, Text, WendControlKind),
                                WendControlKind kind);

#endif
