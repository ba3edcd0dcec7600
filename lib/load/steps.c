// Step notation: slots, the groups and repeats that divide them, and their marks.
//
// Each slot is parsed as if it filled ONE_SLOT from 0, and then squeezed into its share of
// whatever holds it.
#include "load/notation.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 8,
    MAX_CHORD = 32,
    MAX_MARKS = 16,
    MAX_PASSES = 255,
};

#define SHORTEST_NOTE (WHOLE_NOTE / 1024)

typedef struct StepParser {
    Parser *parser;
    Text rest;
    Piece *pieces;
    size_t count;
    size_t capacity;
    uint32_t draws; // coin tosses in this slot so far
} StepParser;

static bool parse_slot(StepParser *steps, int depth);

static bool add_piece(StepParser *steps, Piece piece)
{
    Piece *pieces = wend_parser_grow(steps->parser, steps->pieces, steps->count, &steps->capacity,
                                     sizeof piece);
    if (!pieces) {
        return false;
    }
    steps->pieces = pieces;
    pieces[steps->count++] = piece;
    return wend_parser_spend(steps->parser, steps->rest, 1);
}

static bool add_whole_slot(StepParser *steps, PieceKind kind, Strike strike)
{
    return add_piece(steps, (Piece){kind, strike, 0, ONE_SLOT});
}

// Moves the pieces from `first` on later by whole slots.
static void delay(StepParser *steps, size_t first, int64_t slots)
{
    for (size_t i = first; i < steps->count; i++) {
        steps->pieces[i].start += slots * ONE_SLOT;
        steps->pieces[i].end += slots * ONE_SLOT;
    }
}

// Fits the pieces from `first` on, which fill `slots`, into one.
static bool squeeze(StepParser *steps, size_t first, int64_t slots, Text where)
{
    for (size_t i = first; i < steps->count; i++) {
        Piece *piece = &steps->pieces[i];
        piece->start = (piece->start + slots / 2) / slots;
        piece->end = (piece->end + slots / 2) / slots;
        if (piece->end - piece->start < ONE_SLOT / MAX_DIVISION) {
            return wend_fail(steps->parser, where, "a slot divides into at most %d", MAX_DIVISION);
        }
    }
    return true;
}

// Parses slots up to the end or, inside brackets, up to a ")". Returns how many there were.
static int64_t parse_row(StepParser *steps, int depth)
{
    for (int64_t slots = 0;; slots++) {
        wend_text_skip(&steps->rest, SEPARATORS);
        const size_t first = steps->count;
        if (depth == 0) {
            steps->draws = 0;
        }
        if (wend_text_empty(steps->rest) || (depth > 0 && *steps->rest.at == ')') ||
            !parse_slot(steps, depth)) {
            return slots;
        }
        delay(steps, first, slots);
    }
}

static bool parse_group(StepParser *steps, Text start, int depth)
{
    if (depth == MAX_DEPTH) {
        return wend_fail(steps->parser, start, "brackets nest at most %d deep", MAX_DEPTH);
    }
    const size_t first = steps->count;
    const int64_t slots = parse_row(steps, depth + 1);
    if (!wend_text_take(&steps->rest, ")")) {
        wend_fail(steps->parser, start, "this ( is never closed");
    } else if (slots == 0) {
        wend_fail(steps->parser, start, "these brackets are empty; a rest is .");
    }
    return steps->parser->status == WEND_OK && squeeze(steps, first, slots, start);
}

static bool parse_chord(StepParser *steps)
{
    for (int notes = 0; notes < MAX_CHORD; notes++) {
        Strike strike;
        if (!wend_take_step(steps->parser, &steps->rest, &strike) ||
            !add_whole_slot(steps, notes ? PIECE_CHORD_NOTE : PIECE_NOTE, strike)) {
            return false;
        }
        if (!wend_text_take(&steps->rest, "+")) {
            return true;
        }
    }
    return wend_fail(steps->parser, steps->rest, "a chord has at most %d notes", MAX_CHORD);
}

static Text take_digits(StepParser *steps)
{
    const Text start = steps->rest;
    wend_text_skip(&steps->rest, "0123456789.");
    return wend_text_taken(start, steps->rest);
}

static bool repeat(StepParser *steps, size_t first)
{
    const Text number = take_digits(steps);
    const int32_t times =
        wend_parse_integer(steps->parser, number, "the count after *", 1, MAX_DIVISION);
    const size_t length = steps->count - first;
    const uint32_t draws = steps->draws;
    for (size_t i = length; i < length * (size_t)times; i++) {
        Piece copy = steps->pieces[first + i - length];
        copy.start += ONE_SLOT;
        copy.end += ONE_SLOT;
        copy.strike.draw += draws;
        if (!add_piece(steps, copy)) {
            return false;
        }
    }
    steps->draws *= (uint32_t)times;
    return squeeze(steps, first, times, number);
}

// Reads what follows a "?" into the fields of `chance` that say when a note plays.
static void parse_chance(StepParser *steps, Text slot, Strike *chance)
{
    Parser *parser = steps->parser;
    const Text before = wend_text_taken(slot, steps->rest);
    Text number = take_digits(steps);
    Text copy = number;
    double share = 0;
    if (wend_text_take(&steps->rest, ":")) {
        const int32_t passes =
            wend_parse_integer(parser, take_digits(steps), "the count of passes", 1, MAX_PASSES);
        chance->passes = (uint8_t)passes;
        chance->on_pass = (uint8_t)(wend_parse_integer(parser, number, "the pass", 1, passes) - 1);
    } else if (memchr(number.at, '.', wend_text_length(number)) &&
               wend_text_take_number(&copy, &share) && share <= 1) {
        wend_fail(parser, number, "a chance is in per cent: %.*s%.0f", SHOWN(before), share * 100);
    } else if (wend_text_empty(number)) {
        chance->percent = ALWAYS / 2;
    } else {
        chance->percent = (uint8_t)wend_parse_integer(parser, number, "a chance", 0, ALWAYS);
        wend_text_take(&steps->rest, "%");
    }
}

// Gives a mark to every note from `first` on. A note keeps a velocity of its own.
static void apply_mark(StepParser *steps, size_t first, Strike mark, Text where)
{
    const bool is_chance = mark.percent != ALWAYS || mark.passes;
    bool marked = false;
    for (size_t i = first; i < steps->count; i++) {
        Strike *strike = &steps->pieces[i].strike;
        if (steps->pieces[i].kind == PIECE_REST || steps->pieces[i].kind == PIECE_HOLD) {
            continue;
        }
        marked = true;
        strike->accent |= mark.accent;
        strike->velocity = strike->velocity ? strike->velocity : mark.velocity;
        if (is_chance && (strike->percent != ALWAYS || strike->passes)) {
            wend_fail(steps->parser, where, "a note takes one ? only");
        } else if (is_chance) {
            strike->percent = mark.percent;
            strike->on_pass = mark.on_pass;
            strike->passes = mark.passes;
            strike->draw = steps->draws;
        }
    }
    steps->draws += is_chance;
    if (!marked) {
        wend_fail(steps->parser, where, "%c marks a note, not a rest or a hold", *where.at);
    }
}

static bool parse_marks(StepParser *steps, size_t first, Text slot)
{
    for (int marks = 0;
         steps->parser->status == WEND_OK && wend_is_one_of(wend_text_peek(steps->rest), "*>v?");
         marks++) {
        const Text where = steps->rest;
        if (marks == MAX_MARKS) {
            return wend_fail(steps->parser, where, "past the limit of %d marks in a row",
                             MAX_MARKS);
        }
        const char sign = *steps->rest.at++;
        Strike mark = {.percent = ALWAYS, .accent = sign == '>'};
        if (sign == '*') {
            repeat(steps, first);
            continue;
        }
        if (sign == 'v') {
            mark.velocity =
                (uint8_t)wend_parse_integer(steps->parser, take_digits(steps), "velocity", 1, 127);
        } else if (sign == '?') {
            parse_chance(steps, slot, &mark);
        }
        apply_mark(steps, first, mark, where);
    }
    return steps->parser->status == WEND_OK;
}

static bool parse_body(StepParser *steps, int depth)
{
    const Text start = steps->rest;
    if (wend_text_take(&steps->rest, "(")) {
        return parse_group(steps, start, depth);
    }
    if (wend_text_take(&steps->rest, "_")) {
        if (steps->count == 0) {
            return wend_fail(steps->parser, start, "_ holds the note before it, and there is none");
        }
        return add_whole_slot(steps, PIECE_HOLD, (Strike){0});
    }
    if (wend_text_take(&steps->rest, ".") || wend_text_take(&steps->rest, "~")) {
        return add_whole_slot(steps, PIECE_REST, (Strike){0});
    }
    return parse_chord(steps);
}

static bool parse_slot(StepParser *steps, int depth)
{
    const Text start = steps->rest;
    const size_t first = steps->count;
    if (!parse_body(steps, depth) || !parse_marks(steps, first, start)) {
        return false;
    }
    const Text rest = steps->rest;
    const bool ended = wend_text_empty(rest) || wend_is_one_of(*rest.at, SEPARATORS ")") ||
                       (*rest.at == '(' && rest.at[-1] == ')');
    return ended || wend_refuse_slot(steps->parser, start, rest);
}

const Pattern *wend_parse_steps(Parser *parser, Text text, Tick slot_length)
{
    StepParser steps = {.parser = parser, .rest = text};
    const int64_t slots = parse_row(&steps, 0);
    if (slots == 0) {
        wend_fail(parser, text, "there are no steps; write some, such as 3 2 3 0 1 2");
    }
    const Pattern *pattern = NULL;
    if (parser->status == WEND_OK) {
        pattern = wend_pattern_new(parser->arena, steps.pieces, steps.count, (uint32_t)slots);
        wend_require_memory(parser, pattern != NULL);
    }
    free(steps.pieces);
    if (pattern && wend_slot_ticks(pattern->shortest, slot_length) < SHORTEST_NOTE) {
        wend_fail(parser, text, "at this rate some notes are shorter than the limit of 1/1024");
        return NULL;
    }
    return pattern;
}
