// Scala's two file formats: scales (.scl) and keyboard maps (.kbm). Only their numbers matter, so
// the rest of a file may be in any 8-bit encoding.
#ifndef WEND_LOAD_SCALA_H
#define WEND_LOAD_SCALA_H

#include "load/parser.h"

#define MINUS "\u2212" // the one character beyond ASCII that a value may have

// The steps above the root. The last is the period.
typedef struct Tuning {
    const double *cents;
    int32_t count; // at least 1
} Tuning;

// Which degree of a scale each MIDI key plays, and the frequency of one of those keys.
typedef struct KeyboardMap {
    int32_t size;           // of the pattern of keys; with 0, each key plays the next degree
    const int32_t *degrees; // for each key of the pattern, or INT32_MIN if it is not mapped
    int32_t middle_key;     // where the pattern starts
    int32_t reference_key;
    double reference_hz;
    int32_t period; // the degree by which the pattern rises as it repeats; 0 is the scale's last
} KeyboardMap;

// The results are in the parser's arena, and are of no use if it has failed.
Tuning wend_parse_scala(Parser *parser, Text file);
KeyboardMap wend_parse_keyboard_map(Parser *parser, Text file);

// The tuning whose steps are the mapped keys upwards from `root_key`. `*root_pitch` gets the pitch
// of that key, as a MIDI key with a fraction.
Tuning wend_keyboard_map_apply(Parser *parser, Text where, const KeyboardMap *map,
                               const Tuning *scale, int32_t root_key, double *root_pitch);

#endif
