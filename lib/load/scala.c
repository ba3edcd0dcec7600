#include "load/scala.h"

#include "load/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define MINUS "\u2212"
#define MAX_CENTS 1e6

enum {
    OPENING_COST = 1024, // bytes that take as long to read as a file takes to open
    MAX_NOTES = 10000,
};

// Takes the next line that is not a comment, and is false if there is none.
static bool take_line(Text *file, bool may_be_blank, Text *line)
{
    while (!wend_text_empty(*file)) {
        *line = wend_text_trim(wend_text_take_until(file, "\r\n"));
        wend_text_take(file, "\r");
        wend_text_take(file, "\n");
        if (wend_text_empty(*line) ? may_be_blank : *line->at != '!') {
            return true;
        }
    }
    *line = *file;
    return false;
}

// Takes a whole number of any length and gives its logarithm to base 2, which is -INFINITY for 0
// or for no number. Ratios in published tunings run past 64 bits.
static double take_logarithm(Text *text)
{
    double leading = 0;
    double dropped = 0;
    for (; wend_is_digit(wend_text_peek(*text)); text->at++) {
        if (leading < 1e18) {
            leading = leading * 10 + (*text->at - '0');
        } else {
            dropped++;
        }
    }
    return leading > 0 ? log2(leading) + dropped * log2(10) : -INFINITY;
}

static double parse_ratio(Parser *parser, Text line)
{
    Text rest = line;
    wend_text_take(&rest, "+");
    double octaves = take_logarithm(&rest);
    Text after = rest;
    if (wend_text_take(&after, ",") && wend_is_digit(wend_text_peek(after))) {
        wend_fail(parser, rest, "cents are written with a point, as in 701.955, not a comma");
    }
    wend_text_skip(&rest, BLANKS);
    if (wend_text_take(&rest, "/")) {
        wend_text_skip(&rest, BLANKS);
        octaves -= take_logarithm(&rest);
    }
    if (!isfinite(octaves) || wend_text_peek(rest) == '/') {
        wend_fail(parser, line,
                  "a pitch is cents with a point, as in 701.955, or a ratio above zero, as in 3/2 "
                  "or 2, not '%.*s'",
                  SHOWN(line));
    }
    return 1200 * octaves;
}

// Whatever follows the value is a remark.
static double parse_pitch(Parser *parser, Text line)
{
    Text after_digits = line;
    wend_text_skip(&after_digits, "+-" MINUS);
    wend_text_skip(&after_digits, DIGITS);
    Text rest = line;
    double cents = 0;
    if (wend_text_peek(after_digits) != '.' || !wend_text_take_number(&rest, &cents)) {
        cents = parse_ratio(parser, line);
    }
    if (fabs(cents) > MAX_CENTS) {
        wend_fail(parser, line, "a pitch may be up to a million cents from the root");
    }
    return cents;
}

static int32_t parse_count(Parser *parser, Text line)
{
    Text rest = line;
    double count = -1;
    wend_text_take_number(&rest, &count);
    const bool stands_alone = wend_text_empty(rest) || wend_is_one_of(*rest.at, BLANKS "!");
    if (count < 0 || !stands_alone || memchr(line.at, '.', (size_t)(rest.at - line.at))) {
        wend_fail(parser, line,
                  "the number of notes belongs here: a Scala file has a line of description, "
                  "which may be blank, then that number, then a pitch on each line");
    } else if (count > MAX_NOTES) {
        wend_fail(parser, line, "a tuning has at most %d notes", MAX_NOTES);
    }
    return parser->status ? 0 : (int32_t)count;
}

Tuning wend_parse_scala(Parser *parser, Text file)
{
    static const double octave = 1200;
    Text line;
    Text count_line;
    take_line(&file, true, &line); // the description
    take_line(&file, false, &count_line);
    const int32_t count = parse_count(parser, count_line);
    if (count == 0) {
        return (Tuning){&octave, 1}; // the root alone
    }
    double *cents = PARSER_NEW(parser, double, (size_t)count);
    for (int32_t i = 0; i < count && cents && parser->status == WEND_OK; i++) {
        if (take_line(&file, false, &line)) {
            cents[i] = parse_pitch(parser, line);
        } else {
            wend_fail(parser, count_line, "the file promises %d notes, but has %d", count, i);
        }
    }
    return (Tuning){cents, count};
}

// A message may quote a line, and must be UTF-8 whatever the file is.
static void make_ascii(char *at, const char *end)
{
    for (; at < end; at++) {
        if (wend_text_take(&(Text){at, end, NULL}, MINUS)) {
            at += strlen(MINUS) - 1;
        } else if (*at & 0x80) {
            *at = '?';
        }
    }
}

static void keep_text(Parser *parser, const char *path, Text text)
{
    FileText *kept = PARSER_NEW(parser, FileText, 1);
    if (kept) {
        *kept = (FileText){path, wend_parser_string(parser, text), wend_text_length(text), NULL};
        *(parser->tunings ? &parser->last_tuning->next : &parser->tunings) = kept;
        parser->last_tuning = kept;
    }
}

Tuning wend_load_scala(Parser *parser, Text where, const char *path)
{
    Tuning tuning = {0};
    char *bytes = NULL;
    size_t length = 0;
    WendDiagnostics *reason = parser->status ? NULL : wend_diagnostics_new();
    if (!wend_require_memory(parser, reason != NULL)) {
        return tuning;
    }
    const WendStatus status =
        wend_file_read_or_take(&parser->recorded, path, &bytes, &length, reason);
    const WendDiagnostic *why = wend_diagnostics_get(reason, 0);
    if (status == WEND_OK) {
        parser->status = wend_file_check(path, bytes, length, parser->diagnostics);
    } else if (wend_require_memory(parser, status != WEND_ERROR_MEMORY && why) && why) {
        wend_fail(parser, where, "cannot read the tuning %s: %s", path, why->message);
    }
    if (wend_parser_read(parser, where, length + OPENING_COST)) {
        Origin origin;
        const Text file = wend_text_of_file(&origin, path, bytes, length);
        make_ascii(bytes + (file.at - bytes), file.end);
        tuning = wend_parse_scala(parser, file);
        keep_text(parser, path, file);
    }
    wend_diagnostics_free(reason);
    free(bytes);
    return tuning;
}
