// Slices of text that know their place in a file, for error messages.
#ifndef WEND_LOAD_TEXT_H
#define WEND_LOAD_TEXT_H

#include "base/diagnostics.h"

#include <wend/event.h>

// A value, and the part of a file that it was read from.
typedef struct TextOrigin {
    const char *value;
    Location start;
    size_t end_offset;
} TextOrigin;

// Part of an origin's value. It is not terminated.
typedef struct Text {
    const char *at;
    const char *end;
    const TextOrigin *origin;
} Text;

// The arguments for a "%.*s", cut short if the text is long.
#define SHOWN(text) wend_text_shown_length(text), (text).at

// Text that is a whole file, less its byte order mark. It refers to `origin`.
Text wend_text_of_file(TextOrigin *origin, const char *name, const char *bytes, size_t length);

Location wend_text_location(Text text);
int wend_text_shown_length(Text text);

// Where a word of a YAML value lies in its file; none for other text. `rest` starts as a copy of
// the word's origin and moves on to each word, so that words given in order take linear time.
WendTextSpan wend_text_span(Text word, TextOrigin *rest);

// The next few bytes of the file after a value. It refers to `whole`.
Text wend_text_after(Text text, TextOrigin *whole);

static inline size_t wend_text_length(Text text)
{
    return (size_t)(text.end - text.at);
}

static inline bool wend_text_empty(Text text)
{
    return text.at == text.end;
}

// The first byte, or 0.
static inline char wend_text_peek(Text text)
{
    return (char)(wend_text_empty(text) ? '\0' : *text.at);
}

// What was taken from `before` to leave `after`.
static inline Text wend_text_taken(Text before, Text after)
{
    return (Text){before.at, after.at, before.origin};
}

static inline bool wend_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

bool wend_is_one_of(char byte, const char *bytes);

Text wend_text_trim(Text text);

// 3 for 3.0, which is how a JSON writer with one kind of number puts it. Other text is left alone.
Text wend_text_less_point_zero(Text text);

// Whether it is this word, or one of these that spaces separate, in any letter case.
bool wend_text_is(Text text, const char *words);

// The rest take from the front of `*text`.

bool wend_text_take(Text *text, const char *prefix);
void wend_text_skip(Text *text, const char *bytes);
Text wend_text_take_until(Text *text, const char *bytes);
bool wend_text_take_number(Text *text, double *number);

// The next word, or what stands between double quotes. It is empty at the end.
Text wend_text_take_word(Text *text);

// The next of the items that spaces, commas or bars separate.
Text wend_text_take_item(Text *text);

#define SPACES " \t\r\n"
#define SEPARATORS SPACES ",|"

#endif
