#include "load/text.h"

#include "base/decimal.h"

#include <string.h>

enum {
    MAX_SHOWN = 60,
    MAX_MISSES = 4,
    MAX_AFTER = 100,
    MAX_SKIPPED = 1024, // bytes of comments and indents between two words
};

Text wend_text_of_file(TextOrigin *origin, const char *name, const char *bytes, size_t length)
{
    Text text = {bytes, bytes + length, origin};
    wend_text_take(&text, "\uFEFF");
    length = wend_text_length(text);
    *origin = (TextOrigin){text.at, {name, text.at, length, 0}, length};
    return text;
}

// The first `byte` of a stretch of YAML that is not in a comment, or null.
static const char *find_in_yaml(const char *from, const char *end, char byte)
{
    bool in_comment = false;
    for (const char *at = from; at < end; at++) {
        if (*at == byte && !in_comment) {
            return at;
        }
        in_comment |= *at == '#' && at > from && wend_is_one_of(at[-1], SPACES);
        in_comment &= *at != '\n';
    }
    return NULL;
}

// YAML changes a value on the way in: quotes, indents, comments and a list's commas go, and lines
// are joined. What is left is a subsequence of the file's text, so matching the two finds a place.
Location wend_text_location(Text text)
{
    const TextOrigin *origin = text.origin;
    Location location = origin->start;
    if (origin->value == location.text) {
        location.offset = (size_t)(text.at - origin->value);
        return location;
    }
    const char *end = location.text + origin->end_offset;
    const char *stop = text.at + !wend_text_empty(text);
    int misses = 0; // what an escape or an alias gave is not there, and looking for it is slow
    for (const char *byte = origin->value; byte < stop && misses < MAX_MISSES; byte++) {
        if (wend_is_one_of(*byte, SPACES)) {
            continue;
        }
        const char *match = find_in_yaml(location.text + location.offset, end, *byte);
        if (match) {
            location.offset = (size_t)(match - location.text) + (byte < text.at);
        }
        misses += !match;
    }
    return location;
}

WendTextSpan wend_text_span(Text word, TextOrigin *rest)
{
    const Location *file = &word.origin->start;
    if (word.origin->value == file->text || !rest->value) {
        return (WendTextSpan){0};
    }
    const size_t reach = rest->start.offset + (size_t)(word.end - rest->value) + MAX_SKIPPED;
    rest->end_offset = MIN(word.origin->end_offset, reach);
    const size_t offset = wend_text_location((Text){word.at, word.end, rest}).offset;
    const size_t length = wend_text_length(word);
    if (offset + length > file->length || memcmp(file->text + offset, word.at, length) != 0) {
        rest->value = NULL; // it came from an escape or an alias, so the place is lost
        return (WendTextSpan){0};
    }
    rest->value = word.at;
    rest->start.offset = offset;
    return (WendTextSpan){(uint32_t)offset, (uint32_t)length};
}

Text wend_text_after(Text text, TextOrigin *whole)
{
    const TextOrigin *origin = text.origin;
    const Location *file = &origin->start;
    *whole = (TextOrigin){file->text, {file->file, file->text, file->length, 0}, file->length};
    const char *end = origin->value == file->text ? text.end : file->text + origin->end_offset;
    return (Text){end, end + MIN(file->text + file->length - end, MAX_AFTER), whole};
}

int wend_text_shown_length(Text text)
{
    size_t length = MIN(wend_text_length(text), MAX_SHOWN);
    while (length > 0 && length < wend_text_length(text) && (text.at[length] & 0xC0) == 0x80) {
        length--;
    }
    return (int)length;
}

bool wend_is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

Text wend_text_trim(Text text)
{
    wend_text_skip(&text, SPACES);
    while (!wend_text_empty(text) && wend_is_one_of(text.end[-1], SPACES)) {
        text.end--;
    }
    return text;
}

Text wend_text_less_point_zero(Text text)
{
    Text rest = text;
    wend_text_take(&rest, "-");
    const bool counted = wend_is_digit(wend_text_peek(rest));
    wend_text_skip(&rest, "0123456789");
    return counted && wend_text_is(rest, ".0") ? wend_text_taken(text, rest) : text;
}

bool wend_text_is(Text text, const char *words)
{
    while (*words) {
        const size_t length = strcspn(words, " ");
        bool same = length == wend_text_length(text);
        for (size_t i = 0; same && i < length; i++) {
            const char letter = text.at[i];
            same = words[i] == (letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
        }
        if (same) {
            return true;
        }
        words += length + (words[length] == ' ');
    }
    return false;
}

bool wend_text_take(Text *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    if (wend_text_length(*text) < length || memcmp(text->at, prefix, length) != 0) {
        return false;
    }
    text->at += length;
    return true;
}

void wend_text_skip(Text *text, const char *bytes)
{
    while (wend_is_one_of(wend_text_peek(*text), bytes)) {
        text->at++;
    }
}

Text wend_text_take_until(Text *text, const char *bytes)
{
    const Text before = *text;
    while (!wend_text_empty(*text) && !wend_is_one_of(*text->at, bytes)) {
        text->at++;
    }
    return wend_text_taken(before, *text);
}

bool wend_text_take_number(Text *text, double *number)
{
    const size_t length = wend_decimal_read(text->at, wend_text_length(*text), number);
    text->at += length;
    return length > 0;
}

Text wend_text_take_word(Text *text)
{
    wend_text_skip(text, SPACES);
    Text rest = *text;
    if (wend_text_take(&rest, "\"")) {
        const Text quoted = wend_text_take_until(&rest, "\"");
        if (!wend_text_empty(quoted) && wend_text_take(&rest, "\"")) {
            *text = rest;
            return quoted;
        }
    }
    return wend_text_take_until(text, SPACES);
}

Text wend_text_take_item(Text *text)
{
    wend_text_skip(text, SEPARATORS);
    return wend_text_take_until(text, SEPARATORS);
}
