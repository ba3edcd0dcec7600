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
