// A string that grows. Running out of memory ends the program.
#ifndef CLI_STRBUF_H
#define CLI_STRBUF_H

#include <wend/event.h>

#include <stdarg.h>

#ifdef __MINGW32__ // where plain printf means Microsoft's, which is not the one that is linked
#define PRINTF_LIKE(format_index) \
    __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// All zeros is empty. `bytes` is terminated once anything has been added.
typedef struct StrBuf {
    char *bytes;
    size_t length;
    size_t capacity;
} StrBuf;

// wend_event_to_json() or wend_event_to_script().
typedef size_t (*EventFormat)(const WendEvent *event, char *buffer, size_t size);

void *checked(void *allocation);

void strbuf_add_bytes(StrBuf *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void strbuf_add(StrBuf *text, const char *format, ...);
void strbuf_add_list(StrBuf *text, const char *format, va_list arguments);

// Adds a user's text with spaces for its control characters, so that it stays on one line and
// cannot control a terminal, and pads it to `width` characters.
void strbuf_add_printable(StrBuf *text, const char *string, int width);

// Adds the event's line, if it has one, and a newline.
void strbuf_add_event(StrBuf *text, const WendEvent *event, EventFormat format);

void strbuf_drop_front(StrBuf *text, size_t length);

// Writes the text to standard output and empties it.
void strbuf_print(StrBuf *text);

void strbuf_free(StrBuf *text);

int count_characters(const char *string);

#endif
