#include "load/sections.h"

#include "base/decimal.h"
#include "load/chords.h"
#include "load/modulation.h"
#include "load/scale.h"

#include <string.h>

enum {
    MAX_FORM_LENGTH = 4096,
    MAX_TEMPOS_A_BEAT = 1000, // over a whole list
};

static TempoPlan load_tempo_range(Loader *loader, Field between)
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

static int32_t parse_listed_tempo(Parser *parser, Text text, WendControlKind kind)
{
    (void)kind;
    return wend_parse_tempo(parser, text);
}

// 120, or a list, which has an @: 120@3 60.
static TempoPlan parse_tempos(Parser *parser, Text text)
{
    TempoPlan plan = {0};
    if (!wend_text_empty(text) && memchr(text.at, '@', wend_text_length(text))) {
        plan.list = wend_parse_value_list(parser, text, parse_listed_tempo, WEND_CONTROL_CC);
    }
    if (plan.list.count > plan.list.slots * MAX_TEMPOS_A_BEAT) {
        wend_fail(parser, text, "past the limit of %d tempos a beat", MAX_TEMPOS_A_BEAT);
    }
    plan.from = plan.to = plan.list.count ? plan.list.items->value : wend_parse_tempo(parser, text);
    double time = 0;
    for (int32_t i = 0; i < plan.list.count; i++) {
        const ListedValue *item = &plan.list.items[i];
        time += ((i + 1 < plan.list.count ? item[1].start : plan.list.slots) - item->start) /
                item->value;
        plan.to = MAX(plan.to, item->value);
    }
    plan.list_mean = time > 0 ? (Tempo)lround(plan.list.slots / time) : plan.from;
    return plan;
}

TempoPlan wend_load_tempo(Loader *loader, Field tempo)
{
    const bool is_wave = tempo.value && tempo.value->kind == NODE_MAP;
    if (is_wave) {
        wend_field_check(loader, tempo);
    }
    TempoPlan plan = is_wave ? load_tempo_range(loader, wend_field(tempo, KEY_TEMPO_BETWEEN))
                             : parse_tempos(loader->parser, wend_field_text(loader, tempo));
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

// What a section has in place of the song's own.
static void load_overrides(Loader *loader, Field field, Section *section)
{
    Parser *parser = loader->parser;
    const Field tempo = wend_field(field, KEY_SECTION_TEMPO);
    const Field meter = wend_field(field, KEY_SECTION_METER);
    const Field scale = wend_field(field, KEY_SECTION_SCALE);
    const Field chords = wend_field(field, KEY_SECTION_CHORDS);
    TempoPlan *own_tempo = tempo.value ? PARSER_NEW(parser, TempoPlan, 1) : NULL;
    WendScale *own_scale = scale.value ? PARSER_NEW(parser, WendScale, 1) : NULL;
    ChordSequence *own_chords = chords.value ? PARSER_NEW(parser, ChordSequence, 1) : NULL;
    if (own_tempo) {
        *own_tempo = wend_load_tempo(loader, tempo);
    }
    if (own_scale) {
        wend_parse_scale(parser, wend_field_items(loader, scale), loader->song, own_scale);
    }
    section->scale = own_scale;
    if (own_chords) {
        *own_chords = wend_load_chords(loader, chords, section);
    }
    section->tempo = own_tempo;
    section->meter = meter.value ? wend_load_meter(loader, meter) : NULL;
    section->chords = own_chords;
}

static void load_section(Loader *loader, Field field, Section *section)
{
    wend_field_check(loader, field);
    section->where = wend_text_location(field.key->text);
    section->when =
        wend_field_condition(loader, wend_field(field, KEY_SECTION_WHEN), &section->info.when);
    section->sync = wend_field_sync(loader, wend_field(field, KEY_SECTION_SYNC));
    section->info.bars = wend_field_integer(loader, wend_field(field, KEY_SECTION_BARS));
    section->restarts = wend_field_flag(loader, wend_field(field, KEY_RESTART));
    section->cuts = wend_field_flag(loader, wend_field(field, KEY_CUT));
    load_overrides(loader, field, section);
}

void wend_load_sections(Loader *loader, Field sections)
{
    Parser *parser = loader->parser;
    WendSong *song = loader->song;
    NameIndex *names = &song->section_type.choices;
    const size_t count = wend_field_limited_entries(loader, sections);
    song->sections = PARSER_NEW(parser, Section, count);
    const WendSectionInfo **infos = PARSER_NEW(parser, const WendSectionInfo *, count);
    wend_loader_index(loader, names, count);
    // All the names come first, because a section's condition may use any of them.
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Text name = wend_field_entry(sections, i).key->text;
        song->sections[i].info.name = wend_parse_new_word(loader->parser, name, "section");
        wend_name_index_add(names, song->sections[i].info.name);
        infos[i] = &song->sections[i].info;
    }
    song->section_type.info.kind = WEND_PARAM_CHOICE;
    song->info.sections = infos;
    song->info.section_count = (uint32_t)names->count;
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        load_section(loader, wend_field_entry(sections, i), &song->sections[i]);
    }
}

static int32_t add_to_form(Loader *loader, Text name)
{
    Parser *parser = loader->parser;
    WendSong *song = loader->song;
    if (song->info.section_count == 0) {
        wend_fail(parser, name,
                  "form names sections, and the song has none; add sections: {%.*s: {bars: 8}}",
                  SHOWN(name));
    }
    const int32_t index =
        wend_parse_reference(parser, name, "section", &song->section_type.choices);
    if (parser->status) {
        return 0;
    }
    Section *section = &song->sections[index];
    if (!section->info.bars) {
        wend_fail(parser, name, "%s is in the form, so it needs a length, as in %s: {bars: 8}",
                  section->info.name, section->info.name);
    } else if (section->when) {
        wend_warn(parser, name, "%s plays in its turn in the form, so its when does nothing",
                  section->info.name);
    }
    section->in_form = true;
    section->when = NULL;
    section->info.when = NULL;
    return index;
}

// Takes the brackets off a name in `intro (verse chorus) loop`. `rest` is what follows it.
static Text take_loop_brackets(Parser *parser, Text name, Text rest, SongForm *form, int *brackets)
{
    const Text whole = name;
    bool fits = true;
    if (wend_text_take(&name, "(")) {
        fits = (*brackets)++ == 0;
        form->loop_start = form->count;
    }
    if (!wend_text_empty(name) && name.end[-1] == ')') {
        name.end--;
        fits &= (*brackets)++ == 1 && wend_text_is(wend_text_trim(rest), "loop");
    }
    if (!fits || wend_text_empty(name) || (wend_text_empty(rest) && *brackets == 1)) {
        wend_fail(parser, whole,
                  "brackets go round the last sections, which loop: intro (verse chorus) loop");
    }
    return name;
}

void wend_load_form(Loader *loader, Field form)
{
    if (!form.value) {
        return;
    }
    Parser *parser = loader->parser;
    SongForm *result = &loader->song->form;
    const NameIndex *names = &loader->song->section_type.choices;
    const Text text = wend_field_items(loader, form);
    int32_t *sections =
        PARSER_NEW(parser, int32_t, MIN(wend_text_length(text) / 2 + 1, MAX_FORM_LENGTH));
    Text rest = text;
    int brackets = 0;
    for (Text name; name = wend_text_take_item(&rest), !wend_text_empty(name) && !parser->status;) {
        wend_text_skip(&rest, SEPARATORS);
        name = take_loop_brackets(parser, name, rest, result, &brackets);
        // A section may be called loop, but as the last of several words that is the keyword.
        const bool is_section =
            wend_name_index_find(names, name.at, wend_text_length(name)) != NOT_FOUND;
        const bool is_last = wend_text_empty(rest) && result->count > 0;
        if (wend_text_is(name, "loop") && is_last) {
            result->loops = true;
        } else if (wend_text_is(name, "loop") && !is_section) {
            wend_fail(parser, name, "loop comes last, after the sections: intro verse loop");
        } else if (result->count == MAX_FORM_LENGTH) {
            wend_fail(parser, name, "past the limit of %d sections in a form", MAX_FORM_LENGTH);
        } else {
            sections[result->count++] = add_to_form(loader, name);
        }
    }
    if (result->count == 0) {
        wend_fail(parser, text, "the form names no section; write one such as intro verse outro");
    }
    result->sections = sections;
}

static int32_t load_lead_in(Loader *loader, Field lead_in)
{
    return lead_in.value && loader->parser->status == WEND_OK
               ? wend_parse_cue(loader->parser, wend_field_text(loader, lead_in), loader->song)
               : NOT_FOUND;
}

void wend_load_lead_ins(Loader *loader, Field sections)
{
    WendSong *song = loader->song;
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        song->sections[i].lead_in =
            load_lead_in(loader, wend_field(wend_field_entry(sections, i), KEY_SECTION_LEAD_IN));
    }
}

static void check_lead_in_fits(Loader *loader, Field mix)
{
    const WendSong *song = loader->song;
    if (song->mix.lead_in == NOT_FOUND || loader->parser->status) {
        return;
    }
    int32_t shortest = INT32_MAX;
    for (int32_t i = 0; i < song->mix.count; i++) {
        shortest = MIN(shortest, song->mix.lengths[i]);
    }
    const Clip *clip = song->tracks[song->mix.lead_in].clips;
    const Tick span = wend_clip_pickup(clip) + wend_clip_length(clip, song->meters);
    if (span > shortest * song->bar) {
        wend_warn(loader->parser, wend_field(mix, KEY_MIX_LEAD_IN).value->text,
                  "%s lasts %s beats, so it is left out of mixes that are shorter", clip->info.name,
                  wend_decimal((double)span / BEAT, 3).text);
    }
}

void wend_load_mix(Loader *loader, Field mix)
{
    MixRules *rules = &loader->song->mix;
    rules->lead_in = NOT_FOUND;
    if (!mix.value) {
        return;
    }
    wend_field_check(loader, mix);
    rules->lengths =
        wend_field_integers(loader, wend_field(mix, KEY_MIX_BARS), "a mix's bars", &rules->count);
    rules->lead_in = load_lead_in(loader, wend_field(mix, KEY_MIX_LEAD_IN));
    check_lead_in_fits(loader, mix);
}
