#include "load/parser.h"

#include "load/file.h"
#include "load/typography.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED = 24,
    MAX_COMPARED = 20000, // names, in looking for the one that was meant
    MAX_NOTATION_ITEMS = 1000000,
};

static void add(Parser *parser, WendStatus status, Text where, const char *format, va_list values)
{
    if (parser->status == WEND_OK && parser->diagnostics) {
        const Location location = wend_text_location(where);
        const char *advice = status ? wend_typography_advice(&location) : NULL;
        char advised[1024];
        if (advice) {
            snprintf(advised, sizeof advised, "%s (%s)", format, advice); // no advice contains a %
        }
        wend_diagnostics_add(parser->diagnostics, status, &location, advice ? advised : format,
                             values);
    }
    parser->status = parser->status ? parser->status : status;
}

bool wend_fail(Parser *parser, Text where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add(parser, WEND_ERROR_INPUT, where, format, values);
    va_end(values);
    return false;
}

void wend_warn(Parser *parser, Text where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add(parser, WEND_OK, where, format, values);
    va_end(values);
}

bool wend_fail_unknown(Parser *parser, Text name, const char *what, const Nearest *nearest,
                       const char *advice)
{
    if (wend_text_empty(name)) {
        return wend_fail(parser, name, "the %s is missing; %s", what, advice);
    }
    if (nearest->name) {
        return wend_fail(parser, name, "unknown %s '%.*s'; did you mean '%.*s'?", what, SHOWN(name),
                         nearest->length, nearest->name);
    }
    return wend_fail(parser, name, "unknown %s '%.*s'; %s", what, SHOWN(name), advice);
}

bool wend_fail_not_among(Parser *parser, Text name, const char *what, const char *const *names,
                         size_t count)
{
    Nearest nearest = wend_nearest(name.at, wend_text_length(name));
    char advice[1024] = "the song has none";
    size_t used = 0;
    const size_t compared = parser->diagnostics && !parser->status ? MIN(count, MAX_COMPARED) : 0;
    for (size_t i = 0; i < compared; i++) {
        wend_nearest_offer(&nearest, names[i], strlen(names[i]));
        if (i <= MAX_LISTED && used < sizeof advice) {
            const char *joint = i == 0 ? "use " : i + 1 == count ? " or " : ", ";
            const char *listed = i == MAX_LISTED && i + 1 < count ? "..." : names[i];
            used += (size_t)snprintf(advice + used, sizeof advice - used, "%s%s", joint, listed);
        }
    }
    return wend_fail_unknown(parser, name, what, &nearest, advice);
}

bool wend_parser_count_items(Parser *parser, Text where, size_t items)
{
    parser->cost.items += items;
    if (parser->cost.items > MAX_NOTATION_ITEMS) {
        wend_fail(parser, where, "past the limit of %d notes and rests in one song or script",
                  MAX_NOTATION_ITEMS);
    }
    return parser->status == WEND_OK;
}

bool wend_parser_count_bytes(Parser *parser, Text where, size_t bytes)
{
    parser->cost.bytes += bytes;
    if (parser->cost.bytes > MAX_FILE_BYTES) {
        wend_fail(parser, where,
                  "past the limit of %d MB of text, which counts each use of an alias, an "
                  "inherited key, a tuning or a loaded song",
                  MAX_FILE_MEGABYTES);
    }
    return parser->status == WEND_OK;
}

bool wend_require_memory(Parser *parser, bool allocated)
{
    if (!allocated && parser->status == WEND_OK) {
        parser->status = wend_report_no_memory(parser->diagnostics);
    }
    return allocated;
}

void *wend_parser_alloc(Parser *parser, size_t count, size_t size)
{
    void *memory = parser->status ? NULL : wend_arena_alloc(parser->arena, count, size);
    wend_require_memory(parser, memory != NULL);
    return memory;
}

const char *wend_parser_string(Parser *parser, Text text)
{
    char *copy = PARSER_NEW(parser, char, wend_text_length(text) + 1);
    return copy ? memcpy(copy, text.at, wend_text_length(text)) : "";
}

void *wend_parser_grow(Parser *parser, void *array, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) {
        return array;
    }
    const size_t doubled = MAX(2 * count, 16);
    void *grown = realloc(array, doubled * size);
    if (wend_require_memory(parser, grown != NULL)) {
        *capacity = doubled;
    }
    return grown;
}

void wend_warn_of_sharp_comment(Parser *parser, Text rest)
{
    wend_text_skip(&rest, " \t");
    Text step = rest;
    if (wend_text_take(&step, "#") && wend_is_digit(wend_text_peek(step))) {
        step = wend_text_take_until(&step, SEPARATORS);
        wend_warn(parser, rest,
                  "# begins a comment here, so the rest of the line is left out; "
                  "a sharp comes after its step: %.*s#",
                  SHOWN(step));
    }
}
