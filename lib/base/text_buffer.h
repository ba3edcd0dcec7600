// Text that is cut to fit its buffer, but counted in full, as by snprintf.
#ifndef WEND_BASE_TEXT_BUFFER_H
#define WEND_BASE_TEXT_BUFFER_H

#include "base/macros.h"

#include <string.h>

typedef struct Output {
    char *buffer;
    size_t size;
    size_t length;
} Output;

static inline void put_bytes(Output *out, const char *bytes, size_t count)
{
    if (out->length < out->size) {
        const size_t fitting = MIN(count, out->size - 1 - out->length);
        memcpy(out->buffer + out->length, bytes, fitting);
        out->buffer[out->length + fitting] = '\0';
    }
    out->length += count;
}

static inline void put(Output *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static inline Output output_to(char *buffer, size_t size)
{
    Output out = {.size = size};
    out.buffer = buffer;
    put(&out, "");
    return out;
}

#endif
