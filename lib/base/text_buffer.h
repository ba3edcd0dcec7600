// Text that is cut to fit its buffer, but counted in full, as by snprintf.
#ifndef WEND_BASE_TEXT_BUFFER_H
#define WEND_BASE_TEXT_BUFFER_H

#include "base/macros.h"

#include <string.h>

typedef struct TextBuffer {
    char *buffer;
    size_t size;
    size_t length;
} TextBuffer;

static inline void put_bytes(TextBuffer *out, const char *bytes, size_t count)
{
    if (out->length < out->size) {
        const size_t fitting = MIN(count, out->size - 1 - out->length);
        memcpy(out->buffer + out->length, bytes, fitting);
        out->buffer[out->length + fitting] = '\0';
    }
    out->length += count;
}

static inline void put(TextBuffer *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static inline TextBuffer output_to(char *buffer, size_t size)
{
    TextBuffer out = {.size = size};
    out.buffer = buffer;
    put(&out, "");
    return out;
}

#endif
