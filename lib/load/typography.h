// Characters that editors and web pages substitute for plain ones, such as curly quotes.
#ifndef WEND_LOAD_TYPOGRAPHY_H
#define WEND_LOAD_TYPOGRAPHY_H

#include "base/diagnostics.h"

// These two change `length` bytes of terminated text in place, and return its new length.

// A no-break space becomes a space.
size_t wend_plain_spaces(char *text, size_t length);

// JSON's two \u escapes for a character past U+FFFF, which libyaml refuses, become YAML's one.
size_t wend_join_surrogates(char *text, size_t length);

// Advice if the word at the place of an error has such a character, or null.
const char *wend_typography_advice(const Location *location);

#endif
