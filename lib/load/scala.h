// Tunings in Scala's scale file format.
#ifndef WEND_LOAD_SCALA_H
#define WEND_LOAD_SCALA_H

#include "load/parser.h"

// The steps above the root, in the parser's arena. The last is the period.
typedef struct Tuning {
    const double *cents;
    int32_t count; // at least 1, unless the parser has failed
} Tuning;

// Reads the text of a file. Only its numbers matter, so the rest may be in any 8-bit encoding.
Tuning wend_parse_scala(Parser *parser, Text file);

// Reads the file at `path`, which was asked for at `where`.
Tuning wend_load_scala(Parser *parser, Text where, const char *path);

#endif
