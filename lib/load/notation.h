// Step notation and hits.
#ifndef WEND_LOAD_NOTATION_H
#define WEND_LOAD_NOTATION_H

#include "load/values.h"

enum {
    MAX_DIVISION = 256, // of one slot
};

// These return null on failure.

// `slot_length` is the length that a slot will have, which limits how finely it may be divided.
const Pattern *wend_parse_steps(Parser *parser, Text text, Tick slot_length);

// Each hit is on `key`.
const Pattern *wend_parse_hits(Parser *parser, Text text, int32_t key);

// Takes one step or note name, such as 3, -2# or Eb4.
bool wend_take_step(Parser *parser, Text *text, Strike *strike);

// Fails with the best advice for the slot at the start of `slot`, which goes wrong at `rest`.
bool wend_refuse_slot(Parser *parser, Text slot, Text rest);

#endif
