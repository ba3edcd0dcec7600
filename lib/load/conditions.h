// Conditions as text, and the names of the values that they read.
#ifndef WEND_LOAD_CONDITIONS_H
#define WEND_LOAD_CONDITIONS_H

#include "load/values.h"

// Null on failure.
const Condition *wend_parse_condition(Parser *parser, Text text, const WendSong *song);

// The place of a param or built-in among the values, or NOT_FOUND on failure.
int32_t wend_parse_value_name(Parser *parser, Text name, const WendSong *song);

// A param or `level`, for something that follows it across its range.
ParamFollower wend_parse_follower(Parser *parser, Text name, const WendSong *song);

const char *wend_value_name(const WendSong *song, int32_t value);

#endif
