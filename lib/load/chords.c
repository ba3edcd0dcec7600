#include "load/chords.h"

#include "base/random.h"
#include "load/scale.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_GROUP_DEPTH = 8,
};

ChordSymbol wend_parse_chord(Parser *parser, Text text)
{
    ChordSymbol symbol = {.notation = CHORD_ON_STEP};
    char near[WEND_CHORD_NAME_SIZE];
    Text after_number = text;
    double number = 0;
    if (wend_text_take_number(&after_number, &number)) {
        symbol.step = wend_parse_integer(parser, text, "a chord's step", -MAX_STEP, MAX_STEP);
    } else if (wend_text_is(text, ". ~ - % / NC N.C.")) {
        wend_fail(parser, text, "a chord lasts until the next: write _ to hold the one before");
    } else if (wend_text_is(text, "auto keys")) {
        wend_fail(parser, text, "%.*s stands alone, for all of a song's or a section's chords",
                  SHOWN(text));
    } else if (!wend_chord_symbol_read(&symbol, text.at, wend_text_length(text))) {
        Nearest nearest = {0};
        if (wend_chord_symbol_suggest(text.at, wend_text_length(text), near)) {
            nearest = (Nearest){.name = near, .length = (int)strlen(near)};
        }
        wend_fail_unknown(parser, text, "chord", &nearest,
                          "write a symbol such as Am or G7, a numeral such as IV, or a step");
        symbol = (ChordSymbol){.notation = CHORD_ON_STEP};
    }
    return symbol;
}

// Each slot's chords are read as if it began at 0, and then moved to its place in its group.
typedef struct ChordParser {
    Loader *loader;
    const WendScale *scale; // that the chords are written in, or null until one needs it
    Text rest;
    ChordChange *changes;
    size_t count;
    size_t capacity;
} ChordParser;

// The scale in the song's text, even if an option replaces it. It may name a file that is gone, so
// it is read only for a chord that needs it.
static const WendScale *written_scale(Loader *loader)
{
    if (!loader->song->options.scale) {
        return &loader->song->scale;
    }
    WendScale *scale = loader->written_scale ? NULL : PARSER_NEW(loader->parser, WendScale, 1);
    if (scale) {
        wend_parse_scale(loader->parser, wend_field_items(loader, loader->scale_field),
                         loader->song, scale);
        loader->written_scale = scale;
    }
    return loader->written_scale;
}

// Brackets that touch a symbol are part of it: C7(b9).
static Text take_chord(Text *rest)
{
    const Text start = *rest;
    wend_text_take_until(rest, SEPARATORS "()");
    while (wend_text_take(rest, "(")) {
        wend_text_take_until(rest, "()");
        wend_text_take(rest, ")");
        wend_text_take_until(rest, SEPARATORS "()");
    }
    return wend_text_taken(start, *rest);
}

static void add_chord(ChordParser *chords, Text text)
{
    Parser *parser = chords->loader->parser;
    ChordSymbol symbol = wend_parse_chord(parser, text);
    if (symbol.notation != CHORD_ON_STEP) {
        chords->scale = chords->scale ? chords->scale : written_scale(chords->loader);
        symbol = parser->status ? symbol : wend_chord_relative(symbol, chords->scale);
    }
    ChordChange *changes = wend_parser_grow(parser, chords->changes, chords->count,
                                            &chords->capacity, sizeof *changes);
    if (changes) {
        chords->changes = changes;
        changes[chords->count++] = (ChordChange){symbol, 0};
    }
}

static int64_t parse_slots(ChordParser *chords, int depth);

static void parse_group(ChordParser *chords, Text start, int depth)
{
    Parser *parser = chords->loader->parser;
    if (depth == MAX_GROUP_DEPTH) {
        wend_fail(parser, start, "brackets nest at most %d deep", MAX_GROUP_DEPTH);
        return;
    }
    const size_t first = chords->count;
    const int64_t slots = parse_slots(chords, depth + 1);
    if (!wend_text_take(&chords->rest, ")")) {
        wend_fail(parser, start, "this ( is never closed");
    } else if (slots == 0) {
        wend_fail(parser, start, "these brackets are empty; _ holds the chord before");
    }
    for (size_t i = first; slots > 0 && i < chords->count; i++) {
        chords->changes[i].start = (chords->changes[i].start + slots / 2) / slots;
    }
}

// Parses slots up to the end or a ")", and returns how many there were.
static int64_t parse_slots(ChordParser *chords, int depth)
{
    Parser *parser = chords->loader->parser;
    for (int64_t slots = 0;; slots++) {
        wend_text_skip(&chords->rest, SEPARATORS);
        const Text start = chords->rest;
        const size_t first = chords->count;
        if (wend_text_empty(start) || *start.at == ')' ||
            !wend_parser_count_items(parser, start, 1)) {
            return slots;
        }
        if (wend_text_take(&chords->rest, "(")) {
            parse_group(chords, start, depth);
        } else {
            const Text word = take_chord(&chords->rest);
            if (!wend_text_is(word, "_")) {
                add_chord(chords, word);
            } else if (first == 0) {
                wend_fail(parser, word, "_ holds the chord before it, and there is none");
            }
        }
        for (size_t i = first; i < chords->count; i++) {
            chords->changes[i].start += slots * ONE_SLOT;
        }
    }
}

static void check_lengths(Loader *loader, Text text, const ChordSequence *sequence)
{
    const Tick slot_length = wend_meter_ticks(loader->song->meters, sequence->every);
    for (int32_t i = 0; i < sequence->count; i++) {
        if (wend_chord_sequence_start(sequence, i + 1, slot_length) <
            wend_chord_sequence_start(sequence, i, slot_length) + SHORTEST_PERIOD) {
            wend_fail(loader->parser, text, "some chords are shorter than the limit of 1/256");
        }
    }
}

// In I #iv V, all but the I is a comment.
static void warn_of_lost_numeral(Parser *parser, const Node *slots)
{
    if (!slots || slots->kind != NODE_SCALAR) {
        return;
    }
    TextOrigin whole;
    Text rest = wend_text_after(slots->text, &whole);
    wend_text_skip(&rest, " \t");
    const Text word = wend_text_take_until(&rest, SEPARATORS);
    if (wend_text_peek(word) == '#' &&
        wend_chord_symbol_read(&(ChordSymbol){0}, word.at, wend_text_length(word))) {
        wend_warn(parser, word,
                  "# begins a comment here, so the rest of the line is left out; put quotes round "
                  "the chords");
    }
}

static void parse_sequence(Loader *loader, Text text, const WendScale *scale,
                           ChordSequence *sequence)
{
    Parser *parser = loader->parser;
    ChordParser chords = {loader, scale, .rest = text};
    sequence->slot_count = parse_slots(&chords, 0);
    if (!wend_text_empty(chords.rest)) {
        wend_fail(parser, chords.rest, "this ) has no ( before it");
    } else if (chords.count == 0) {
        wend_fail(parser, text, "there are no chords; write some, such as Am F C G");
    }
    ChordChange *changes = PARSER_NEW(parser, ChordChange, chords.count);
    if (changes && chords.changes) {
        sequence->changes = memcpy(changes, chords.changes, chords.count * sizeof *changes);
        sequence->count = (int32_t)chords.count;
        check_lengths(loader, text, sequence);
    }
    free(chords.changes);
}

ChordSequence wend_load_chords(Loader *loader, Field field, const Section *section)
{
    if (!field.value) {
        return (ChordSequence){0};
    }
    Field slots = {field.name, field.key, field.value, KEY_CHORD_STEPS, NULL};
    if (field.value->kind == NODE_MAP) {
        wend_field_check(loader, field);
        slots = wend_field(field, KEY_CHORD_STEPS);
    }
    const Field every = wend_field(field, KEY_SEQUENCE_EVERY);
    ChordSequence sequence = {.every = wend_field_period(loader, every)};
    const Text text = wend_field_items(loader, slots);
    sequence.from_keys = wend_text_is(wend_text_trim(text), "keys");
    if (!sequence.from_keys && !wend_text_is(wend_text_trim(text), "auto")) {
        parse_sequence(loader, text, section ? section->scale : NULL, &sequence);
        warn_of_lost_numeral(loader->parser, slots.value);
        return sequence;
    }
    if (every.value) {
        wend_warn(loader->parser, every.key->text, "every does nothing with %s",
                  sequence.from_keys ? "keys" : "auto");
    }
    if (sequence.from_keys) {
        loader->song->takes_keys = true;
        return sequence;
    }
    const char *name = section ? section->info.name : "";
    sequence.composed = true;
    sequence.seed = wend_hash_text(loader->song->info.seed, name, strlen(name));
    return sequence;
}
