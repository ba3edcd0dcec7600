#include "load/typography.h"

#include "load/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ESCAPE_LENGTH = 6,   // \uD83C
    MAX_WORD_BYTES = 40, // of a word, on each side of an error
};

size_t wend_plain_spaces(char *text, size_t length)
{
    char *to = text;
    for (const char *from = text; from < text + length; from++) {
        const bool no_break = from[0] == '\xC2' && from[1] == '\xA0';
        from += no_break;
        *to++ = (char)(no_break ? ' ' : *from);
    }
    *to = '\0';
    return (size_t)(to - text);
}

// The ten bits of a \u escape from the 1,024 that start at `first`, or -1.
static long surrogate(const char *text, long first)
{
    char digits[5] = {0};
    if (strncmp(text, "\\u", 2) != 0) {
        return -1;
    }
    memcpy(digits, text + 2, strnlen(text + 2, 4));
    const long bits = strtol(digits, NULL, 16) - first;
    return bits >= 0 && bits < 1024 ? bits : -1;
}

size_t wend_join_surrogates(char *text, size_t length)
{
    char *to = text;
    for (const char *from = text; from < text + length;) {
        const long high = *from == '\\' ? surrogate(from, 0xD800) : -1;
        const long low = high >= 0 ? surrogate(from + ESCAPE_LENGTH, 0xDC00) : -1;
        if (low >= 0) {
            const size_t pair = (size_t)2 * ESCAPE_LENGTH;
            to += snprintf(to, pair, "\\U%08X", (unsigned)(0x10000 + (high << 10) + low));
            from += pair;
            continue;
        }
        if (from[0] == '\\' && from[1] == '\\') {
            *to++ = *from++;
        }
        *to++ = *from++;
    }
    *to = '\0';
    return (size_t)(to - text);
}

static const struct {
    const char *signs[8];
    const char *advice;
} lookalikes[] = {
    {{"“", "”", "„", "‘", "’"}, "these quotes are curly; type straight ones"},
    {{"…"}, "an editor has turned dots into …; type each one"},
    {{"≤", "≥", "≠"}, "type <=, >= or !="},
    {{"—", "\u2010", "\u2011"}, "this dash is not the keyboard's -"},
    {{"\xEF\xBC", "\xEF\xBD"}, "these characters are full-width; type the plain kind"}, // U+FF00 on
    {{"\u2002", "\u2003", "\u2009", "\u202F", "\u3000"}, "this space is not a plain one"},
    {{"\u00AD", "\u200B", "\u200E", "\u2060", "\uFEFF"},
     "there is an invisible character here; type the word again"},
    {{"\xCC"}, "this accent is saved apart from its letter, which makes another name"},
    {{"\x1B"}, "a terminal's colour code was copied here; delete it"},
    {{"```"}, "delete the lines of ``` that were copied with it"},
};

const char *wend_typography_advice(const Location *location)
{
    const char *point = location->text + location->offset;
    const char *end = location->text + MIN(location->length, location->offset + MAX_WORD_BYTES);
    const char *at = point;
    while (at > location->text && point - at < MAX_WORD_BYTES &&
           !wend_is_one_of(at[-1], SPACES ",:{[")) {
        at--;
    }
    for (; at < end && !wend_is_one_of(*at, SPACES ",:}]"); at++) {
        for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
            for (const char *const *sign = lookalikes[i].signs; *sign; sign++) {
                if (wend_text_take(&(Text){at, end, NULL}, *sign)) {
                    return lookalikes[i].advice;
                }
            }
        }
    }
    return NULL;
}
