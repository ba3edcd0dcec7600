// The `tempo` and `meter` of a song or a section.
#include "load/fields.h"

enum {
    MAX_METER_COUNT = 64,
};

static TempoPlan load_between(Loader *loader, Field between)
{
    const Text text = wend_field_text(loader, between);
    Text rest = text;
    double number = 0;
    const bool counted = wend_text_take_number(&rest, &number);
    const Text from = wend_text_taken(text, rest);
    rest = wend_text_trim(rest);
    if (!counted || !wend_text_take(&rest, "..")) {
        wend_fail(loader->parser, text, "between takes two tempos, as in 96..112");
    }
    TempoPlan plan = {.from = wend_parse_tempo(loader->parser, from)};
    plan.to = wend_parse_tempo(loader->parser, wend_text_trim(rest));
    return plan;
}

TempoPlan wend_load_tempo(Loader *loader, Field tempo)
{
    const bool is_wave = tempo.value && tempo.value->kind == NODE_MAP;
    TempoPlan plan = {0};
    if (is_wave) {
        wend_field_check(loader, tempo);
        plan = load_between(loader, wend_field(tempo, KEY_TEMPO_BETWEEN));
    } else {
        plan.from = wend_parse_tempo(loader->parser, wend_field_text(loader, tempo));
        plan.to = plan.from;
    }
    if (loader->song->tempo == 0) {
        loader->song->tempo = plan.from; // the song's own comes first, and periods need it
    }
    if (is_wave) {
        plan.every = wend_field_period(loader, wend_field(tempo, KEY_TEMPO_EVERY));
    }
    return plan;
}

const Meter *wend_load_meter(Loader *loader, Field field)
{
    Parser *parser = loader->parser;
    WendSong *song = loader->song;
    const Text text = wend_field_text(loader, field);
    Text unit = text;
    const Text count = wend_text_trim(wend_text_take_until(&unit, "/"));
    if (!wend_text_take(&unit, "/") || !wend_text_is(wend_text_trim(unit), "1 2 4 8 16 32 64")) {
        wend_fail(parser, text, "a meter is a count over a note value, as in 3/4 or 7/8");
    }
    Meter meter = {.count =
                       wend_parse_integer(parser, count, "a meter's count", 1, MAX_METER_COUNT)};
    meter.unit = wend_parse_integer(parser, wend_text_trim(unit), "", 1, MAX_METER_COUNT);
    meter.bar = meter.count * WHOLE_NOTE / meter.unit;
    for (; meter.index < song->meter_count; meter.index++) {
        const Meter *known = &song->meters[meter.index];
        if (known->count == meter.count && known->unit == meter.unit) {
            return known;
        }
    }
    if (song->meter_count == MAX_METERS) {
        wend_fail(parser, text, "past the limit of %d different meters", MAX_METERS);
        return NULL;
    }
    song->meters[song->meter_count++] = meter;
    return &song->meters[meter.index];
}
