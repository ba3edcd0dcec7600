// A string that grows. Running out of memory ends the program.
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <wend/event.h>

#include <stdarg.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// All zeros is empty. `bytes` is terminated once anything has been added.
typedef struct Text {
    char *bytes;
    size_t length;
    size_t capacity;
} Text;

// wend_event_to_json() or wend_event_to_script().
typedef size_t (*EventFormat)(const WendEvent *event, char *buffer, size_t size);

void *checked(void *allocation);

void text_add_bytes(Text *text, const char *bytes, size_t length);
PRINTF_LIKE(2) void text_add(Text *text, const char *format, ...);
void text_add_list(Text *text, const char *format, va_list arguments);

// Adds a user's text with spaces for its control characters, so that it stays on one line and
// cannot steer a terminal, and pads it to `width` characters.
void text_add_printable(Text *text, const char *string, int width);

// Adds the event's line, if it has one, and a newline.
void text_add_event(Text *text, const WendEvent *event, EventFormat format);

void text_drop_front(Text *text, size_t length);

// Writes the text to standard output and empties it.
void text_print(Text *text);

void text_free(Text *text);

int count_characters(const char *string);

#endif
