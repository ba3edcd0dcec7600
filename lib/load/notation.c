#include "load/notation.h"

#include "load/marks.h"
#include "theory/euclid.h"

#include <stdlib.h>
#include <string.h>

#define NOTE_LETTERS "CDEFGABcdefgab"
#define SHORTEST_NOTE (WHOLE_NOTE / 1024)

enum {
    MAX_DEPTH = 8,
    MAX_CHORD = 32,
    MAX_MARKS = 16,
    MAX_TURNS = 255,
    MAX_TURN_ITEMS = 512, // in a slot that has a < >
    MAX_WIDTH = 1024,     // after ! or @
    MAX_EUCLID_SLOTS = 1024,
};

// What a character that is out of place was probably meant for.
static const char *advice_for(char byte)
{
    static const struct {
        const char *bytes;
        const char *advice;
    } table[] = {
        {"[]", "[ ] are reserved; steps share a slot in round brackets: (0 1)"},
        {"!@*?>", "a mark follows its step without a space, as in 3!2, 3@2, 3*2, 3? or 3>"},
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
    if (begun && wend_is_one_of(byte, "-._(<;")) {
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
    const int32_t letter = (int32_t)(strchr(NOTE_LETTERS, *text->at++) - NOTE_LETTERS) % LETTERS;
    const int32_t sharps = wend_text_take_accidentals(text);
    double octave = NAMED_OCTAVE;
    written->fixed = true;
    written->in_clip_octave = wend_text_peek(*text) == '.' || !take_plain_number(text, &octave);
    const int32_t octaves = (int32_t)CLAMP(octave, -99, 99) + 1;
    written->pitch = wend_pitch_add_octaves(wend_pitch_natural(letter), octaves);
    written->pitch.key += sharps;
    if (octave != floor(octave) || written->pitch.key < 0 || written->pitch.key >= KEY_COUNT) {
        return wend_fail(parser, start, "there is no key %.*s: they run from C-1 to G9",
                         SHOWN(wend_text_taken(start, *text)));
    }
    return true;
}

// Takes one step or note name, such as 3, -2#, #4 or Eb4.
static bool take_step(Parser *parser, Text *text, WrittenNote *written)
{
    *written = (WrittenNote){.percent = ALWAYS};
    const Text start = *text;
    Text digits = start;
    const int32_t sharps = wend_text_take_accidentals(&digits);
    const bool has_prefix = sharps != 0 && wend_is_digit(wend_text_peek(digits));
    if (has_prefix && *start.at == 'b') {
        Text rest = digits;
        const Text number = wend_text_take_until(&rest, SEPARATORS "+()<>");
        const Text flats = wend_text_taken(start, digits);
        return wend_fail(parser, start,
                         "for '%.*s%.*s' write %.*s%.*s (the step, lowered) or B%s%.*s (the note)",
                         SHOWN(flats), SHOWN(number), SHOWN(number), SHOWN(flats),
                         sharps < -1 ? "b" : "", SHOWN(number));
    }
    if (wend_is_one_of(wend_text_peek(start), NOTE_LETTERS)) {
        return take_note_name(parser, text, written);
    }
    digits = *text = has_prefix ? digits : start;
    double step = 0;
    if (!take_plain_number(text, &step)) {
        return refuse_slot(parser, start, start);
    }
    const Text number = wend_text_taken(digits, *text);
    if (memchr(number.at, '.', wend_text_length(number))) {
        return wend_fail(parser, number,
                         "steps are whole numbers, not '%.*s'; a rest stands "
                         "between spaces, as in 0 . 5, and a run is written 0..5",
                         SHOWN(number));
    }
    written->step = (int16_t)wend_parse_integer(parser, number, "a step", -MAX_STEP, MAX_STEP);
    written->pitch.key = has_prefix ? sharps : wend_text_take_accidentals(text);
    return parser->status == WEND_OK;
}

// Each slot is parsed as if it filled ONE_SLOT from 0, and then scaled to its share of the group
// that holds it.
typedef struct StepParser {
    MarkReader in;
    TextOrigin unlocated; // for wend_text_span()
    int32_t key;          // of each hit
    PatternItem *items;
    size_t count;
    size_t capacity;
    uint32_t draws; // random draws in this slot so far
    int depth;      // of brackets
    char closer;    // of the innermost, or 0
    bool has_turns; // in this slot
} StepParser;

// The parsers that return a number give the slots that they have filled, or 0 on failure.
static int64_t parse_slot(StepParser *steps);

static bool add_item(StepParser *steps, PatternItem item)
{
    PatternItem *items = wend_parser_grow(steps->in.parser, steps->items, steps->count,
                                          &steps->capacity, sizeof item);
    if (!items) {
        return false;
    }
    steps->items = items;
    items[steps->count++] = item;
    return wend_parser_count_items(steps->in.parser, steps->in.rest, 1);
}

static bool add_whole_slot(StepParser *steps, ItemKind kind, WrittenNote written)
{
    return add_item(steps, (PatternItem){kind, written, 0, ONE_SLOT});
}

// The place in the file of what has been taken since `start`.
static WendTextSpan span_since(StepParser *steps, Text start)
{
    return wend_text_span(wend_text_taken(start, steps->in.rest), &steps->unlocated);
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
        item->written.nudge = (int32_t)(item->written.nudge / slots);
        if (item->end - item->start < ONE_SLOT / MAX_DIVISION) {
            return wend_fail(steps->in.parser, where, "a slot divides into at most %d",
                             MAX_DIVISION);
        }
    }
    return true;
}

// Lays the items from `first` on, which fill `slots`, over each other: each slot is for one pass.
static bool take_turns(StepParser *steps, size_t first, int64_t slots, Text where)
{
    steps->has_turns = true;
    if (slots == 1) {
        wend_warn(steps->in.parser, where,
                  "the first > ends this < >; an accent inside it needs round brackets: <(0>) 1>");
    }
    for (PatternItem *item = steps->items + first; item < steps->items + steps->count; item++) {
        const int64_t turn = item->start / ONE_SLOT;
        const int64_t turns = slots * MAX(item->written.turns, 1);
        item->start -= turn * ONE_SLOT;
        item->end -= turn * ONE_SLOT;
        if (item->end > ONE_SLOT || (item->kind == ITEM_HOLD && item->start == 0)) {
            return wend_fail(steps->in.parser, where,
                             "each turn in < > is one slot, so a hold goes after it: <0 1> _");
        }
        if (turns > MAX_TURNS) {
            return wend_fail(steps->in.parser, where, "< > takes at most %d turns", MAX_TURNS);
        }
        // An inner < > moves on only when it is played.
        item->written.turn = (uint8_t)(item->written.turn * slots + turn);
        item->written.turns = (uint8_t)turns;
    }
    return true;
}

// Parses slots up to the end, or to the closing bracket.
static int64_t parse_slots(StepParser *steps)
{
    for (int64_t slots = 0;;) {
        wend_text_skip(&steps->in.rest, SEPARATORS);
        const Text start = steps->in.rest;
        const size_t first = steps->count;
        if (steps->depth == 0) {
            steps->draws = 0;
        }
        const int64_t width = wend_text_peek(start) == steps->closer || wend_text_empty(start)
                                  ? 0
                                  : parse_slot(steps);
        if (width == 0) {
            return slots;
        }
        shift_later(steps, first, slots);
        slots += width;
    }
}

// What follows a ( or a <.
static bool parse_brackets(StepParser *steps, Text start)
{
    Parser *parser = steps->in.parser;
    if (steps->depth == MAX_DEPTH) {
        return wend_fail(parser, start, "brackets nest at most %d deep", MAX_DEPTH);
    }
    const bool is_group = *start.at == '(';
    const char outer = steps->closer;
    const size_t first = steps->count;
    steps->closer = is_group ? ')' : '>';
    steps->depth++;
    const int64_t slots = parse_slots(steps);
    steps->depth--;
    steps->closer = outer;
    if (!wend_text_take(&steps->in.rest, is_group ? ")" : ">")) {
        wend_fail(parser, start, "this %c is never closed", *start.at);
    } else if (slots == 0) {
        wend_fail(parser, start, "these brackets are empty; a rest is .");
    }
    return parser->status == WEND_OK && slots > 0 &&
           (is_group ? scale_to_slot : take_turns)(steps, first, slots, start);
}

static void mark_notes(StepParser *steps, size_t first, Text slot);

static bool at_own_mark(Text text)
{
    return wend_is_one_of(wend_text_peek(text), "vgt");
}

// Whether the text starts with marks that a + follows, as after the 0 of 0v70+2.
static bool has_marks_before_plus(Text text)
{
    const bool marked = at_own_mark(text);
    while (at_own_mark(text)) {
        text.at++;
        wend_text_skip(&text, "+-\u2212");
        wend_text_skip(&text, "0123456789.%");
    }
    return marked && wend_text_peek(text) == '+';
}

// Once a note has v, g or t before its +, those marks belong to single notes.
static bool parse_chord(StepParser *steps)
{
    const Text slot = steps->in.rest;
    bool has_own_marks = false;
    for (int notes = 0; notes < MAX_CHORD; notes++) {
        WrittenNote written;
        const Text start = steps->in.rest;
        if (!take_step(steps->in.parser, &steps->in.rest, &written)) {
            return false;
        }
        written.span = span_since(steps, start);
        if (!add_whole_slot(steps, notes ? ITEM_CHORD_NOTE : ITEM_NOTE, written)) {
            return false;
        }
        has_own_marks = has_own_marks || has_marks_before_plus(steps->in.rest);
        while (has_own_marks && at_own_mark(steps->in.rest) && !steps->in.parser->status) {
            mark_notes(steps, steps->count - 1, slot);
        }
        if (!wend_text_take(&steps->in.rest, "+")) {
            return steps->in.parser->status == WEND_OK;
        }
    }
    return wend_fail(steps->in.parser, steps->in.rest, "a chord has at most %d notes", MAX_CHORD);
}

static bool add_hit(StepParser *steps, char sign, WendTextSpan span)
{
    const WrittenNote written = {.fixed = true,
                                 .pitch = wend_pitch_of_key(steps->key),
                                 .accent = sign == 'X',
                                 .ghost = sign == 'o',
                                 .span = span,
                                 .percent = ALWAYS};
    return add_whole_slot(steps, sign == '.' ? ITEM_REST : ITEM_NOTE, written);
}

static bool refuse_hit(Parser *parser, Text where)
{
    return wend_fail(parser, where,
                     "hits are x, X (an accent), o (a ghost note) and . (a rest), one a slot, "
                     "with marks as in x*3 or xv40; or 3 of 8");
}

static bool parse_body(StepParser *steps)
{
    Text *rest = &steps->in.rest;
    const Text start = *rest;
    if (wend_text_take(rest, "(") || wend_text_take(rest, "<")) {
        return parse_brackets(steps, start);
    }
    if (wend_text_take(rest, "_")) {
        if (steps->count == 0) {
            return wend_fail(steps->in.parser, start,
                             "_ holds the note before it, and there is none");
        }
        return add_whole_slot(steps, ITEM_HOLD, (WrittenNote){0});
    }
    if (wend_text_take(rest, ".") || wend_text_take(rest, "~")) {
        return add_whole_slot(steps, ITEM_REST, (WrittenNote){0});
    }
    if (!steps->in.in_hits) {
        return parse_chord(steps);
    }
    if (!wend_is_one_of(*rest->at, "xXo")) {
        return refuse_hit(steps->in.parser, start);
    }
    rest->at++;
    return add_hit(steps, *start.at, span_since(steps, start));
}

// Makes the items from `first` on, which fill `slots`, come `times` in a row.
static bool copy_items(StepParser *steps, size_t first, int64_t slots, int32_t times)
{
    const size_t length = steps->count - first;
    const uint32_t draws = steps->draws;
    for (size_t i = length; i < length * (size_t)times; i++) {
        PatternItem copy = steps->items[first + i - length];
        copy.start += slots * ONE_SLOT;
        copy.end += slots * ONE_SLOT;
        copy.written.draw += draws;
        if (!add_item(steps, copy)) {
            return false;
        }
    }
    steps->draws *= (uint32_t)times;
    return true;
}

// Makes the items from `first` on last for `slots`: a note is held, and a group is spread out.
static bool lengthen(StepParser *steps, size_t first, int32_t slots)
{
    bool divided = false;
    for (size_t i = first; i < steps->count; i++) {
        divided |= steps->items[i].end < ONE_SLOT;
    }
    for (size_t i = first; divided && i < steps->count; i++) {
        steps->items[i].start *= slots;
        steps->items[i].end *= slots;
    }
    for (int64_t slot = 1; !divided && slot < slots; slot++) {
        add_item(steps, (PatternItem){ITEM_HOLD, {0}, slot * ONE_SLOT, (slot + 1) * ONE_SLOT});
    }
    return wend_parser_count_items(steps->in.parser, steps->in.rest, divided ? (size_t)slots : 0);
}

// Gives the next mark to every note from `first` on.
static void mark_notes(StepParser *steps, size_t first, Text slot)
{
    const Text where = steps->in.rest;
    WrittenNote mark = wend_take_mark(&steps->in, slot);
    mark.draw = steps->draws;
    steps->draws += wend_written_is_conditional(&mark);
    bool marked = false;
    for (PatternItem *item = steps->items + first; item < steps->items + steps->count; item++) {
        if (item->kind == ITEM_NOTE || item->kind == ITEM_CHORD_NOTE) {
            wend_apply_mark(steps->in.parser, &item->written, &mark, where);
            marked = true;
        }
    }
    if (!marked) {
        wend_fail(steps->in.parser, where,
                  "%c marks a note, not a rest or a hold; a held note's marks come first: 0v70 _",
                  *where.at);
    }
}

static bool at_mark(const StepParser *steps)
{
    const char sign = wend_text_peek(steps->in.rest);
    return sign != steps->closer &&
           (wend_is_one_of(sign, "*!@") || wend_starts_with_mark(steps->in.rest));
}

static int32_t take_count(StepParser *steps, const char *what, int32_t most)
{
    return wend_parse_integer(steps->in.parser, wend_take_mark_number(&steps->in), what, 1, most);
}

// Parses the marks of the items from `first` on, which fill one slot. @ and ! apply last.
static int64_t parse_marks(StepParser *steps, size_t first, Text slot)
{
    Parser *parser = steps->in.parser;
    int32_t slots = 1;
    int32_t copies = 1;
    for (int marks = 0; parser->status == WEND_OK && at_mark(steps); marks++) {
        const Text where = steps->in.rest;
        if (marks == MAX_MARKS) {
            wend_fail(parser, where, "past the limit of %d marks in a row", MAX_MARKS);
        } else if (wend_text_take(&steps->in.rest, "*")) {
            const Text number = steps->in.rest;
            const int32_t times = take_count(steps, "the count after *", MAX_DIVISION);
            if (copy_items(steps, first, 1, times)) {
                scale_to_slot(steps, first, times, number);
            }
        } else if ((*where.at == '!' && copies > 1) || (*where.at == '@' && slots > 1)) {
            wend_fail(parser, where, "a slot takes one %c only", *where.at);
        } else if (wend_text_take(&steps->in.rest, "!")) {
            copies = take_count(steps, "the count after !", MAX_WIDTH);
        } else if (wend_text_take(&steps->in.rest, "@")) {
            slots = take_count(steps, "the count after @", MAX_WIDTH);
        } else {
            mark_notes(steps, first, slot);
        }
    }
    if (steps->has_turns && steps->count - first > MAX_TURN_ITEMS) {
        wend_fail(parser, slot, "a slot with < > has at most %d notes and rests", MAX_TURN_ITEMS);
    }
    steps->has_turns &= steps->depth > 0;
    const bool done = parser->status == WEND_OK && (slots == 1 || lengthen(steps, first, slots)) &&
                      copy_items(steps, first, slots, copies);
    return done ? (int64_t)slots * copies : 0;
}

// Takes the 0.. of 0..4, if the text starts with a run, and gives its first number.
static bool take_start_of_run(Text *text, Text *number)
{
    Text rest = *text;
    wend_text_skip(&rest, "-\u22120123456789");
    *number = wend_text_taken(*text, rest);
    const bool is_run = !wend_text_empty(*number) && wend_text_take(&rest, "..");
    *text = is_run ? rest : *text;
    return is_run;
}

// Each step of a run gets the marks that follow the last.
static int64_t parse_run(StepParser *steps, Text slot, Text number)
{
    Parser *parser = steps->in.parser;
    const int32_t from = wend_parse_integer(parser, number, "a step", -MAX_STEP, MAX_STEP);
    number = steps->in.rest;
    wend_text_skip(&steps->in.rest, "-\u22120123456789");
    const Text marks = steps->in.rest;
    const int32_t to =
        wend_parse_integer(parser, wend_text_taken(number, marks),
                           "the last step of a run such as 0..4", -MAX_STEP, MAX_STEP);
    const WendTextSpan span = span_since(steps, slot);
    int64_t slots = 0;
    for (int32_t i = 0; i <= abs(to - from) && parser->status == WEND_OK; i++) {
        const size_t first = steps->count;
        const int16_t step = (int16_t)(to < from ? from - i : from + i);
        steps->in.rest = marks;
        add_whole_slot(steps, ITEM_NOTE,
                       (WrittenNote){.step = step, .span = span, .percent = ALWAYS});
        const int64_t width = parse_marks(steps, first, slot);
        shift_later(steps, first, slots);
        slots += width;
    }
    return parser->status ? 0 : slots;
}

static int64_t parse_slot(StepParser *steps)
{
    const Text start = steps->in.rest;
    const size_t first = steps->count;
    Text number;
    int64_t slots = 0;
    if (!steps->in.in_hits && take_start_of_run(&steps->in.rest, &number)) {
        slots = parse_run(steps, start, number);
    } else if (parse_body(steps)) {
        // A word such as "cat" is not the note C with marks.
        const Text next = {steps->in.rest.at + !wend_text_empty(steps->in.rest), start.end, NULL};
        const bool is_word = wend_is_one_of(wend_text_peek(steps->in.rest), "vgtc") &&
                             wend_is_one_of(*start.at, NOTE_LETTERS) && wend_text_peek(next) >= 'a';
        slots = is_word ? refuse_slot(steps->in.parser, start, start)
                        : parse_marks(steps, first, start);
    }
    const Text rest = steps->in.rest;
    const bool ended = slots == 0 || steps->in.in_hits || wend_text_empty(rest) ||
                       *rest.at == steps->closer || wend_is_one_of(*rest.at, SEPARATORS ")") ||
                       (*rest.at == '(' && rest.at[-1] == ')');
    return ended ? slots : refuse_slot(steps->in.parser, start, rest);
}

// Takes the parser's items, which fill `slots`.
static const Pattern *compile(StepParser *steps, int64_t slots, Text text, Tick slot_length)
{
    Parser *parser = steps->in.parser;
    const Pattern *pattern = NULL;
    if (parser->status == WEND_OK) {
        pattern = wend_pattern_new(parser->arena, steps->items, steps->count, (uint32_t)slots);
        wend_require_memory(parser, pattern != NULL);
    }
    free(steps->items);
    if (pattern && wend_slot_ticks(pattern->shortest, slot_length) < SHORTEST_NOTE) {
        wend_fail(parser, text, "at this rate some notes are shorter than the limit of 1/1024");
        return NULL;
    }
    return pattern;
}

// C7 F7 G7, or C F G7.
static void warn_of_chord_symbols(Parser *parser, Text text)
{
    Text seventh = {0};
    int names = 0;
    for (Text item; item = wend_text_take_item(&text), !wend_text_empty(item);) {
        Text octave = {item.at + 1, item.end, NULL};
        wend_text_take_accidentals(&octave);
        const bool is_seventh = wend_text_is(octave, "7");
        if (wend_is_one_of(*item.at, "CDEFGAB") && (is_seventh || wend_text_empty(octave))) {
            seventh = is_seventh && !seventh.at ? item : seventh;
            names++;
        } else if (!wend_text_is(item, ". _ ~")) {
            return;
        }
    }
    if (seventh.at && names > 1) {
        wend_warn(parser, seventh,
                  "these are notes, not chords: %.*s is one note in octave 7. Chords go under the "
                  "song's chords key, or are written 0+2+4+6; for the note, use lower case",
                  SHOWN(seventh));
    }
}

const Pattern *wend_parse_steps(Parser *parser, Text text, const WendSong *song, Tick slot_length)
{
    StepParser steps = {.in = {parser, song, text, false}, .unlocated = *text.origin};
    const int64_t slots = parse_slots(&steps);
    if (slots == 0) {
        wend_fail(parser, text, "there are no steps; write some, such as 3 2 3 0 1 2");
    }
    warn_of_chord_symbols(parser, text);
    return compile(&steps, slots, text, slot_length);
}

static int64_t parse_euclid(StepParser *steps)
{
    Parser *parser = steps->in.parser;
    Text rest = steps->in.rest;
    const Text hit_count = wend_text_take_word(&rest);
    const Text of = wend_text_take_word(&rest);
    const Text slot_count = wend_text_take_word(&rest);
    const Text option = wend_text_take_word(&rest);
    if (!wend_text_is(of, "of") || !(wend_text_empty(option) || wend_text_is(option, "shift"))) {
        wend_fail(parser, steps->in.rest, "hits are written x..x..x. or 3 of 8 or 3 of 8 shift 1");
    }
    const int32_t slots =
        wend_parse_integer(parser, slot_count, "the number of slots", 1, MAX_EUCLID_SLOTS);
    const int32_t hits = wend_parse_integer(parser, hit_count, "the number of hits", 0, slots);
    int32_t shift = 0;
    if (!wend_text_empty(option)) {
        shift = wend_parse_integer(parser, wend_text_trim(rest), "shift", -MAX_EUCLID_SLOTS,
                                   MAX_EUCLID_SLOTS);
    }
    char signs[MAX_EUCLID_SLOTS];
    wend_euclid((size_t)hits, (size_t)slots, signs);
    const WendTextSpan span = wend_text_span(hit_count, &steps->unlocated);
    for (int32_t i = 0; i < slots && add_hit(steps, signs[wend_floor_mod(i - shift, slots)], span);
         i++) {
        shift_later(steps, (size_t)i, i);
    }
    return slots;
}

const Pattern *wend_parse_hits(Parser *parser, Text text, const WendSong *song, Tick slot_length,
                               int32_t key)
{
    wend_text_skip(&text, SEPARATORS);
    StepParser steps = {.in = {parser, song, text, true}, .unlocated = *text.origin, .key = key};
    const int64_t slots =
        wend_is_digit(wend_text_peek(text)) ? parse_euclid(&steps) : parse_slots(&steps);
    if (slots == 0) {
        refuse_hit(parser, text);
    }
    return compile(&steps, slots, text, slot_length);
}
