#include "load/scala.h"

#include "load/values.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define MAX_CENTS 1e6

enum {
    MAX_NOTES = 10000,
    UNMAPPED = INT32_MIN, // since a degree may be negative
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

// Takes the next value of a keyboard map, without any remark behind it. It is empty at the end.
static Text take_value(Text *file)
{
    Text line;
    take_line(file, false, &line);
    return wend_text_take_until(&line, BLANKS "!\x1A"); // the last ends a file from DOS
}

static Text take_required(Parser *parser, Text *file, const char *what)
{
    const Text value = take_value(file);
    if (wend_text_empty(value)) {
        wend_fail(parser, value, "the keyboard map ends before %s", what);
    }
    return value;
}

static int32_t take_integer(Parser *parser, Text *file, const char *what, int32_t low)
{
    return wend_parse_integer(parser, take_required(parser, file, what), what, low, MAX_NOTES);
}

// Keys that are not mapped may be left out at the end.
static const int32_t *take_degrees(Parser *parser, Text *file, int32_t count)
{
    int32_t *degrees = PARSER_NEW(parser, int32_t, (size_t)MAX(count, 1));
    for (int32_t i = 0; degrees && i < count; i++) {
        const Text value = take_value(file);
        degrees[i] = wend_text_empty(value) || wend_text_is(value, "x")
                         ? UNMAPPED
                         : wend_parse_integer(parser, value, "a key's degree, unless it is x,",
                                              -MAX_NOTES, MAX_NOTES);
    }
    return degrees;
}

static bool is_mapped(const KeyboardMap *map, int32_t key)
{
    return map->size == 0 ||
           map->degrees[wend_floor_mod(key - map->middle_key, map->size)] != UNMAPPED;
}

KeyboardMap wend_parse_keyboard_map(Parser *parser, Text file)
{
    KeyboardMap map = {.size = take_integer(parser, &file, "the size of the map", 0)};
    // A song has steps, not keys, so the range of keys to retune limits nothing.
    take_integer(parser, &file, "the first key", -MAX_NOTES);
    take_integer(parser, &file, "the last key", -MAX_NOTES);
    map.middle_key = take_integer(parser, &file, "the middle key", -MAX_NOTES);
    const Text reference = take_required(parser, &file, "the reference key");
    map.reference_key =
        wend_parse_integer(parser, reference, "the reference key", -MAX_NOTES, MAX_NOTES);
    map.reference_hz = wend_parse_number(parser, take_required(parser, &file, "the frequency"),
                                         "the frequency", 0.001, 1e6);
    map.period = take_integer(parser, &file, "the degree of the octave", -MAX_NOTES);
    map.degrees = take_degrees(parser, &file, map.size);
    if (parser->status == WEND_OK && !is_mapped(&map, map.reference_key)) {
        wend_fail(parser, reference,
                  "the reference key has no degree in the map, so it cannot have a frequency");
    }
    return map;
}

static double degree_cents(const Tuning *scale, int32_t degree)
{
    const int64_t place = wend_floor_mod(degree, scale->count);
    return (double)wend_floor_div(degree, scale->count) * scale->cents[scale->count - 1] +
           (place ? scale->cents[place - 1] : 0);
}

// Above the scale's degree 0, for a key that is mapped.
static double key_cents(const KeyboardMap *map, const Tuning *scale, int32_t key)
{
    const int32_t distance = key - map->middle_key;
    if (map->size == 0) {
        return degree_cents(scale, distance);
    }
    const double period = degree_cents(scale, map->period ? map->period : scale->count);
    return (double)wend_floor_div(distance, map->size) * period +
           degree_cents(scale, map->degrees[wend_floor_mod(distance, map->size)]);
}

Tuning wend_keyboard_map_apply(Parser *parser, Text where, const KeyboardMap *map,
                               const Tuning *scale, int32_t root_key, double *root_pitch)
{
    const int32_t keys = map->size ? map->size : scale->count;
    if (!is_mapped(map, root_key)) {
        wend_fail(parser, where, "the map leaves out key %d, so that cannot be the root", root_key);
    }
    double *cents = PARSER_NEW(parser, double, (size_t)keys);
    if (!cents) {
        return *scale;
    }
    const double root = key_cents(map, scale, root_key);
    const double above_reference = root - key_cents(map, scale, map->reference_key);
    Tuning tuning = {.cents = cents};
    *root_pitch = wend_detune(map->reference_hz, 0) + above_reference / 100;
    double furthest = fabs(above_reference);
    for (int32_t key = root_key + 1; key <= root_key + keys; key++) {
        if (is_mapped(map, key)) {
            cents[tuning.count] = key_cents(map, scale, key) - root;
            furthest = fmax(furthest, fabs(cents[tuning.count++]));
        }
    }
    if (furthest > MAX_CENTS) {
        wend_fail(parser, where, "this map puts a key over a million cents from the root");
    }
    return tuning;
}
