#include "load/marks.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define MINUS "\u2212"

enum {
    MAX_PASSES = 255,
};

// v70 or t-20, which could also be the start of a flag's name.
static bool starts_with_letter_mark(Text text)
{
    if (!wend_is_one_of(wend_text_peek(text), "vgtc")) {
        return false;
    }
    text.at++;
    wend_text_skip(&text, "+-" MINUS);
    return wend_is_digit(wend_text_peek(text));
}

bool wend_starts_with_mark(Text text)
{
    return wend_is_one_of(wend_text_peek(text), ">~?vgtc");
}

Text wend_take_mark_number(MarkReader *reader)
{
    const Text start = reader->rest;
    wend_text_skip(&reader->rest, reader->in_hits ? DIGITS : DIGITS ".");
    // Among hits, a point that no digit follows is a rest.
    Text decimals = reader->rest;
    if (wend_text_take(&decimals, ".") && wend_is_digit(wend_text_peek(decimals))) {
        wend_text_skip(&decimals, DIGITS);
        reader->rest = decimals;
    }
    return wend_text_taken(start, reader->rest);
}

static Text take_signed_number(MarkReader *reader)
{
    const Text start = reader->rest;
    wend_text_skip(&reader->rest, "+-" MINUS);
    wend_take_mark_number(reader);
    return wend_text_taken(start, reader->rest);
}

// Whether a flag's name may end where `rest` begins.
static bool may_follow_name(const MarkReader *reader, Text rest)
{
    if (reader->in_hits) {
        wend_text_skip(&rest, "xXo._");
    }
    return wend_text_empty(rest) || starts_with_letter_mark(rest);
}

static void refuse_flag(const MarkReader *reader, Text name)
{
    const NameIndex *names = &reader->song->param_names;
    Nearest nearest = wend_nearest(name.at, wend_text_length(name));
    for (int32_t i = 0; i < names->count; i++) {
        if (reader->song->params[i].info.kind == WEND_PARAM_FLAG) {
            wend_nearest_offer(&nearest, names->names[i], strlen(names->names[i]));
        }
    }
    wend_fail_unknown(reader->parser, name, "flag", &nearest,
                      "declare it in the song, as in params: {fill: false}");
}

// Takes the longest name of a flag that the text starts with. Null if it goes on with something
// else that may follow a bare ?.
static const char *take_flag(MarkReader *reader, bool required)
{
    Text after = reader->rest;
    after.end =
        MIN(after.end, after.at + MIN(wend_text_length(after), (size_t)2 * MAX_NAME_LENGTH));
    const Text word = wend_text_take_until(&after, SEPARATORS "()<>*?!@~=");
    // 3?v70 is a chance and a velocity, whatever the song's flags are called.
    const bool is_velocity =
        !required && wend_text_peek(word) == 'v' && starts_with_letter_mark(word);
    for (Text name = word; !is_velocity && !wend_text_empty(name); name.end--) {
        const int32_t param =
            wend_name_index_find(&reader->song->param_names, name.at, wend_text_length(name));
        if (param == NOT_FOUND || !may_follow_name(reader, (Text){name.end, word.end, NULL})) {
            continue;
        }
        if (reader->song->params[param].info.kind != WEND_PARAM_FLAG) {
            wend_fail(reader->parser, name,
                      "%.*s is not true or false; ? takes a flag, and a clip's when can compare",
                      SHOWN(name));
        }
        reader->rest.at = name.end;
        return wend_parser_string(reader->parser, name);
    }
    if (required || !may_follow_name(reader, word)) {
        Text name = word;
        refuse_flag(reader, reader->in_hits ? wend_text_take_until(&name, ".") : word);
    }
    return NULL;
}

// Reads what follows a "?".
static void take_condition(MarkReader *reader, Text slot, WrittenNote *mark)
{
    Parser *parser = reader->parser;
    const Text before = wend_text_taken(slot, reader->rest);
    mark->negated = wend_text_take(&reader->rest, "!");
    const Text number = wend_take_mark_number(reader);
    Text copy = number;
    double share = 0;
    if (wend_text_take(&reader->rest, ":")) {
        const int32_t passes = wend_parse_integer(parser, wend_take_mark_number(reader),
                                                  "the count of passes", 1, MAX_PASSES);
        mark->passes = (uint8_t)passes;
        mark->on_pass = (uint8_t)(wend_parse_integer(parser, number, "the pass", 1, passes) - 1);
    } else if (wend_text_empty(number)) {
        mark->flag = take_flag(reader, mark->negated);
        mark->percent = mark->flag ? ALWAYS : ALWAYS / 2;
    } else if (mark->negated) {
        wend_fail(
            parser, number,
            "?! takes a flag or a pass, as in ?!fill or ?!1:4; to repeat a chance write !%.*s?",
            SHOWN(number));
    } else if (memchr(number.at, '.', wend_text_length(number)) &&
               wend_text_take_number(&copy, &share) && share <= 1) {
        wend_fail(parser, number, "a chance is in per cent: %.*s%.0f", SHOWN(before), share * 100);
    } else {
        mark->percent = (uint8_t)wend_parse_integer(parser, number, "a chance", 0, ALWAYS);
        wend_text_take(&reader->rest, "%");
    }
}

// Why a controller cannot be set for one note and then set back, or null if it can.
static const char *reserved_for(int32_t number)
{
    if (number == 0 || number == 32) {
        return "selects the bank; give the track a bank";
    }
    if (number == 6 || number == 38 || (number >= 96 && number <= 101)) {
        return "is part of an RPN or NRPN; use a lane, as in cc: {nrpn 1234: 0 64}";
    }
    return number > LAST_CC ? "is a channel mode, such as All Notes Off; use one from 1 to 119"
                            : NULL;
}

static ControllerLock take_lock(MarkReader *reader)
{
    Parser *parser = reader->parser;
    const Text digits = wend_take_mark_number(reader);
    if (wend_text_empty(digits) || !wend_text_take(&reader->rest, "=")) {
        wend_fail(parser, digits, "c takes a controller and its value, as in c74=90");
    }
    Text copy = digits;
    double number = 0;
    if (wend_text_take_number(&copy, &number) && number < 128 && reserved_for((int32_t)number)) {
        wend_fail(parser, digits, "controller %.*s is reserved: it %s", SHOWN(digits),
                  reserved_for((int32_t)number));
    }
    ControllerLock lock = {(uint8_t)wend_parse_integer(parser, digits, "a controller", 1, LAST_CC),
                           0};
    lock.value = (uint8_t)wend_parse_integer(parser, take_signed_number(reader),
                                             "a controller's value", 0, 127);
    return lock;
}

static double take_share(MarkReader *reader, const char *what, double low, double high)
{
    const double percent =
        wend_parse_number(reader->parser, take_signed_number(reader), what, low, high);
    wend_text_take(&reader->rest, "%");
    return percent / 100;
}

WrittenNote wend_take_mark(MarkReader *reader, Text slot)
{
    const char sign = *reader->rest.at++;
    WrittenNote mark = {.percent = ALWAYS, .accent = sign == '>', .slides = sign == '~'};
    if (sign == 'v') {
        mark.velocity = (uint8_t)wend_parse_integer(reader->parser, take_signed_number(reader),
                                                    "velocity", 1, 127);
    } else if (sign == 'g') {
        mark.gate =
            (float)take_share(reader, "g, the length in per cent of a slot,", 0.1, 100 * MAX_GATE);
    } else if (sign == 't') {
        mark.nudge = (int32_t)llround(
            ONE_SLOT * take_share(reader, "t, the delay in per cent of a slot,", -100, 100));
    } else if (sign == 'c') {
        mark.locks[mark.lock_count++] = take_lock(reader);
    } else if (sign == '?') {
        take_condition(reader, slot, &mark);
    }
    return mark;
}

void wend_apply_mark(Parser *parser, WrittenNote *written, const WrittenNote *mark, Text where)
{
    const int64_t nudge = (int64_t)written->nudge + mark->nudge;
    if (llabs(nudge) > ONE_SLOT) {
        wend_fail(parser, where, "these t marks add up to more than a slot; move the note instead");
    } else if (mark->lock_count && written->lock_count == MAX_LOCKS) {
        wend_fail(parser, where, "a note sets at most %d controllers; use cc lanes for more",
                  MAX_LOCKS);
    } else if (wend_written_is_conditional(mark) && wend_written_is_conditional(written)) {
        wend_fail(parser, where, "a note takes one ? only");
    } else if (wend_written_is_conditional(mark)) {
        written->percent = mark->percent;
        written->on_pass = mark->on_pass;
        written->passes = mark->passes;
        written->negated = mark->negated;
        written->flag = mark->flag;
        written->draw = mark->draw;
    } else {
        written->nudge = (int32_t)nudge;
        wend_written_add_marks(written, mark);
    }
}
