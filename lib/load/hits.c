// Hits: x..x..x. and 3 of 8.
#include "load/notation.h"

#include "theory/euclid.h"

#include <stdlib.h>

enum {
    MAX_EUCLID_SLOTS = 1024,
};

// Compiles `length` marks, starting `shift` slots late. Other bytes among them are passed over.
static const Pattern *compile(Parser *parser, const char *marks, size_t length, size_t shift,
                              int32_t key)
{
    Piece *pieces = calloc(length, sizeof *pieces);
    const Pattern *pattern = NULL;
    if (pieces) {
        int64_t slots = 0;
        for (size_t i = 0; i < length; i++) {
            const char mark = marks[(i + length - shift) % length];
            const Strike strike = {.fixed = true,
                                   .pitch = wend_pitch_of_key(key),
                                   .accent = mark == 'X',
                                   .percent = ALWAYS};
            if (wend_is_one_of(mark, "xX.")) {
                pieces[slots] = (Piece){mark == '.' ? PIECE_REST : PIECE_NOTE, strike,
                                        slots * ONE_SLOT, (slots + 1) * ONE_SLOT};
                slots++;
            }
        }
        pattern = wend_pattern_new(parser->arena, pieces, (size_t)slots, (uint32_t)slots);
    }
    free(pieces);
    wend_require_memory(parser, pattern != NULL);
    return pattern;
}

static const Pattern *parse_euclid(Parser *parser, Text text, int32_t key)
{
    Text rest = text;
    const Text hit_count = wend_text_take_word(&rest);
    const Text of = wend_text_take_word(&rest);
    const Text slot_count = wend_text_take_word(&rest);
    const Text option = wend_text_take_word(&rest);
    if (!wend_text_is(of, "of") || !(wend_text_empty(option) || wend_text_is(option, "shift"))) {
        wend_fail(parser, text, "hits are written x..x..x. or 3 of 8 or 3 of 8 shift 1");
    }
    const int32_t slots =
        wend_parse_integer(parser, slot_count, "the number of slots", 1, MAX_EUCLID_SLOTS);
    const int32_t hits = wend_parse_integer(parser, hit_count, "the number of hits", 0, slots);
    int32_t shift = 0;
    if (!wend_text_empty(option)) {
        shift = wend_parse_integer(parser, wend_text_trim(rest), "shift", -MAX_EUCLID_SLOTS,
                                   MAX_EUCLID_SLOTS);
    }
    if (!wend_parser_spend(parser, text, (size_t)slots)) {
        return NULL;
    }
    char marks[MAX_EUCLID_SLOTS];
    wend_euclid((size_t)hits, (size_t)slots, marks);
    return compile(parser, marks, (size_t)slots, (size_t)wend_floor_mod(shift, slots), key);
}

const Pattern *wend_parse_hits(Parser *parser, Text text, int32_t key)
{
    wend_text_skip(&text, SEPARATORS);
    if (wend_is_digit(wend_text_peek(text))) {
        return parse_euclid(parser, text, key);
    }
    Text rest = text;
    wend_text_skip(&rest, "xX." SEPARATORS);
    if (wend_text_empty(text) || !wend_text_empty(rest)) {
        wend_fail(parser, rest, "hits are x, X (an accent) and . (a rest), one a slot; or 3 of 8");
    }
    if (!wend_parser_spend(parser, text, wend_text_length(text))) {
        return NULL;
    }
    return compile(parser, text.at, wend_text_length(text), 0, key);
}
