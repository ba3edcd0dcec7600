#include "strbuf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Most additions fit in this, and are then formatted only once.
enum {
    USUAL_LENGTH = 512
};

void *checked(void *allocation)
{
    if (!allocation) {
        fputs("wend: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return allocation;
}

// Makes room for `length` more bytes and a terminator, and returns where they go.
static char *reserve(StrBuf *text, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 1;
        text->bytes = checked(realloc(text->bytes, text->capacity));
    }
    return text->bytes + text->length;
}

void strbuf_add_bytes(StrBuf *text, const char *bytes, size_t length)
{
    memcpy(reserve(text, length), bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void strbuf_add_list(StrBuf *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses track of the caller's list
    const size_t length = vsnprintf(reserve(text, USUAL_LENGTH), USUAL_LENGTH, format, arguments);
    if (length >= USUAL_LENGTH) {
        vsnprintf(reserve(text, length), length + 1, format, again);
    }
    va_end(again);
    text->length += length;
}

void strbuf_add(StrBuf *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strbuf_add_list(text, format, arguments);
    va_end(arguments);
}

void strbuf_add_printable(StrBuf *text, const char *string, int width)
{
    strbuf_add_bytes(text, "", 0);
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        const bool wide_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        const bool control = *at < ' ' || *at == 0x7F || wide_control;
        strbuf_add_bytes(text, control ? " " : (const char *)at, 1);
        at += wide_control;
    }
    for (int i = count_characters(string); i < width; i++) {
        strbuf_add_bytes(text, " ", 1);
    }
}

void strbuf_add_event(StrBuf *text, const WendEvent *event, EventFormat format)
{
    const size_t length = format(event, reserve(text, USUAL_LENGTH), USUAL_LENGTH);
    if (length >= USUAL_LENGTH) {
        format(event, reserve(text, length), length + 1);
    }
    text->length += length;
    strbuf_add_bytes(text, "\n", length > 0);
}

void strbuf_drop_front(StrBuf *text, size_t length)
{
    if (length > 0) {
        text->length -= length;
        memmove(text->bytes, text->bytes + length, text->length + 1);
    }
}

void strbuf_print(StrBuf *text)
{
    if (text->length > 0) {
        fwrite(text->bytes, 1, text->length, stdout);
        strbuf_drop_front(text, text->length);
    }
}

void strbuf_free(StrBuf *text)
{
    free(text->bytes);
    *text = (StrBuf){0};
}

int count_characters(const char *string)
{
    int count = 0;
    for (; *string; string++) {
        count += (*string & 0xC0) != 0x80;
    }
    return count;
}
