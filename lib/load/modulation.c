#include "load/modulation.h"

#include "load/conditions.h"

static void load_ends(Loader *loader, Field between, const ModulationTarget *target, double ends[2])
{
    const Text text = wend_field_text(loader, between);
    Text first = {text.at, text.at, text.origin};
    Text second = text;
    while (!wend_text_empty(second) && !wend_text_take(&second, "..")) {
        first.end = ++second.at;
    }
    if (wend_text_empty(first) || wend_text_empty(second)) {
        wend_fail(loader->parser, text, "between takes two values, as in %s", target->example);
    }
    ends[0] = target->parse(loader->parser, wend_text_trim(first), target->kind);
    ends[1] = target->parse(loader->parser, wend_text_trim(second), target->kind);
}

void wend_load_modulation(Loader *loader, Field field, ModulationTarget target)
{
    Parser *parser = loader->parser;
    const Field param = wend_field(field, KEY_WAVE_PARAM);
    const Field every = wend_field(field, KEY_WAVE_EVERY);
    const Field shape = wend_field(field, KEY_WAVE_SHAPE);
    double ends[2];
    wend_field_check(loader, field);
    load_ends(loader, wend_field(field, KEY_WAVE_BETWEEN), &target, ends);
    if (!param.value) {
        *target.wave =
            (Wave){ends[0], ends[1], wend_field_period(loader, every), .seed = target.seed};
        target.wave->shape = (WaveShape)wend_parse_word_of(parser, wend_field_text(loader, shape),
                                                           "shape", KEY_WAVE_SHAPE);
        return;
    }
    if (every.value || shape.value) {
        wend_fail(parser, (every.value ? every : shape).key->text,
                  "this follows either a param or a wave; take out param, or every and shape");
    }
    *target.follower = wend_parse_follower(parser, wend_field_text(loader, param), loader->song);
    target.follower->rescales = true;
    target.follower->from = ends[0];
    target.follower->to = ends[1];
}

ValueList wend_parse_value_list(Parser *parser, Text text,
                                int32_t (*parse)(Parser *, Text, WendControlKind),
                                WendControlKind kind)
{
    size_t count = 0;
    for (Text rest = text; !wend_text_empty(wend_text_take_item(&rest));) {
        count++;
    }
    ListedValue *items = wend_parser_count_items(parser, text, count)
                             ? PARSER_NEW(parser, ListedValue, count)
                             : NULL;
    ValueList list = {.items = items};
    int32_t opening_rests = 0;
    int32_t value = 0;
    for (Text rest = text; items && (size_t)list.count < count;) {
        Text length = wend_text_take_item(&rest);
        const Text item = wend_text_take_until(&length, "@");
        if (wend_text_is(item, ". _ ~")) {
            opening_rests += opening_rests == list.count;
        } else {
            value = parse(parser, item, kind);
        }
        items[list.count++] = (ListedValue){list.slots, value};
        list.slots += wend_text_take(&length, "@")
                          ? wend_parse_number(parser, length, "the count after @", 0, 1e6)
                          : 1;
    }
    if (list.count > 0 && list.slots < 0.001) {
        wend_fail(parser, text, "these values last no time; @ takes a count of slots, as in 90@3");
    }
    for (int32_t i = 0; i < opening_rests; i++) {
        items[i].value = value;
    }
    return opening_rests == list.count || parser->status ? (ValueList){0} : list;
}
