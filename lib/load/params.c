#include "load/params.h"

#include <string.h>

static void load_choices(Loader *loader, const Node *list, Param *param)
{
    const int most = wend_keys[KEY_CHOICES].most;
    if (list->kind != NODE_LIST || list->count == 0 || list->count > (size_t)most) {
        wend_fail(loader->parser, list->text, "a choice lists 1 to %d words, as in [calm, tense]",
                  most);
    }
    param->info = (WendParamInfo){
        .kind = WEND_PARAM_CHOICE, .has_range = true, .high = (double)list->count - 1};
    wend_loader_index(loader, &param->choices, list->count);
    for (size_t i = 0; i < list->count && loader->parser->status == WEND_OK; i++) {
        const Text text = list->items[i]->text;
        const char *choice = wend_parse_new_word(loader->parser, text, "choice");
        if (wend_name_index_find(&param->choices, choice, strlen(choice)) == NOT_FOUND) {
            wend_name_index_add(&param->choices, choice);
        } else {
            wend_fail(loader->parser, text, "'%s' is listed twice", choice);
        }
    }
    param->info.choices = param->choices.names;
    param->info.choice_count = (uint32_t)param->choices.count;
}

static void load_range(Loader *loader, Field field, Param *param)
{
    const Text text = wend_field_text(loader, field);
    Text rest = text;
    bool valid = wend_text_take_number(&rest, &param->info.low);
    rest = wend_text_trim(rest);
    valid = valid && wend_text_take(&rest, "..");
    rest = wend_text_trim(rest);
    valid = valid && wend_text_take_number(&rest, &param->info.high) && wend_text_empty(rest);
    if (!valid || param->info.low > param->info.high) {
        wend_fail(loader->parser, text, "a range runs from low to high, as in 1..5");
    }
}

static void load_number(Loader *loader, Field field, Field start, Param *param)
{
    const Field range = wend_field(field, KEY_PARAM_RANGE);
    const Text text = wend_field_text(loader, start);
    WendParamInfo *info = &param->info;
    *info = (WendParamInfo){.kind = WEND_PARAM_NUMBER,
                            .has_range = range.value != NULL,
                            .low = -ANY_NUMBER,
                            .high = ANY_NUMBER};
    if (range.value) {
        load_range(loader, range, param);
    } else if (!wend_text_take_number(&(Text){text.at, text.end, NULL}, &info->start)) {
        wend_fail(loader->parser, text,
                  "a param starts as true, false or a number, or lists its "
                  "choices: [explore, combat]");
    }
    info->start =
        start.value ? wend_parse_param_value(loader->parser, text, field.name, param) : info->low;
}

static void load_kind(Loader *loader, Field field, Param *param)
{
    const Field start = field.value->kind == NODE_MAP ? wend_field(field, KEY_PARAM_START) : field;
    const Field choices = field.value->kind == NODE_LIST ? field : wend_field(field, KEY_CHOICES);
    if (choices.value) {
        load_choices(loader, choices.value, param);
        if (start.value && start.value != choices.value) {
            const Text text = wend_field_text(loader, start);
            param->info.start = wend_parse_param_value(loader->parser, text, field.name, param);
        }
        return;
    }
    const Text text = wend_field_text(loader, start);
    if (wend_field(field, KEY_PARAM_RANGE).value || !wend_text_is_flag(text)) {
        load_number(loader, field, start, param);
        return;
    }
    param->info = (WendParamInfo){.kind = WEND_PARAM_FLAG, .has_range = true, .high = 1};
    param->info.start = wend_parse_flag(loader->parser, text, field.name);
}

static void load_param(Loader *loader, Field field, Param *param)
{
    if (field.value->kind == NODE_MAP) {
        wend_field_check(loader, field);
    }
    load_kind(loader, field, param);
    const Field range = wend_field(field, KEY_PARAM_RANGE);
    const Field hold = wend_field(field, KEY_HOLD);
    const Field cc_in = wend_field(field, KEY_CC_IN);
    param->hold = wend_field_duration(loader, hold);
    param->info.has_hold = param->hold.amount > 0;
    param->info.cc_in = cc_in.value ? wend_field_integer(loader, cc_in) : -1;
    if (hold.value && param->info.kind != WEND_PARAM_FLAG) {
        wend_fail(loader->parser, hold.key->text, "only a flag (true or false) can have a hold");
    } else if (range.value && param->info.kind != WEND_PARAM_NUMBER) {
        wend_fail(loader->parser, range.key->text, "a param has choices or a range, not both");
    } else if (cc_in.value && !param->info.has_range) {
        wend_fail(loader->parser, cc_in.key->text,
                  "a controller sweeps a range; give %s one, as in range: 0..1", field.name);
    }
}

void wend_load_params(Loader *loader, Field params)
{
    WendSong *song = loader->song;
    const size_t count = wend_field_limited_entries(loader, params);
    song->params = PARSER_NEW(loader->parser, Param, count);
    const WendParamInfo **infos = PARSER_NEW(loader->parser, const WendParamInfo *, count);
    wend_loader_index(loader, &song->param_names, count);
    for (size_t i = 0; i < count && loader->parser->status == WEND_OK; i++) {
        const Field entry = wend_field_entry(params, i);
        const char *name = wend_parse_new_word(loader->parser, entry.key->text, "param");
        wend_name_index_add(&song->param_names, name);
        load_param(loader, entry, &song->params[i]);
        song->params[i].info.name = name;
        infos[i] = &song->params[i].info;
    }
    song->info.params = infos;
    song->info.param_count = (uint32_t)song->param_names.count;
}
