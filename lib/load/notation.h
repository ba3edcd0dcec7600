// Step notation, such as 0 (2 4)> _, and hits, such as x..x or 3 of 8.
#ifndef WEND_LOAD_NOTATION_H
#define WEND_LOAD_NOTATION_H

#include "load/values.h"

enum {
    MAX_DIVISION = 256, // of one slot
};

// These return null on failure. `slot_length` is the length that a slot will have, which limits how
// finely it may be divided. `song` has the flags that a ? may name.

const Pattern *wend_parse_steps(Parser *parser, Text text, const WendSong *song, Tick slot_length);

// Each hit is on `key`.
const Pattern *wend_parse_hits(Parser *parser, Text text, const WendSong *song, Tick slot_length,
                               int32_t key);

#endif
