// Looking names up in the built-in tables.
#ifndef WEND_THEORY_NAME_LOOKUP_H
#define WEND_THEORY_NAME_LOOKUP_H

#include "base/name_index.h"
#include "base/name_match.h"

#include <wend/theory.h>

// The place of the entry that has `name` as its name or an alias. Otherwise it returns NOT_FOUND,
// and `name` has the nearest.
int32_t wend_name_lookup(const WendName *entries, size_t count, Nearest *name);

// The same, giving a General MIDI instrument (1..128) or a drum's key.
int32_t wend_instrument_find(Nearest *name);
int32_t wend_drum_find(Nearest *name);

#endif
