#include "string_builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Most additions fit in this, and are then formatted only once.
enum {
    USUAL_LENGTH = 512
};

// Makes room for `length` more bytes and a terminator.
static bool reserve(StringBuilder *text, size_t length)
{
    static char empty[1];
    if (!text->failed && text->length + length < text->capacity) {
        return true;
    }
    const size_t capacity = 2 * (text->length + length) + 1;
    char *bytes = text->failed ? NULL : realloc(text->capacity ? text->bytes : NULL, capacity);
    if (!bytes) {
        text->failed = true;
        text->bytes = text->capacity ? text->bytes : empty;
        return false;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

// Takes in `length` bytes that were written at the end, or after a failure cuts them off.
static void extend(StringBuilder *text, size_t length)
{
    text->length += text->failed ? 0 : length;
    text->bytes[text->length] = '\0';
}

void wend_string_add_bytes(StringBuilder *text, const char *bytes, size_t length)
{
    if (reserve(text, length)) {
        memcpy(text->bytes + text->length, bytes, length);
        extend(text, length);
    }
}

void wend_string_add_list(StringBuilder *text, const char *format, va_list arguments)
{
    if (!reserve(text, USUAL_LENGTH)) {
        return;
    }
    va_list again;
    va_copy(again, arguments);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track of the caller's list
    const size_t length = vsnprintf(text->bytes + text->length, USUAL_LENGTH, format, arguments);
    if (length >= USUAL_LENGTH && reserve(text, length)) {
        vsnprintf(text->bytes + text->length, length + 1, format, again);
    }
    va_end(again);
    extend(text, length);
}

void wend_string_add(StringBuilder *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wend_string_add_list(text, format, arguments);
    va_end(arguments);
}

void wend_string_add_event(StringBuilder *text, const WendEvent *event,
                           size_t (*format)(const WendEvent *event, char *buffer, size_t size))
{
    if (!reserve(text, USUAL_LENGTH)) {
        return;
    }
    const size_t length = format(event, text->bytes + text->length, USUAL_LENGTH);
    if (length >= USUAL_LENGTH && reserve(text, length)) {
        format(event, text->bytes + text->length, length + 1);
    }
    extend(text, length);
}

void wend_string_drop_front(StringBuilder *text, size_t length)
{
    if (length > 0) {
        text->length -= length;
        memmove(text->bytes, text->bytes + length, text->length + 1);
    }
}

void wend_string_clear(StringBuilder *text)
{
    wend_string_drop_front(text, text->length);
    text->failed = false;
}

void wend_string_free(StringBuilder *text)
{
    if (text->capacity) {
        free(text->bytes);
    }
    *text = (StringBuilder){0};
}
