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
    if (pattern->takes_turns) {
        wend_fail(loader->parser, where, "%s takes no < >; list each step by itself", field.name);
    }
    const Note *notes = pattern->lists[0].notes;
    for (uint32_t i = 0; i < pattern->note_count; i++) {
        if (i > 0 && notes[i].slot == notes[i - 1].slot && notes[i].start == notes[i - 1].start) {
            wend_fail(loader->parser, where, "%s takes single notes, not chords", field.name);
        } else if (wend_written_is_conditional(&notes[i].written)) {
            wend_fail(loader->parser, where, "%s takes no ?; list a step twice to hear more of it",
                      field.name);
        }
    }
    if (is_list && (pattern->note_count != pattern->slot_count || pattern->shortest < ONE_SLOT)) {
        wend_fail(loader->parser, where,
                  "choose lists steps alone, as in 0 2 4; lengths or rhythm gives the timing");
    }
}

static void load_chain(Loader *loader, ClipFields fields, const Clip *clip, MarkovChain *chain)
{
    Parser *parser = loader->parser;
    const bool chooses = clip->source == SOURCE_CHOOSE;
    check_pitches(loader, wend_clip_field(fields, chooses ? KEY_CHOOSE : KEY_LIKE), clip->lines[0],
                  chooses);
    const char *option = loader->song->options.leap;
    const int32_t leap = wend_field_integer(
        loader, option ? wend_field_or_option(loader, fields.own, KEY_LEAP, option)
                       : wend_clip_field(fields, KEY_LEAP));
    const int32_t memory = wend_field_integer(loader, wend_clip_field(fields, KEY_MEMORY));
    if (parser->status == WEND_OK) {
        wend_require_memory(
            parser, chooses ? wend_chain_choose(chain, parser->arena, clip->lines[0], leap)
                            : wend_chain_learn(chain, parser->arena, clip->lines[0], memory));
    }
}

static void add_figure(Loader *loader, const Meter *meter, PhraseRules *rules, Text length,
                       uint32_t weight)
{
    const Duration period = wend_parse_period(loader->parser, length, "a length", loader->song);
    if (rules->figure_count == MAX_LENGTHS) {
        wend_fail(loader->parser, length, "past the limit of %d lengths", MAX_LENGTHS);
    } else if (weight > 0) {
        rules->figures[rules->figure_count++] =
            (RhythmFigure){.length = wend_meter_ticks(meter, period), .weight = weight};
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
static void load_figures(Loader *loader, const Meter *meter, Field lengths, PhraseRules *rules)
{
    if (!lengths.value) {
        rules->figures[rules->figure_count++] = (RhythmFigure){.length = rules->rate, .weight = 1};
    } else if (lengths.value->kind == NODE_MAP) {
        const size_t count = wend_field_entries(loader, lengths);
        for (size_t i = 0; i < count; i++) {
            Field entry = wend_field_entry(lengths, i);
            entry.name = "a weight";
            entry.id = KEY_WEIGHT;
            add_figure(loader, meter, rules, entry.key->text, wend_field_weight(loader, entry));
        }
    } else if (lengths.value->kind == NODE_LIST) {
        for (size_t i = 0; i < lengths.value->count; i++) {
            Field item = lengths;
            item.name = "a length";
            item.value = lengths.value->items[i];
            add_figure(loader, meter, rules, wend_field_text(loader, item), 1);
        }
    } else {
        Text rest = wend_field_text(loader, lengths);
        for (Text item; item = take_length(&rest), !wend_text_empty(item);) {
            add_figure(loader, meter, rules, item, 1);
        }
    }
    if (loader->parser->status == WEND_OK) {
        wend_require_memory(loader->parser, wend_figures_plan(rules, loader->parser->arena));
    }
}

// Returns the most notes that a phrase can have.
static int64_t load_lengths(Loader *loader, const Meter *meter, Field lengths, Text where,
                            PhraseRules *rules)
{
    load_figures(loader, meter, lengths, rules);
    Tick shortest = NEVER;
    int32_t fitting = 0;
    for (const RhythmFigure *figure = rules->figures; figure < rules->figures + rules->figure_count;
         figure++) {
        shortest = MIN(shortest, figure->length);
        fitting += wend_figure_fits(rules, figure, rules->length);
    }
    if (rules->figure_count == 0) {
        wend_fail(loader->parser, where,
                  "lengths needs a weight above zero, as in {1/8: 6, 1/4: 2}");
    } else if (shortest > rules->length) {
        wend_fail(loader->parser, where,
                  "these lengths cannot fill the phrase: each is longer than it; "
                  "add a shorter one, or make the phrase longer");
    } else if (fitting == 0) {
        wend_fail(loader->parser, where,
                  "these lengths cannot fill the phrase: their runs fill neither "
                  "a beat nor the phrase; add one that does, as in {3/16: 1, 1/16: 1}");
    } else if (fitting < rules->figure_count) {
        wend_warn(loader->parser, where,
                  "one of these lengths is never drawn: its run fills neither a beat nor the "
                  "phrase; add what fills its beat, as in {3/16: 1, 1/16: 1}");
    }
    return (rules->length + shortest - 1) / shortest;
}

static int64_t count_hits(const PhraseRules *rules)
{
    const Pattern *rhythm = rules->rhythm;
    if (rhythm->note_count == 0 ||
        wend_note_start(rhythm->lists[0].notes, rules->rate) >= rules->length) {
        return 0;
    }
    const int64_t slots = (rules->length + rules->rate - 1) / rules->rate;
    return slots / rhythm->slot_count * rhythm->note_count +
           rhythm->lists[0].first[slots % rhythm->slot_count];
}

static void load_timing(Loader *loader, const Meter *meter, ClipFields fields, PhraseRules *rules)
{
    const Field lengths = wend_clip_field(fields, KEY_LENGTHS);
    const Field phrase = wend_clip_field(fields, KEY_PHRASE);
    const Text where = lengths.value ? lengths.key->text : phrase.key->text;
    rules->length = wend_meter_ticks(meter, wend_field_period(loader, phrase));
    if (rules->rhythm && lengths.value) {
        wend_fail(loader->parser, where, "the timing comes from lengths or from rhythm, not both");
    }
    if (rules->rhythm && rules->rhythm->takes_turns) {
        wend_fail(
            loader->parser, wend_clip_field(fields, KEY_RHYTHM).value->text,
            "the rhythm of a generated phrase takes no < >; for a hit on some passes write x?1:2");
    }
    const int64_t notes =
        rules->rhythm ? count_hits(rules) : load_lengths(loader, meter, lengths, where, rules);
    if (notes == 0) {
        wend_fail(loader->parser, where, "the rhythm has no hit within the phrase");
    } else if (notes > MAX_PHRASE_NOTES) {
        wend_fail(loader->parser, where, "past the limit of %d notes in a phrase",
                  MAX_PHRASE_NOTES);
    }
    rules->most_notes = (uint32_t)notes;

    // The memory of its chain and its generator counts towards the limit on notation.
    const size_t states = (size_t)rules->chain.state_count;
    wend_parser_count_items(loader->parser, where,
                            (size_t)notes + ((size_t)notes + states) * states / 32);
}

// `untimed` with the timing that it has under this meter. Null on failure.
static const PhraseRules *rules_for_meter(Loader *loader, const Meter *meter, ClipFields fields,
                                          const Clip *clip, const PhraseRules *untimed)
{
    PhraseRules *rules = PARSER_NEW(loader->parser, PhraseRules, 1);
    RhythmFigure *figures = PARSER_NEW(loader->parser, RhythmFigure, MAX_LENGTHS);
    if (!rules || !figures) {
        return NULL;
    }
    *rules = *untimed;
    rules->figures = figures;
    rules->rate = wend_meter_ticks(meter, clip->rate);
    load_timing(loader, meter, fields, rules);
    return loader->parser->status ? NULL : rules;
}

// A phrase that cannot be filled under a section's meter keeps the timing of the opening one.
static const PhraseRules *rules_for_other_meter(Loader *loader, const Meter *meter,
                                                ClipFields fields, const Clip *clip,
                                                const PhraseRules *untimed)
{
    Parser *parser = loader->parser;
    Parser quiet = {.arena = parser->arena, .status = parser->status, .cost = parser->cost};
    loader->parser = &quiet;
    const PhraseRules *rules = rules_for_meter(loader, meter, fields, clip, untimed);
    loader->parser = parser;
    parser->cost = quiet.cost;
    wend_require_memory(parser, quiet.status != WEND_ERROR_MEMORY);
    const PhraseRules *opening = clip->phrase_rules[0];
    return rules && !wend_phrase_rules_same_timing(rules, opening) ? rules : opening;
}

void wend_load_phrase_rules(Loader *loader, ClipFields fields, bool one_shot, Clip *clip)
{
    const WendSong *song = loader->song;
    const Field mutate = wend_clip_field(fields, KEY_MUTATE);
    Field repeats = wend_clip_field(fields, KEY_REPEATS);
    repeats.fallback = one_shot ? "1" : repeats.fallback;
    PhraseRules untimed = {.rhythm = clip->rhythm, .mutates = mutate.value != NULL};
    untimed.mutation = wend_field_number(loader, mutate);
    if (wend_text_is(wend_field_text(loader, repeats), "forever")) {
        wend_fail(loader->parser, repeats.value->text,
                  "only a tune repeats forever; to keep a phrase, give mutate: 0");
    }
    untimed.repeats = wend_field_integer(loader, repeats);
    load_chain(loader, fields, clip, &untimed.chain);
    clip->phrase_rules = PARSER_NEW(loader->parser, const PhraseRules *, song->meter_count);
    for (int32_t i = 0; clip->phrase_rules && i < song->meter_count; i++) {
        clip->phrase_rules[i] = (i ? rules_for_other_meter : rules_for_meter)(
            loader, &song->meters[i], fields, clip, &untimed);
    }
}
