#include "load/phrase_rules.h"

enum {
    MAX_LENGTHS = 32,
};

// `choose` is a plain list. `like` may be any melody, of which only the order of pitches counts.
static void check_pitches(Loader *loader, Field field, const Pattern *pattern, bool is_list)
{
    const Text where = field.value->text;
    const uint32_t most = is_list ? MAX_CHOSEN : MAX_LEARNED;
    if (pattern->note_count == 0 || pattern->note_count > most) {
        wend_fail(loader->parser, where, "%s takes 1 to %u steps", field.name, most);
    }
    const Note *notes = pattern->sides[0].notes;
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        if (i > 0 && notes[i].slot == notes[i - 1].slot && notes[i].start == notes[i - 1].start) {
            wend_fail(loader->parser, where, "%s takes single notes, not chords", field.name);
        } else if (notes[i].strike.percent != ALWAYS || notes[i].strike.passes) {
            wend_fail(loader->parser, where, "%s takes no ?; list a step twice to hear more of it",
                      field.name);
        }
    }
    if (is_list && (pattern->note_count != pattern->slot_count || pattern->shortest < ONE_SLOT)) {
        wend_fail(loader->parser, where,
                  "choose lists steps alone, as in 0 2 4; lengths or rhythm gives the timing");
    }
}

static void load_chain(Loader *loader, ClipFields fields, const Clip *clip, Chain *chain)
{
    Parser *parser = loader->parser;
    const bool chooses = clip->source == SOURCE_CHOOSE;
    check_pitches(loader, wend_clip_field(fields, chooses ? KEY_CHOOSE : KEY_LIKE), clip->lines[0],
                  chooses);
    const int32_t leap = wend_field_integer(loader, wend_clip_field(fields, KEY_LEAP));
    const int32_t memory = wend_field_integer(loader, wend_clip_field(fields, KEY_MEMORY));
    if (parser->status == WEND_OK) {
        wend_require_memory(
            parser, chooses ? wend_chain_choose(chain, parser->arena, clip->lines[0], leap)
                            : wend_chain_learn(chain, parser->arena, clip->lines[0], memory));
    }
}

static void add_figure(Loader *loader, const Meter *meter, PhraseRules *generator, Text length,
                       uint32_t weight)
{
    const Duration period = wend_parse_period(loader->parser, length, "a length", loader->song);
    if (generator->figure_count == MAX_LENGTHS) {
        wend_fail(loader->parser, length, "past the limit of %d lengths", MAX_LENGTHS);
    } else if (weight > 0) {
        generator->figures[generator->figure_count++] =
            (Figure){.length = wend_meter_ticks(meter, period), .weight = weight};
    }
}

// The next item, with its unit if a space comes before that, as in 2 beats.
static Text take_length(Text *rest)
{
    Text length = wend_text_take_item(rest);
    Text after = *rest;
    Text number = length;
    double amount = 0;
    const Text unit = wend_text_take_item(&after);
    if (wend_text_take_number(&number, &amount) && wend_text_empty(number) &&
        wend_text_is(unit, "beat beats bar bars s ms")) {
        length.end = unit.end;
        *rest = after;
    }
    return length;
}

// A map gives each length a weight. A list gives them all the same.
static void load_figures(Loader *loader, const Meter *meter, Field lengths, PhraseRules *generator)
{
    if (!lengths.value) {
        generator->figures[generator->figure_count++] =
            (Figure){.length = generator->rate, .weight = 1};
    } else if (lengths.value->kind == NODE_MAP) {
        const size_t count = wend_field_entries(loader, lengths);
        for (size_t i = 0; i < count; i++) {
            Field entry = wend_field_entry(lengths, i);
            entry.name = "a weight";
            entry.id = KEY_WEIGHT;
            add_figure(loader, meter, generator, entry.key->text, wend_field_weight(loader, entry));
        }
    } else if (lengths.value->kind == NODE_LIST) {
        for (size_t i = 0; i < lengths.value->count; i++) {
            Field item = lengths;
            item.name = "a length";
            item.value = lengths.value->items[i];
            add_figure(loader, meter, generator, wend_field_text(loader, item), 1);
        }
    } else {
        Text rest = wend_field_text(loader, lengths);
        for (Text item; item = take_length(&rest), !wend_text_empty(item);) {
            add_figure(loader, meter, generator, item, 1);
        }
    }
    if (loader->parser->status == WEND_OK) {
        wend_require_memory(loader->parser, wend_figures_plan(generator, loader->parser->arena));
    }
}

// Returns the most notes that a phrase can have.
static int64_t load_lengths(Loader *loader, const Meter *meter, Field lengths, Text where,
                            PhraseRules *generator)
{
    load_figures(loader, meter, lengths, generator);
    Tick shortest = NEVER;
    int32_t fitting = 0;
    for (const Figure *figure = generator->figures;
         figure < generator->figures + generator->figure_count; figure++) {
        shortest = MIN(shortest, figure->length);
        fitting += wend_figure_fits(generator, figure, generator->length);
    }
    if (generator->figure_count == 0) {
        wend_fail(loader->parser, where,
                  "lengths needs a weight above zero, as in {1/8: 6, 1/4: 2}");
    } else if (shortest > generator->length) {
        wend_fail(loader->parser, where,
                  "these lengths cannot fill the phrase: each is longer than it; "
                  "add a shorter one, or make the phrase longer");
    } else if (fitting == 0) {
        wend_fail(loader->parser, where,
                  "these lengths cannot fill the phrase: their runs fill neither "
                  "a beat nor the phrase; add one that does, as in {3/16: 1, 1/16: 1}");
    } else if (fitting < generator->figure_count) {
        wend_warn(loader->parser, where,
                  "one of these lengths is never drawn: its run fills neither a beat nor the "
                  "phrase; add what fills its beat, as in {3/16: 1, 1/16: 1}");
    }
    return (generator->length + shortest - 1) / shortest;
}

static int64_t count_hits(const PhraseRules *generator)
{
    const Pattern *rhythm = generator->rhythm;
    const int64_t slots = (generator->length + generator->rate - 1) / generator->rate;
    return slots / rhythm->slot_count * rhythm->note_count +
           rhythm->sides[0].first[slots % rhythm->slot_count];
}

static void load_timing(Loader *loader, const Meter *meter, ClipFields fields,
                        PhraseRules *generator)
{
    const Field lengths = wend_clip_field(fields, KEY_LENGTHS);
    const Field phrase = wend_clip_field(fields, KEY_PHRASE);
    const Text where = lengths.value ? lengths.key->text : phrase.key->text;
    generator->length = wend_meter_ticks(meter, wend_field_period(loader, phrase));
    if (generator->rhythm && lengths.value) {
        wend_fail(loader->parser, where, "the timing comes from lengths or from rhythm, not both");
    }
    const int64_t notes = generator->rhythm
                              ? count_hits(generator)
                              : load_lengths(loader, meter, lengths, where, generator);
    if (notes == 0) {
        wend_fail(loader->parser, where, "the rhythm has no hit within the phrase");
    } else if (notes > MAX_PHRASE_NOTES) {
        wend_fail(loader->parser, where, "past the limit of %d notes in a phrase",
                  MAX_PHRASE_NOTES);
    }
    generator->most_notes = (uint32_t)notes;

    // What its chain and its composer will take, counted as notation of about the same size.
    const size_t states = (size_t)generator->chain.state_count;
    wend_parser_spend(loader->parser, where,
                      (size_t)notes + ((size_t)notes + states) * states / 32);
}

// `rules` with the timing that it has under this meter. Null on failure.
static const PhraseRules *time_generator(Loader *loader, const Meter *meter, ClipFields fields,
                                         const Clip *clip, const PhraseRules *rules)
{
    PhraseRules *generator = PARSER_NEW(loader->parser, PhraseRules, 1);
    Figure *figures = PARSER_NEW(loader->parser, Figure, MAX_LENGTHS);
    if (!generator || !figures) {
        return NULL;
    }
    *generator = *rules;
    generator->figures = figures;
    generator->rate = wend_meter_ticks(meter, clip->rate);
    load_timing(loader, meter, fields, generator);
    return loader->parser->status ? NULL : generator;
}

// A phrase that cannot be filled under a section's meter keeps the timing of the opening one.
static const PhraseRules *retime(Loader *loader, const Meter *meter, ClipFields fields,
                                 const Clip *clip, const PhraseRules *rules)
{
    Parser *parser = loader->parser;
    Parser quiet = {.arena = parser->arena, .status = parser->status, .cost = parser->cost};
    loader->parser = &quiet;
    const PhraseRules *generator = time_generator(loader, meter, fields, clip, rules);
    loader->parser = parser;
    parser->cost = quiet.cost;
    wend_require_memory(parser, quiet.status != WEND_ERROR_MEMORY);
    const PhraseRules *opening = clip->generators[0];
    return generator && !wend_phrase_rules_same_timing(generator, opening) ? generator : opening;
}

void wend_load_phrase_rules(Loader *loader, ClipFields fields, bool one_shot, Clip *clip)
{
    const WendSong *song = loader->song;
    const Field mutate = wend_clip_field(fields, KEY_MUTATE);
    Field repeats = wend_clip_field(fields, KEY_REPEATS);
    repeats.fallback = one_shot ? "1" : repeats.fallback;
    PhraseRules rules = {.rhythm = clip->rhythm, .mutates = mutate.value != NULL};
    rules.mutation = wend_field_number(loader, mutate);
    rules.repeats = wend_field_integer(loader, repeats);
    load_chain(loader, fields, clip, &rules.chain);
    clip->generators = PARSER_NEW(loader->parser, const PhraseRules *, song->meter_count);
    for (int32_t i = 0; clip->generators && i < song->meter_count; i++) {
        clip->generators[i] =
            (i ? retime : time_generator)(loader, &song->meters[i], fields, clip, &rules);
    }
}
