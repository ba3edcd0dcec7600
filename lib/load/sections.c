// The song's form: its `sections` and its `mix`.
#include "load/fields.h"

#include "base/decimal.h"
#include "load/notation.h"

enum {
    MAX_SECTIONS = 1000,
    MAX_FORM_BARS = 4096,
};

static const char *const keys[] = {"when",  "sync",  "bars",   "restart", "tempo",
                                   "meter", "scale", "chords", "lead_in"};
static const Shape shape = {"{when: attacked, sync: beat}", keys, COUNT_OF(keys)};

// What a section has in place of the song's own.
static void load_setting(Loader *loader, Field field, Section *section)
{
    Parser *parser = loader->parser;
    const Field tempo = wend_field(field, "tempo");
    const Field meter = wend_field(field, "meter");
    const Field scale = wend_field(field, "scale");
    const Field chords = wend_field(field, "chords");
    TempoPlan *own_tempo = tempo.value ? PARSER_NEW(parser, TempoPlan, 1) : NULL;
    WendScale *own_scale = scale.value ? PARSER_NEW(parser, WendScale, 1) : NULL;
    Cycle *own_chords = chords.value ? PARSER_NEW(parser, Cycle, 1) : NULL;
    if (own_tempo) {
        *own_tempo = wend_load_tempo(loader, tempo);
    }
    if (own_scale) {
        wend_parse_scale(parser, wend_field_items(loader, scale, ""), loader->song, own_scale);
    }
    if (own_chords) {
        *own_chords = wend_field_cycle(loader, chords, "steps", MAX_STEP);
    }
    section->tempo = own_tempo;
    section->meter = meter.value ? wend_load_meter(loader, meter) : NULL;
    section->scale = own_scale;
    section->chords = own_chords;
}

static void load_section(Loader *loader, Field field, Section *section)
{
    Parser *parser = loader->parser;
    wend_field_check(loader, field, &shape);
    const Field bars = wend_field(field, "bars");
    const Text sync = wend_field_text(loader, wend_field(field, "sync"), "bar");
    const Text restart = wend_field_text(loader, wend_field(field, "restart"), "true");
    section->where = wend_text_location(field.key->text);
    section->when = wend_field_condition(loader, wend_field(field, "when"), &section->info.when);
    section->sync = wend_parse_sync(parser, sync, loader->song);
    section->info.bars = bars.value ? wend_field_integer(loader, bars, "", 1, MAX_FORM_BARS) : 0;
    section->restarts = wend_parse_flag(parser, restart, "restart");
    load_setting(loader, field, section);
}

void wend_load_sections(Loader *loader, Field sections)
{
    Parser *parser = loader->parser;
    WendSong *song = loader->song;
    NameIndex *names = &song->section_type.choices;
    const size_t count = wend_field_entries(loader, sections, "{chase: {when: seen}, calm: {}}");
    if (count > MAX_SECTIONS) {
        wend_fail(parser, sections.key->text, "past the limit of %d sections", MAX_SECTIONS);
    }
    song->sections = PARSER_NEW(parser, Section, count);
    const WendSectionInfo **infos = PARSER_NEW(parser, const WendSectionInfo *, count);
    wend_loader_index(loader, names, count);
    // All the names come first, because a section's condition may use any of them.
    for (size_t i = 0; i < count && parser->status == WEND_OK; i++) {
        const Text name = wend_field_entry(sections, i).key->text;
        song->sections[i].info.name = wend_load_word(loader, name, "section");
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

static int32_t load_lead_in(Loader *loader, Field map)
{
    const Field lead_in = wend_field(map, "lead_in");
    return lead_in.value && loader->parser->status == WEND_OK
               ? wend_parse_cue(loader->parser, wend_field_text(loader, lead_in, ""), loader->song)
               : NOT_FOUND;
}

void wend_load_lead_ins(Loader *loader, Field sections)
{
    WendSong *song = loader->song;
    for (uint32_t i = 0; i < song->info.section_count; i++) {
        song->sections[i].lead_in = load_lead_in(loader, wend_field_entry(sections, i));
    }
}

static void check_room(Loader *loader, Field mix, int32_t shortest)
{
    const WendSong *song = loader->song;
    if (song->mix.lead_in == NOT_FOUND || loader->parser->status) {
        return;
    }
    const Clip *clip = song->tracks[song->mix.lead_in].clips;
    const Tick span = wend_clip_pickup(clip) + wend_clip_length(clip, song->meters);
    if (span > shortest * song->bar) {
        wend_warn(loader->parser, wend_field(mix, "lead_in").value->text,
                  "%s lasts %s beats, so it is left out of mixes that are shorter", clip->info.name,
                  wend_decimal((double)span / BEAT, 3).text);
    }
}

void wend_load_mix(Loader *loader, Field mix)
{
    static const char *const mix_keys[] = {"bars", "lead_in"};
    static const Shape mix_shape = {"{bars: [8, 16], lead_in: riser}", mix_keys,
                                    COUNT_OF(mix_keys)};
    MixRules *rules = &loader->song->mix;
    rules->lead_in = NOT_FOUND;
    if (!mix.value) {
        return;
    }
    wend_field_check(loader, mix, &mix_shape);
    Text text = wend_field_items(loader, wend_field_required(loader, mix, "bars"), "");
    int32_t *lengths = PARSER_NEW(loader->parser, int32_t, wend_text_length(text) / 2 + 1);
    int32_t shortest = MAX_FORM_BARS;
    while (lengths && wend_parser_spend(loader->parser, text, 1)) {
        const Text item = wend_text_take_item(&text);
        if (wend_text_empty(item) && rules->count > 0) {
            break;
        }
        const int32_t bars =
            wend_parse_integer(loader->parser, item, "a mix's bars", 1, MAX_FORM_BARS);
        lengths[rules->count++] = bars;
        shortest = MIN(shortest, bars);
    }
    rules->lengths = lengths;
    rules->lead_in = load_lead_in(loader, mix);
    check_room(loader, mix, shortest);
}
