#include "load/notation.h"

#include "theory/euclid.h"

#include <stdlib.h>
#include <string.h>

#define NOTE_LETTERS "CDEFGAB"
#define MARKS "*>v?"
#define SHORTEST_NOTE (WHOLE_NOTE / 1024)

enum {
    MAX_DEPTH = 8,
    MAX_CHORD = 32,
    MAX_MARKS = 16,
    MAX_PASSES = 255,
    MAX_EUCLID_SLOTS = 1024,
};

// What other pattern languages mean by the characters that are reserved here.
static const char *advice_for(char byte)
{
    static const struct {
        const char *bytes;
        const char *advice;
    } table[] = {
        {"[]", "[ ] are reserved; steps share a slot in round brackets: (0 1)"},
        {"<", "< is reserved; for steps that take turns, write 0?1:2 1?2:2"},
        {"!", "! is reserved; write the step again, or repeat it within its slot: 3*2"},
        {"@", "@ is reserved; make a note longer with holds: 3 _ _"},
        {"xX", "x is a hit, which belongs in drums or rhythm; steps are numbers, as in 0 2 4"},
        {"+", "a chord has no spaces, and its marks come at the end: 0+2+4>"},
        {")", "this ) has no ( before it"},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (wend_is_one_of(byte, table[i].bytes)) {
            return table[i].advice;
        }
    }
    return NULL;
}

// b3, #4 and c4.
static void refuse_prefix(Parser *parser, Text word)
{
    Text number = word;
    const int32_t sharps = wend_text_take_accidentals(&number);
    const Text sign = wend_text_taken(word, number);
    const bool before_step = sharps != 0 && wend_is_digit(wend_text_peek(number));
    const char capital = (char)(*word.at - 'a' + 'A');
    Text tail = {word.at + 1, word.end, word.origin};
    Text octave = tail;
    wend_text_take_accidentals(&octave);
    const bool lower_case_name =
        wend_is_one_of(*word.at, "cdefgab") && wend_is_digit(wend_text_peek(octave));

    if (before_step && lower_case_name) {
        wend_fail(parser, word,
                  "for '%.*s' write %.*s%.*s (the step, lowered) or %c%.*s (the note)", SHOWN(word),
                  SHOWN(number), SHOWN(sign), capital, SHOWN(tail));
    } else if (before_step) {
        wend_fail(parser, word, "an accidental comes after its step: %.*s%.*s", SHOWN(number),
                  SHOWN(sign));
    } else if (lower_case_name) {
        wend_fail(parser, word, "a note name needs a capital: %c%.*s", capital, SHOWN(tail));
    }
}

// 0(3,8), which is a Euclidean rhythm elsewhere.
static void refuse_euclid_call(Parser *parser, Text rest)
{
    Text inside = rest;
    double hits = 0;
    double slots = 0;
    if (wend_text_take(&inside, "(") && wend_text_take_number(&inside, &hits) &&
        wend_text_take(&inside, ",")) {
        wend_text_skip(&inside, SPACES);
        wend_text_take_number(&inside, &slots);
        wend_fail(parser, rest, "a Euclidean rhythm has a key of its own: rhythm: %.0f of %.0f",
                  hits, slots);
    }
}

// Fails with advice for the slot at the start of `slot`, which goes wrong at `rest`. Only the first
// failure counts, so the cases run from the most particular to the most general.
static bool refuse_slot(Parser *parser, Text slot, Text rest)
{
    const bool begun = rest.at > slot.at;
    const Text word = wend_text_take_until(&slot, SEPARATORS);
    const char byte = wend_text_peek(rest);
    if (wend_text_empty(word)) {
        return wend_fail(parser, rest, "%s", advice_for('+'));
    }
    if (!begun && wend_text_is(word, "#")) {
        wend_fail(parser, word,
                  "a comment cannot stand inside quotes or block text, and a sharp "
                  "follows its step without a space: 4#");
    }
    if (advice_for(byte)) {
        wend_fail(parser, rest, "%s", advice_for(byte));
    }
    refuse_euclid_call(parser, rest);
    refuse_prefix(parser, word);
    if (begun && wend_is_one_of(byte, "-._~(;")) {
        wend_fail(parser, rest, "slots need a space or a comma between them, as in 3 2 _ . -1");
    }
    return wend_fail(parser, word,
                     "'%.*s' is not a step: write a number (0 is the root), a note "
                     "such as Eb4, . for a rest or _ to hold",
                     SHOWN(word));
}

// Without an exponent, which here is a note name that lacks its space: 0E4.
static bool take_plain_number(Text *text, double *number)
{
    Text rest = *text;
    Text digits = wend_text_take_until(&rest, "eE" SEPARATORS "+()");
    const bool taken = wend_text_take_number(&digits, number);
    text->at = digits.at;
    return taken;
}

static bool take_note_name(Parser *parser, Text *text, WrittenNote *written)
{
    const Text start = *text;
    const int32_t letter = (int32_t)(strchr(NOTE_LETTERS, *text->at++) - NOTE_LETTERS);
    const int32_t sharps = wend_text_take_accidentals(text);
    const Text name = wend_text_taken(start, *text);
    double octave = 0;
    if (!take_plain_number(text, &octave)) {
        if (!wend_text_empty(*text) && !wend_is_one_of(*text->at, SEPARATORS "+)" MARKS)) {
            return refuse_slot(parser, start, start);
        }
        return wend_fail(parser, name, "a note name needs its octave, as in %.*s4", SHOWN(name));
    }
    const int32_t octaves = (int32_t)CLAMP(octave, -99, 99) + 1;
    written->fixed = true;
    written->pitch = wend_pitch_add_octaves(wend_pitch_natural(letter), octaves);
    written->pitch.key += sharps;
    if (octave != floor(octave) || written->pitch.key < 0 || written->pitch.key >= KEY_COUNT) {
        return wend_fail(parser, start, "there is no key %.*s: they run from C-1 to G9",
                         SHOWN(wend_text_taken(start, *text)));
    }
    return true;
}

// Takes one step or note name, such as 3, -2# or Eb4.
static bool take_step(Parser *parser, Text *text, WrittenNote *written)
{
    *written = (WrittenNote){.percent = ALWAYS};
    if (wend_is_one_of(wend_text_peek(*text), NOTE_LETTERS)) {
        return take_note_name(parser, text, written);
    }
    const Text start = *text;
    double step = 0;
    if (!take_plain_number(text, &step)) {
        return refuse_slot(parser, start, start);
    }
    const Text number = wend_text_taken(start, *text);
    if (memchr(number.at, '.', wend_text_length(number))) {
        return wend_fail(parser, number,
                         "steps are whole numbers, not '%.*s'; a rest stands "
                         "between spaces, as in 0 . 5",
                         SHOWN(number));
    }
    written->step = (int16_t)wend_parse_integer(parser, number, "a step", -MAX_STEP, MAX_STEP);
    written->pitch.key = wend_text_take_accidentals(text);
    return parser->status == WEND_OK;
}

// Each slot is parsed as if it filled ONE_SLOT from 0, and then scaled to its share of the group
// that holds it.
typedef struct StepParser {
    Parser *parser;
    Text rest;
    PatternItem *items;
    size_t count;
    size_t capacity;
    uint32_t draws; // random draws in this slot so far
} StepParser;

static bool parse_slot(StepParser *steps, int depth);

static bool add_item(StepParser *steps, PatternItem item)
{
    PatternItem *items =
        wend_parser_grow(steps->parser, steps->items, steps->count, &steps->capacity, sizeof item);
    if (!items) {
        return false;
    }
    steps->items = items;
    items[steps->count++] = item;
    return wend_parser_count_items(steps->parser, steps->rest, 1);
}

static bool add_whole_slot(StepParser *steps, ItemKind kind, WrittenNote written)
{
    return add_item(steps, (PatternItem){kind, written, 0, ONE_SLOT});
}

// Moves the items from `first` on later by whole slots.
static void shift_later(StepParser *steps, size_t first, int64_t slots)
{
    for (size_t i = first; i < steps->count; i++) {
        steps->items[i].start += slots * ONE_SLOT;
        steps->items[i].end += slots * ONE_SLOT;
    }
}

// Fits the items from `first` on, which fill `slots`, into one.
static bool scale_to_slot(StepParser *steps, size_t first, int64_t slots, Text where)
{
    for (size_t i = first; i < steps->count; i++) {
        PatternItem *item = &steps->items[i];
        item->start = (item->start + slots / 2) / slots;
        item->end = (item->end + slots / 2) / slots;
        if (item->end - item->start < ONE_SLOT / MAX_DIVISION) {
            return wend_fail(steps->parser, where, "a slot divides into at most %d", MAX_DIVISION);
        }
    }
    return true;
}

// Parses slots up to the end or, inside brackets, up to a ")". Returns how many there were.
static int64_t parse_slots(StepParser *steps, int depth)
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
        shift_later(steps, first, slots);
    }
}

static bool parse_group(StepParser *steps, Text start, int depth)
{
    if (depth == MAX_DEPTH) {
        return wend_fail(steps->parser, start, "brackets nest at most %d deep", MAX_DEPTH);
    }
    const size_t first = steps->count;
    const int64_t slots = parse_slots(steps, depth + 1);
    if (!wend_text_take(&steps->rest, ")")) {
        wend_fail(steps->parser, start, "this ( is never closed");
    } else if (slots == 0) {
        wend_fail(steps->parser, start, "these brackets are empty; a rest is .");
    }
    return steps->parser->status == WEND_OK && scale_to_slot(steps, first, slots, start);
}

static bool parse_chord(StepParser *steps)
{
    for (int notes = 0; notes < MAX_CHORD; notes++) {
        WrittenNote written;
        if (!take_step(steps->parser, &steps->rest, &written) ||
            !add_whole_slot(steps, notes ? ITEM_CHORD_NOTE : ITEM_NOTE, written)) {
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
        PatternItem copy = steps->items[first + i - length];
        copy.start += ONE_SLOT;
        copy.end += ONE_SLOT;
        copy.written.draw += draws;
        if (!add_item(steps, copy)) {
            return false;
        }
    }
    steps->draws *= (uint32_t)times;
    return scale_to_slot(steps, first, times, number);
}

// Reads what follows a "?" into the fields of `chance` that say when a note plays.
static void parse_chance(StepParser *steps, Text slot, WrittenNote *chance)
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
static void apply_mark(StepParser *steps, size_t first, WrittenNote mark, Text where)
{
    const bool is_chance = mark.percent != ALWAYS || mark.passes;
    bool marked = false;
    for (size_t i = first; i < steps->count; i++) {
        WrittenNote *written = &steps->items[i].written;
        if (steps->items[i].kind == ITEM_REST || steps->items[i].kind == ITEM_HOLD) {
            continue;
        }
        marked = true;
        written->accent |= mark.accent;
        written->velocity = written->velocity ? written->velocity : mark.velocity;
        if (is_chance && (written->percent != ALWAYS || written->passes)) {
            wend_fail(steps->parser, where, "a note takes one ? only");
        } else if (is_chance) {
            written->percent = mark.percent;
            written->on_pass = mark.on_pass;
            written->passes = mark.passes;
            written->draw = steps->draws;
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
         steps->parser->status == WEND_OK && wend_is_one_of(wend_text_peek(steps->rest), MARKS);
         marks++) {
        const Text where = steps->rest;
        if (marks == MAX_MARKS) {
            return wend_fail(steps->parser, where, "past the limit of %d marks in a row",
                             MAX_MARKS);
        }
        const char sign = *steps->rest.at++;
        WrittenNote mark = {.percent = ALWAYS, .accent = sign == '>'};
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
        return add_whole_slot(steps, ITEM_HOLD, (WrittenNote){0});
    }
    if (wend_text_take(&steps->rest, ".") || wend_text_take(&steps->rest, "~")) {
        return add_whole_slot(steps, ITEM_REST, (WrittenNote){0});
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
    return ended || refuse_slot(steps->parser, start, rest);
}

const Pattern *wend_parse_steps(Parser *parser, Text text, Tick slot_length)
{
    StepParser steps = {.parser = parser, .rest = text};
    const int64_t slots = parse_slots(&steps, 0);
    if (slots == 0) {
        wend_fail(parser, text, "there are no steps; write some, such as 3 2 3 0 1 2");
    }
    const Pattern *pattern = NULL;
    if (parser->status == WEND_OK) {
        pattern = wend_pattern_new(parser->arena, steps.items, steps.count, (uint32_t)slots);
        wend_require_memory(parser, pattern != NULL);
    }
    free(steps.items);
    if (pattern && wend_slot_ticks(pattern->shortest, slot_length) < SHORTEST_NOTE) {
        wend_fail(parser, text, "at this rate some notes are shorter than the limit of 1/1024");
        return NULL;
    }
    return pattern;
}

// Compiles `length` marks, starting `shift` slots late. Other bytes among them are passed over.
static const Pattern *compile_hits(Parser *parser, const char *marks, size_t length, size_t shift,
                                   int32_t key)
{
    PatternItem *items = calloc(length, sizeof *items);
    const Pattern *pattern = NULL;
    if (items) {
        int64_t slots = 0;
        for (size_t i = 0; i < length; i++) {
            const char mark = marks[(i + length - shift) % length];
            const WrittenNote written = {.fixed = true,
                                         .pitch = wend_pitch_of_key(key),
                                         .accent = mark == 'X',
                                         .percent = ALWAYS};
            if (wend_is_one_of(mark, "xX.")) {
                items[slots] = (PatternItem){mark == '.' ? ITEM_REST : ITEM_NOTE, written,
                                             slots * ONE_SLOT, (slots + 1) * ONE_SLOT};
                slots++;
            }
        }
        pattern = wend_pattern_new(parser->arena, items, (size_t)slots, (uint32_t)slots);
    }
    free(items);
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
    if (!wend_parser_count_items(parser, text, (size_t)slots)) {
        return NULL;
    }
    char marks[MAX_EUCLID_SLOTS];
    wend_euclid((size_t)hits, (size_t)slots, marks);
    return compile_hits(parser, marks, (size_t)slots, (size_t)wend_floor_mod(shift, slots), key);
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
    if (!wend_parser_count_items(parser, text, wend_text_length(text))) {
        return NULL;
    }
    return compile_hits(parser, text.at, wend_text_length(text), 0, key);
}
