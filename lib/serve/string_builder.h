// A string that grows. Once memory has run out it ignores additions, so a caller checks only once.
#ifndef WEND_SERVE_STRING_BUILDER_H
#define WEND_SERVE_STRING_BUILDER_H

#include <wend/event.h>

#include <stdarg.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// All zeros is empty. After any addition, even one that failed, `bytes` is a terminated string.
typedef struct StringBuilder {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} StringBuilder;

void wend_string_add_bytes(StringBuilder *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void wend_string_add(StringBuilder *text, const char *format, ...);
void wend_string_add_list(StringBuilder *text, const char *format, va_list arguments);

// Adds what `format`, such as wend_event_to_json(), writes.
void wend_string_add_event(StringBuilder *text, const WendEvent *event,
                           size_t (*format)(const WendEvent *event, char *buffer, size_t size));

void wend_string_drop_front(StringBuilder *text, size_t length);

// Empties it, and forgets a failure.
void wend_string_clear(StringBuilder *text);

void wend_string_free(StringBuilder *text);

#endif
