// Conditions as text. From the loosest to the tightest: or, and, not, a comparison.
#include "load/conditions.h"

#include <string.h>

enum {
    MAX_CONDITION_LENGTH = 1000, // which also bounds how deep parsing and evaluation recurse
    MAX_CYCLE_BARS = 4096,
};

#define OPERATOR_BYTES "=!<>&|"

typedef struct ConditionParser {
    Parser *parser;
    const WendSong *song;
    Text rest;
} ConditionParser;

// One side of a comparison.
typedef struct Operand {
    Text text;
    int32_t value;      // its place among the values, or NOT_FOUND for a literal
    const Param *param; // its type, if it is a value
} Operand;

static const char *const built_in_names[BUILT_IN_COUNT] = {
    [VALUE_SECONDS] = "seconds",   [VALUE_BAR] = "bar",     [VALUE_STREAK] = "streak",
    [VALUE_LEVEL] = "level",       [VALUE_SCORE] = "score", [VALUE_SECTION] = "section",
    [VALUE_PREVIOUS] = "previous",
};
static const Param any_number = {
    .info = {.kind = WEND_PARAM_NUMBER, .low = -ANY_NUMBER, .high = ANY_NUMBER}};

static const Condition *parse_or(ConditionParser *in);

static Text next_token(ConditionParser *in)
{
    wend_text_skip(&in->rest, SPACES);
    const Text start = in->rest;
    if (wend_is_one_of(wend_text_peek(start), OPERATOR_BYTES)) {
        wend_text_skip(&in->rest, OPERATOR_BYTES);
    } else if (!wend_text_take(&in->rest, "(") && !wend_text_take(&in->rest, ")")) {
        wend_text_take_until(&in->rest, SPACES OPERATOR_BYTES "()");
    }
    return wend_text_taken(start, in->rest);
}

static bool accept(ConditionParser *in, const char *token)
{
    const Text before = in->rest;
    if (wend_text_is(next_token(in), token)) {
        return true;
    }
    in->rest = before;
    return false;
}

static const Condition *new_node(ConditionParser *in, Condition node)
{
    Condition *copy = PARSER_NEW(in->parser, Condition, 1);
    if (copy) {
        *copy = node;
    }
    return copy;
}

static const Condition *join(ConditionParser *in, Operator op, const Condition *left,
                             const Condition *right)
{
    return new_node(in, (Condition){.op = op, .left = left, .right = right});
}

static void refuse_token(ConditionParser *in, Text token, const char *expected)
{
    if (wend_text_empty(token)) {
        wend_fail(in->parser, token, "the condition ends where it needs %s", expected);
    }
    wend_fail(in->parser, token, "expected %s, not '%.*s'", expected, SHOWN(token));
}

const char *wend_value_name(const WendSong *song, int32_t value)
{
    return value < BUILT_IN_COUNT ? built_in_names[value]
                                  : song->param_names.names[value - BUILT_IN_COUNT];
}

static Operand find_operand(const WendSong *song, Text text)
{
    const int32_t param = wend_name_index_find(&song->param_names, text.at, wend_text_length(text));
    if (param != NOT_FOUND) {
        return (Operand){text, BUILT_IN_COUNT + param, &song->params[param]};
    }
    const int32_t built_ins = song->info.section_count ? BUILT_IN_COUNT : VALUE_SECTION;
    for (int32_t value = 0; value < built_ins; value++) {
        if (wend_text_is(text, built_in_names[value])) {
            return (Operand){text, value,
                             value < VALUE_SECTION ? &any_number : &song->section_type};
        }
    }
    return (Operand){text, NOT_FOUND, NULL};
}

static Operand take_operand(ConditionParser *in)
{
    const Text text = next_token(in);
    if (wend_text_empty(text) || wend_is_one_of(*text.at, OPERATOR_BYTES "()") ||
        wend_text_is(text, "and or not in")) {
        refuse_token(in, text, "a param or a value");
    }
    return find_operand(in->song, text);
}

static void refuse_param(ConditionParser *in, Text name)
{
    if (wend_text_is(name, "section previous")) {
        wend_fail(in->parser, name, "the song has no sections");
    }
    Nearest nearest = wend_nearest(name.at, wend_text_length(name));
    const NameIndex *params = &in->song->param_names;
    for (int32_t i = 0; i < params->count + BUILT_IN_COUNT; i++) {
        const char *known =
            i < params->count ? params->names[i] : built_in_names[i - params->count];
        wend_nearest_offer(&nearest, known, strlen(known));
    }
    wend_fail_unknown(
        in->parser, name, "param", &nearest,
        "add it to params, or use seconds, bar, section, previous, streak, level or score");
}

int32_t wend_parse_value_name(Parser *parser, Text name, const WendSong *song)
{
    const int32_t value = find_operand(song, name).value;
    if (value == NOT_FOUND) {
        refuse_param(&(ConditionParser){parser, song, name}, name);
    }
    return value;
}

ParamFollower wend_parse_follower(Parser *parser, Text name, const WendSong *song)
{
    const int32_t value = wend_parse_value_name(parser, name, song);
    if (value == VALUE_LEVEL) {
        return (ParamFollower){true, value, .high = song->judge.level_count};
    }
    if (value < BUILT_IN_COUNT || !song->params[value - BUILT_IN_COUNT].info.has_range) {
        wend_fail(parser, name,
                  "%.*s has no range to follow; use level, or a param such as "
                  "{start: 0, range: 0..1}",
                  SHOWN(name));
        return (ParamFollower){0};
    }
    const WendParamInfo *info = &song->params[value - BUILT_IN_COUNT].info;
    return (ParamFollower){true, value, .low = info->low, .high = info->high};
}

// An operand as a node, read as the type of `subject`, the value that it is compared with.
static const Condition *operand_node(ConditionParser *in, Operand operand, Operand subject)
{
    const WendParamKind kind = subject.param->info.kind;
    const Text text = operand.text;
    // A choice may share its name with a param.
    const bool is_choice = kind == WEND_PARAM_CHOICE && operand.text.at != subject.text.at &&
                           (operand.param != subject.param ||
                            wend_name_index_find(&subject.param->choices, text.at,
                                                 wend_text_length(text)) != NOT_FOUND);
    if (operand.param && !is_choice) {
        if (operand.param->info.kind != kind) {
            wend_fail(in->parser, text, "%.*s and %.*s are different kinds of value",
                      SHOWN(subject.text), SHOWN(text));
        }
        return new_node(in, (Condition){.op = OP_VALUE, .value = operand.value});
    }
    const Param *type = kind == WEND_PARAM_NUMBER ? &any_number : subject.param;
    const char *name = wend_parser_string(in->parser, subject.text);
    return new_node(in,
                    (Condition){.constant = wend_parse_param_value(in->parser, text, name, type)});
}

static const Condition *compare(ConditionParser *in, Operand left, Operator op, Operand right)
{
    const Operand subject = left.param ? left : right;
    if (!subject.param) {
        refuse_param(in, wend_is_digit(wend_text_peek(left.text)) ? right.text : left.text);
        return NULL;
    }
    if (subject.param->info.kind != WEND_PARAM_NUMBER && op != OP_EQUAL && op != OP_UNEQUAL) {
        wend_fail(in->parser, subject.text,
                  "%.*s is not a number; compare it with == or !=", SHOWN(subject.text));
    }
    const Condition *first = operand_node(in, left, subject);
    return join(in, op, first, operand_node(in, right, subject));
}

static const Condition *parse_range(ConditionParser *in, Operand subject)
{
    Operand bounds[2] = {{.value = NOT_FOUND}, {.value = NOT_FOUND}};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        wend_text_skip(&in->rest, SPACES);
        const Text start = in->rest;
        double number = 0;
        bool valid = wend_text_take_number(&in->rest, &number);
        bounds[i].text = wend_text_taken(start, in->rest);
        wend_text_skip(&in->rest, SPACES);
        if (!valid || (i == 0 && !wend_text_take(&in->rest, ".."))) {
            wend_fail(in->parser, start,
                      "in takes a range of numbers, as in 2..4, or a list, as in [verse, drop]");
        }
    }
    const Condition *above = compare(in, subject, OP_AT_LEAST, bounds[0]);
    const Condition *below = compare(in, subject, OP_AT_MOST, bounds[1]);
    if (above && below && above->right->constant > below->right->constant) {
        wend_fail(in->parser, bounds[0].text, "a range runs from low to high, as in 2..4");
    }
    return join(in, OP_AND, above, below);
}

// After its opening bracket.
static const Condition *parse_list(ConditionParser *in, Operand subject)
{
    Text items = wend_text_take_until(&in->rest, "]");
    if (!wend_text_take(&in->rest, "]")) {
        wend_fail(in->parser, in->rest, "the list needs a ] at its end, as in [verse, drop]");
    }
    const Condition *any = NULL;
    for (Text item; item = wend_text_take_item(&items), !wend_text_empty(item);) {
        const Condition *equal = compare(in, subject, OP_EQUAL, find_operand(in->song, item));
        any = any ? join(in, OP_OR, any, equal) : equal;
    }
    if (!any) {
        wend_fail(in->parser, items, "the list is empty; write one such as [verse, drop]");
    }
    return any;
}

static const Condition *parse_in(ConditionParser *in, Operand subject)
{
    wend_text_skip(&in->rest, SPACES);
    return wend_text_take(&in->rest, "[") ? parse_list(in, subject) : parse_range(in, subject);
}

// What follows `bar is`.
static const Condition *parse_cycle(ConditionParser *in)
{
    const Text text = next_token(in);
    Text length = text;
    const Text turn = wend_text_take_until(&length, ":");
    if (!wend_text_take(&length, ":")) {
        wend_fail(in->parser, text,
                  "write bar is 4:4 for the fourth of every four bars, or bar == 4 for one bar");
    }
    Condition cycle = {.op = OP_CYCLE};
    cycle.value = wend_parse_integer(in->parser, length, "the number of bars", 1, MAX_CYCLE_BARS);
    cycle.constant = wend_parse_integer(in->parser, turn, "the bar among them", 1, cycle.value);
    cycle.left = new_node(in, (Condition){.op = OP_VALUE, .value = VALUE_BAR});
    return new_node(in, cycle);
}

static const Condition *parse_bare_operand(ConditionParser *in, Operand operand)
{
    const Text token = next_token(&(ConditionParser){.rest = in->rest});
    if (!operand.param && wend_text_is(operand.text, "true false")) {
        return new_node(in, (Condition){.constant = wend_text_is(operand.text, "true")});
    }
    if (!operand.param) {
        refuse_param(in, operand.text);
        return NULL;
    }
    if (operand.param->info.kind != WEND_PARAM_FLAG && !wend_text_empty(token) &&
        !wend_text_is(token, "and or )")) {
        refuse_token(in, token, "==, !=, <, <=, >, >= or in");
    } else if (operand.param->info.kind != WEND_PARAM_FLAG) {
        const bool is_choice = operand.param->info.kind == WEND_PARAM_CHOICE;
        wend_fail(in->parser, operand.text,
                  "%.*s is not true or false; compare it, as in %.*s %s %s", SHOWN(operand.text),
                  SHOWN(operand.text),
                  is_choice ? "==" : ">=", is_choice ? operand.param->choices.names[0] : "1");
    }
    return new_node(in, (Condition){.op = OP_VALUE, .value = operand.value});
}

static const Condition *parse_term(ConditionParser *in)
{
    // Each with the spellings of other languages.
    static const char *const comparisons[] = {"== = ===", "!= <> !==", "<", "<= =<", ">", ">= =>"};
    if (accept(in, "not !")) {
        return join(in, OP_NOT, parse_term(in), NULL);
    }
    if (accept(in, "(")) {
        const Condition *inner = parse_or(in);
        if (!accept(in, ")")) {
            refuse_token(in, next_token(in), "a )");
        }
        return inner;
    }
    const Operand left = take_operand(in);
    if (accept(in, "in")) {
        return parse_in(in, left);
    }
    if (left.value == VALUE_BAR && accept(in, "is")) {
        return accept(in, "not") ? join(in, OP_NOT, parse_cycle(in), NULL) : parse_cycle(in);
    }
    if (accept(in, "is")) {
        const Operator op = accept(in, "not") ? OP_UNEQUAL : OP_EQUAL;
        return compare(in, left, op, take_operand(in));
    }
    const Text after_operand = in->rest;
    if (accept(in, "not") && accept(in, "in")) {
        return join(in, OP_NOT, parse_in(in, left), NULL);
    }
    in->rest = after_operand;
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (accept(in, comparisons[i])) {
            return compare(in, left, (Operator)(OP_EQUAL + i), take_operand(in));
        }
    }
    return parse_bare_operand(in, left);
}

static const Condition *parse_and(ConditionParser *in)
{
    const Condition *left = parse_term(in);
    while (left && accept(in, "and && &")) {
        left = join(in, OP_AND, left, parse_term(in));
    }
    return left;
}

static const Condition *parse_or(ConditionParser *in)
{
    const Condition *left = parse_and(in);
    while (left && accept(in, "or || |")) {
        left = join(in, OP_OR, left, parse_and(in));
    }
    return left;
}

const Condition *wend_parse_condition(Parser *parser, Text text, const WendSong *song)
{
    if (wend_text_length(text) > MAX_CONDITION_LENGTH) {
        wend_fail(parser, text, "a condition has at most %d characters", MAX_CONDITION_LENGTH);
    }
    if (parser->status) {
        return NULL;
    }
    ConditionParser in = {parser, song, text};
    const Condition *condition = parse_or(&in);
    const Text left_over = next_token(&in);
    if (!wend_text_empty(left_over)) {
        refuse_token(&in, left_over, "'and', 'or' or the end");
    }
    return parser->status ? NULL : condition;
}
