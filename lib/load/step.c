// One step or note name, and advice for what is neither.
#include "load/notation.h"

#include <string.h>

#define NOTE_LETTERS "CDEFGAB"

// Without an exponent, which here is a note name that lacks its space: 0E4.
static bool take_plain_number(Text *text, double *number)
{
    Text rest = *text;
    Text digits = wend_text_take_until(&rest, "eE" SEPARATORS "+()");
    const bool taken = wend_text_take_number(&digits, number);
    text->at = digits.at;
    return taken;
}

static bool take_note_name(Parser *parser, Text *text, Strike *strike)
{
    const Text start = *text;
    const int32_t letter = (int32_t)(strchr(NOTE_LETTERS, *text->at++) - NOTE_LETTERS);
    const int32_t sharps = wend_text_take_accidentals(text);
    const Text name = wend_text_taken(start, *text);
    double octave = 0;
    if (!take_plain_number(text, &octave)) {
        if (!wend_text_empty(*text) && !wend_is_one_of(*text->at, SEPARATORS "+)>?*v")) {
            return wend_refuse_slot(parser, start, start);
        }
        return wend_fail(parser, name, "a note name needs its octave, as in %.*s4", SHOWN(name));
    }
    const int32_t octaves = (int32_t)CLAMP(octave, -99, 99) + 1;
    strike->fixed = true;
    strike->pitch = wend_pitch_add_octaves(wend_pitch_natural(letter), octaves);
    strike->pitch.key += sharps;
    if (octave != floor(octave) || strike->pitch.key < 0 || strike->pitch.key >= KEY_COUNT) {
        return wend_fail(parser, start, "there is no key %.*s: they run from C-1 to G9",
                         SHOWN(wend_text_taken(start, *text)));
    }
    return true;
}

bool wend_take_step(Parser *parser, Text *text, Strike *strike)
{
    *strike = (Strike){.percent = ALWAYS};
    if (wend_is_one_of(wend_text_peek(*text), NOTE_LETTERS)) {
        return take_note_name(parser, text, strike);
    }
    const Text start = *text;
    double step = 0;
    if (!take_plain_number(text, &step)) {
        return wend_refuse_slot(parser, start, start);
    }
    const Text number = wend_text_taken(start, *text);
    if (memchr(number.at, '.', wend_text_length(number))) {
        return wend_fail(parser, number,
                         "steps are whole numbers, not '%.*s'; a rest stands "
                         "between spaces, as in 0 . 5",
                         SHOWN(number));
    }
    strike->step = (int16_t)wend_parse_integer(parser, number, "a step", -MAX_STEP, MAX_STEP);
    strike->pitch.key = wend_text_take_accidentals(text);
    return parser->status == WEND_OK;
}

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
static void refuse_call(Parser *parser, Text rest)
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

// Only the first failure counts, so these run from the most particular to the most general.
bool wend_refuse_slot(Parser *parser, Text slot, Text rest)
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
    refuse_call(parser, rest);
    refuse_prefix(parser, word);
    if (begun && wend_is_one_of(byte, "-._~(;")) {
        wend_fail(parser, rest, "slots need a space or a comma between them, as in 3 2 _ . -1");
    }
    return wend_fail(parser, word,
                     "'%.*s' is not a step: write a number (0 is the root), a note "
                     "such as Eb4, . for a rest or _ to hold",
                     SHOWN(word));
}
