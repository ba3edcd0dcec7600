// The song's `params`.
#include "load/fields.h"

#include <string.h>

enum {
    MAX_PARAMS = 1000,
    MAX_CHOICES = 1000,
};

// Conditions must be able to tell it from a number, an operator or a keyword.
static const char *load_word(Loader *loader, Text text, const char *what)
{
    Text rest = text;
    wend_text_take_until(&rest, SPACES "()=!<>&|,#");
    double number = 0;
    Text digits = text;
    if (!wend_text_empty(rest) || wend_text_take_number(&digits, &number) ||
        wend_text_is(text, "and or not in true false")) {
        wend_fail(loader->parser, text,
                  "'%.*s' cannot name a %s, because conditions could not "
                  "read it; use one word that starts with a letter",
                  SHOWN(text), what);
    }
    return wend_parse_new_name(loader->parser, text, what);
}

static void load_choices(Loader *loader, const Node *list, Param *param)
{
    if (list->count == 0 || list->count > MAX_CHOICES) {
        wend_fail(loader->parser, list->text, "a choice lists 1 to %d words", MAX_CHOICES);
    }
    *param = (Param){.kind = PARAM_CHOICE, .high = (double)list->count - 1};
    wend_loader_index(loader, &param->choices, list->count);
    for (size_t i = 0; i < list->count && loader->parser->status == WEND_OK; i++) {
        const Text text = list->items[i]->text;
        const char *choice = load_word(loader, text, "choice");
        if (wend_index_find(&param->choices, choice, strlen(choice)) == NOT_FOUND) {
            wend_index_add(&param->choices, choice);
        } else {
            wend_fail(loader->parser, text, "'%s' is listed twice", choice);
        }
    }
}

static void load_range(Loader *loader, Field field, Param *param)
{
    const Text text = wend_field_text(loader, field, "");
    Text rest = text;
    bool valid = wend_text_take_number(&rest, &param->low);
    rest = wend_text_trim(rest);
    valid = valid && wend_text_take(&rest, "..");
    rest = wend_text_trim(rest);
    valid = valid && wend_text_take_number(&rest, &param->high) && wend_text_empty(rest);
    if (!valid || param->low > param->high) {
        wend_fail(loader->parser, text, "a range runs from low to high, as in 1..5");
    }
}

static void load_param(Loader *loader, Field field, Param *param)
{
    static const char *const keys[] = {"start", "range", "hold"};
    static const Shape shape = {"{start: 1, range: 1..5}", keys, COUNT_OF(keys), "cc_in"};
    if (field.value->kind == NODE_LIST) {
        load_choices(loader, field.value, param);
        return;
    }
    Field start = field;
    if (field.value->kind == NODE_MAP) {
        wend_field_check(loader, field, &shape);
        start = wend_field(field, "start");
    }
    const Field range = wend_field(field, "range");
    const Field hold = wend_field(field, "hold");
    const Text text = wend_field_text(loader, start, "false");
    if (!range.value && wend_text_is_flag(text)) {
        *param = (Param){.kind = PARAM_FLAG, .high = 1};
        param->start = wend_parse_flag(loader->parser, text, field.name);
        param->hold = wend_field_duration(loader, hold, "none");
        return;
    }
    *param = (Param){.kind = PARAM_NUMBER, .low = -ANY_NUMBER, .high = ANY_NUMBER};
    if (range.value) {
        load_range(loader, range, param);
    } else if (!wend_text_take_number(&(Text){text.at, text.end, NULL}, &param->start)) {
        wend_fail(loader->parser, text,
                  "a param starts as true, false or a number, or lists its "
                  "choices: [explore, combat]");
    }
    param->start =
        start.value ? wend_parse_param_value(loader->parser, text, field.name, param) : param->low;
    if (hold.value) {
        wend_fail(loader->parser, hold.key->text, "only a flag (true or false) can have a hold");
    }
}

void wend_load_params(Loader *loader, Field params)
{
    WendSong *song = loader->song;
    const size_t count = wend_field_entries(loader, params, "{paused: false}");
    if (count > MAX_PARAMS) {
        wend_fail(loader->parser, params.key->text, "past the limit of %d params", MAX_PARAMS);
    }
    song->params = PARSER_NEW(loader->parser, Param, count);
    wend_loader_index(loader, &song->param_names, count);
    for (size_t i = 0; i < count && loader->parser->status == WEND_OK; i++) {
        const Field entry = wend_field_entry(params, i);
        wend_index_add(&song->param_names, load_word(loader, entry.key->text, "param"));
        load_param(loader, entry, &song->params[i]);
    }
}
