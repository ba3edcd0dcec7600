// What every parser shares: where results go, and how errors are reported.
//
// The first error sticks and later ones are dropped, so a parser that has failed may go on with a
// harmless value. Only code that would follow a pointer or loop for long needs to look at `status`.
#ifndef WEND_LOAD_PARSER_H
#define WEND_LOAD_PARSER_H

#include "base/name_index.h"
#include "base/name_match.h"
#include "load/text.h"
#include "song/song.h"

typedef struct Parser {
    Arena *arena;
    WendDiagnostics *diagnostics;
    WendStatus status;
    LoadCost cost;
    const FileText *recorded; // from a recording: these stand in for the next files to be read
    FileText *tunings;        // the Scala files that have been read
    FileText *last_tuning;
    bool confined; // it reads for an observer, to which WEND_FILES_ANY is WEND_FILES_BESIDE
} Parser;

// Returns false.
PRINTF_LIKE(3) bool wend_fail(Parser *parser, Text where, const char *format, ...);
PRINTF_LIKE(3) void wend_warn(Parser *parser, Text where, const char *format, ...);

// "unknown WHAT 'name'", with the nearest name or, if none is near, with `advice`.
bool wend_fail_unknown(Parser *parser, Text name, const char *what, const Nearest *nearest,
                       const char *advice);

// The same, from a list of the names there are.
bool wend_fail_not_among(Parser *parser, Text name, const char *what, const char *const *names,
                         size_t count);

// These count towards the limits, and return whether the parser has not failed.
bool wend_parser_count_items(Parser *parser, Text where, size_t items);
bool wend_parser_count_bytes(Parser *parser, Text where, size_t bytes);

// Returns `allocated`, and fails the parser if it is false.
bool wend_require_memory(Parser *parser, bool allocated);

// Zeroed memory from the parser's arena; null if the parser has failed, now or before.
void *wend_parser_alloc(Parser *parser, size_t count, size_t size);
#define PARSER_NEW(parser, Type, count) ((Type *)wend_parser_alloc(parser, count, sizeof(Type)))

// A terminated copy in the parser's arena, or "" on failure.
const char *wend_parser_string(Parser *parser, Text text);

// Makes room for one more item in an array from malloc that holds `count`. Null on failure, when
// the array is as it was.
void *wend_parser_grow(Parser *parser, void *array, size_t count, size_t *capacity, size_t size);

// Warns if `rest`, which a # has made a comment, looks like a sharp written before its step.
void wend_warn_of_sharp_comment(Parser *parser, Text rest);

#endif
