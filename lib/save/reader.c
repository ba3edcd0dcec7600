#include "save/reader.h"

#include "perform/reload.h"
#include "save/fields.h"
#include "save/format.h"

#include <wend/engine.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DROPPED = 100, // names that are warned of
    LONGEST_SHOWN = 200,
};

// A field as the text has it. It is known by a hash of its groups' names and its own.
typedef struct NamedValue {
    uint64_t path;
    Text groups;
    Text name;
    Text value;
    bool was_read;
} NamedValue;

typedef struct SaveReader {
    Archive archive;
    Parser *parser;
    CommandContext *context;
    Text rest;
    Text last;          // the value that was read last, for errors
    NamedValue *values; // in the order of their paths
    size_t count;
    uint64_t groups[MAX_GROUP_DEPTH + 1]; // the path of each that is open, after 0 for none
    size_t depth;
    uint64_t dropped[MAX_DROPPED]; // a hash of each name that has been warned of
    size_t dropped_count;
} SaveReader;

// A name or a command with its escapes undone, for a message.
typedef struct ShownText {
    char text[LONGEST_SHOWN + 1];
} ShownText;

static void refuse(Parser *parser, Text where)
{
    wend_fail(parser, where, "this save is damaged");
}

static Text take_word(Text *text)
{
    wend_text_skip(text, SPACES);
    return wend_text_take_until(text, SPACES);
}

// Up to `most` digits of this base, which must be all of the word.
static uint64_t read_digits(Parser *parser, Text word, uint64_t base, size_t most)
{
    static const char digits[] = "0123456789abcdef";
    uint64_t value = 0;
    bool valid = !wend_text_empty(word) && wend_text_length(word) <= most;
    for (const char *at = word.at; valid && at < word.end; at++) {
        const char *digit = memchr(digits, *at, base);
        valid = digit != NULL;
        value = valid ? value * base + (uint64_t)(digit - digits) : 0;
    }
    if (!valid) {
        refuse(parser, word);
    }
    return value;
}

static uint64_t read_hex(Parser *parser, Text word)
{
    return read_digits(parser, word, 16, 16);
}

static int64_t read_integer(Parser *parser, Text word)
{
    const bool negative = wend_text_take(&word, "-");
    const uint64_t digits = read_digits(parser, word, 10, 19);
    const int64_t size = (int64_t)MIN(digits, INT64_MAX);
    return negative ? -size : size;
}

static double read_real(Parser *parser, Text word)
{
    if (!wend_text_take(&word, "x")) {
        return (double)read_integer(parser, word);
    }
    const uint64_t bits = read_hex(parser, word);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Takes the next byte of a name or a command, which may be written as % and two hex digits.
static char take_byte(Parser *parser, Text *text)
{
    if (wend_text_length(*text) < 3 || !wend_text_take(text, "%")) {
        return *text->at++;
    }
    text->at += 2;
    const uint64_t byte = read_hex(parser, (Text){text->at - 2, text->at, text->origin});
    if (byte == 0) {
        refuse(parser, *text);
    }
    return (char)byte;
}

static uint64_t path_to(uint64_t group, const char *name)
{
    return wend_hash(wend_hash_text(group, name, strlen(name)), 0);
}

// The same, for a name as it is written.
static uint64_t read_path(Parser *parser, uint64_t group, Text name)
{
    while (!wend_text_empty(name)) {
        group = wend_hash_text(group, &(char){take_byte(parser, &name)}, 1);
    }
    return wend_hash(group, 0);
}

static ShownText shown(Parser *parser, Text word)
{
    ShownText result = {{0}};
    for (size_t i = 0; i < LONGEST_SHOWN && !wend_text_empty(word); i++) {
        result.text[i] = take_byte(parser, &word);
    }
    return result;
}

// Warns once of each track, clip or other `kind` of thing that an edit has removed or renamed.
static void warn_of_name(SaveReader *reader, const char *kind, Text name)
{
    const uint64_t hash = read_path(reader->parser, path_to(0, kind), name);
    for (size_t i = 0; i < reader->dropped_count; i++) {
        if (reader->dropped[i] == hash) {
            return;
        }
    }
    if (reader->dropped_count < MAX_DROPPED) {
        reader->dropped[reader->dropped_count++] = hash;
        wend_warn(reader->parser, name, "the song no longer has the %s '%s'", kind,
                  shown(reader->parser, name).text);
    }
}

// The value that was read last does not fit this field.
static void count_misfit(SaveReader *reader, const SavedField *field)
{
    Parser *parser = reader->parser;
    const Text kind = {field->name, field->name + strlen(field->name), NULL};
    reader->archive.misfits++;
    if (!reader->archive.adapting || !reader->archive.found ||
        wend_text_is(reader->last, SAVE_NONE)) {
        return;
    }
    if (reader->groups[reader->depth] == path_to(0, "params")) {
        wend_warn(parser, reader->last, "the param '%s' no longer allows its saved value",
                  field->name);
    } else if (field->kind == FIELD_COMMAND) {
        wend_warn(parser, reader->last, "the command '%s' no longer fits the song",
                  shown(parser, reader->last).text);
    } else if (field->kind == FIELD_NAME && wend_text_is(kind, "clip path place")) {
        warn_of_name(reader, field->name, reader->last); // other kinds have groups of their own
    }
}

// Warns of what the list did not ask for, because the song no longer has it.
static void warn_of_unread(SaveReader *reader, const NamedValue *value)
{
    static const char *const kinds[] = {"track", "cue", "section"};
    Text groups = value->groups;
    const Text outer = wend_text_take_until(&groups, "/");
    wend_text_take(&groups, "/");
    const Text inner = wend_text_take_until(&groups, "/");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (wend_text_is(outer, kinds[i]) && wend_text_empty(groups) &&
            wend_text_is(value->name, "muted held")) { // each of them has one of these
            warn_of_name(reader, kinds[i], inner);
        }
    }
    if (wend_text_is(outer, "params")) {
        warn_of_name(reader, "param", value->name);
    } else if (wend_text_is(value->groups, "walker/passes")) {
        warn_of_name(reader, "path", value->name);
    } else if (wend_text_is(value->groups, "walker") && wend_text_is(value->name, "path")) {
        wend_warn(reader->parser, outer, "the song no longer has a walker");
    } else if (wend_text_is(outer, "form") && wend_text_is(value->name, "place")) {
        wend_warn(reader->parser, outer, "the song no longer has a form");
    }
}

// The index of a name; NOT_FOUND for none, and the count of `names` for an unknown one.
static int64_t read_name(Parser *parser, Text word, const NameArray *names)
{
    if (wend_text_is(word, SAVE_NONE)) {
        return NOT_FOUND;
    }
    const uint64_t wanted = read_path(parser, 0, word);
    int32_t index = 0;
    while (index < names->count && path_to(0, name_at(names, index)) != wanted) {
        index++;
    }
    return index;
}

static const Command *read_command(SaveReader *reader, Parser *parser, Text word, Verb verb)
{
    if (wend_text_is(word, SAVE_NONE)) {
        return NULL;
    }
    Command *command = PARSER_NEW(parser, Command, 1);
    char *bytes = PARSER_NEW(parser, char, wend_text_length(word) + 1);
    if (!command || !bytes) {
        return NULL;
    }
    size_t length = 0;
    for (Text rest = word; !wend_text_empty(rest);) {
        bytes[length++] =
            (char)(reader->archive.version == 1 ? *rest.at++ : take_byte(parser, &rest));
    }
    TextOrigin origin;
    const Text text = wend_text_of_file(&origin, "<save>", bytes, length);
    Text words = text;
    if (wend_text_is(wend_text_take_word(&words), wend_verb(verb)->name)) {
        wend_parse_command(parser, reader->context, text, command);
    } else {
        refuse(parser, word);
    }
    return parser->status ? NULL : command;
}

static int compare_paths(const void *a, const void *b)
{
    const uint64_t first = ((const NamedValue *)a)->path;
    const uint64_t second = ((const NamedValue *)b)->path;
    return (first > second) - (first < second);
}

static int compare_places(const void *a, const void *b)
{
    const char *first = ((const NamedValue *)a)->value.at;
    const char *second = ((const NamedValue *)b)->value.at;
    return (first > second) - (first < second);
}

// A word is either `name=value`, or the groups that the fields after it are in.
static void index_values(SaveReader *reader)
{
    Parser *parser = reader->parser;
    uint64_t group = 0;
    Text groups = {reader->rest.at, reader->rest.at, reader->rest.origin};
    size_t capacity = 0;
    for (Text word; !parser->status && !wend_text_empty(word = take_word(&reader->rest));) {
        Text name = wend_text_take_until(&word, "=");
        if (!wend_text_take(&word, "=")) {
            group = 0;
            groups = name;
            do {
                group = read_path(parser, group, wend_text_take_until(&name, "/"));
            } while (wend_text_take(&name, "/"));
            continue;
        }
        NamedValue *values =
            wend_parser_grow(parser, reader->values, reader->count, &capacity, sizeof *values);
        if (values) {
            reader->values = values;
            values[reader->count++] =
                (NamedValue){read_path(parser, group, name), groups, name, word, false};
        }
    }
    if (reader->count > 0) {
        qsort(reader->values, reader->count, sizeof *reader->values, compare_paths);
    }
    for (size_t i = 1; i < reader->count; i++) {
        if (reader->values[i].path == reader->values[i - 1].path) {
            refuse(parser, reader->values[i].value);
        }
    }
}

// Version 1 has numbers in the order of the list, with a word at the start of each line that adds
// nothing. A command is the rest of its line.
static Text take_version_1_value(Text *rest, FieldKind kind)
{
    if (kind == FIELD_COMMAND) {
        return wend_text_trim(wend_text_take_until(rest, "\r\n"));
    }
    Text word = take_word(rest);
    while (wend_text_peek(word) >= 'a' && wend_text_peek(word) < 'x') {
        word = take_word(rest);
    }
    return word;
}

// Sets `last` to the field's text. False if the save lacks it.
static bool find_value(SaveReader *reader, const SavedField *field)
{
    reader->archive.found = true;
    if (reader->archive.version == 1) {
        reader->last = take_version_1_value(&reader->rest, field->kind);
        return true;
    }
    const NamedValue wanted = {.path = path_to(reader->groups[reader->depth], field->name)};
    NamedValue *found = reader->count == 0 ? NULL
                                           : bsearch(&wanted, reader->values, reader->count,
                                                     sizeof wanted, compare_paths);
    if (found) {
        reader->last = found->value;
        found->was_read = true;
    }
    return reader->archive.found = found != NULL;
}

static int64_t read_integer_field(SaveReader *reader, const SavedField *field)
{
    const bool by_name = field->kind == FIELD_NAME && reader->archive.version > 1;
    int64_t value = field->value.integer;
    if (find_value(reader, field)) {
        value = by_name ? read_name(reader->parser, reader->last, field->names)
                        : read_integer(reader->parser, reader->last);
    }
    if (value < field->low.integer || value > field->high.integer) {
        count_misfit(reader, field);
        value = by_name ? field->value.integer : value;
    }
    return CLAMP(value, field->low.integer, field->high.integer);
}

// A param that is now a number may have been saved as a name.
static double read_real_field(SaveReader *reader, const SavedField *field)
{
    Parser trial = {0};
    double value = find_value(reader, field) ? read_real(&trial, reader->last) : field->value.real;
    if (trial.status || isnan(value)) {
        count_misfit(reader, field);
        value = field->value.real;
    } else if (value < field->low.real || value > field->high.real) {
        count_misfit(reader, field);
    }
    return CLAMP(value, field->low.real, field->high.real);
}

static const Command *read_command_field(SaveReader *reader, const SavedField *field)
{
    Parser *parser = reader->parser;
    if (!find_value(reader, field)) {
        return field->value.command;
    }
    Parser trial = *parser;
    trial.diagnostics = reader->archive.adapting ? NULL : parser->diagnostics;
    const Command *command = read_command(reader, &trial, reader->last, (Verb)field->low.integer);
    parser->cost = trial.cost;
    if (!reader->archive.adapting) {
        parser->status = trial.status;
    } else if (wend_require_memory(parser, trial.status != WEND_ERROR_MEMORY) && trial.status) {
        count_misfit(reader, field);
    }
    return command;
}

static void begin_group(SaveReader *reader, const char *name, const char *which)
{
    const uint64_t path = path_to(reader->groups[reader->depth], name);
    reader->groups[++reader->depth] = which ? path_to(path, which) : path;
}

static FieldValue read_field(Archive *archive, const SavedField *field)
{
    SaveReader *reader = (SaveReader *)archive;
    FieldValue value = field->value;
    char number[24];
    if (archive->misfits && !archive->adapting) {
        refuse(reader->parser, reader->last);
    }
    switch (field->kind) {
    case FIELD_INTEGER:
    case FIELD_NAME:
    case FIELD_TICKS:
    case FIELD_MICROS:
        return (FieldValue){read_integer_field(reader, field)};
    case FIELD_REAL:
        return (FieldValue){.real = read_real_field(reader, field)};
    case FIELD_COMMAND:
        return (FieldValue){.command = read_command_field(reader, field)};
    case GROUP_NAMED:
        begin_group(reader, field->name, value.text);
        break;
    case GROUP_NUMBERED:
        snprintf(number, sizeof number, "%" PRId64, value.integer);
        begin_group(reader, field->name, number);
        break;
    case GROUP_END:
        reader->depth--;
        break;
    }
    return value;
}

SaveHead wend_save_read_head(Parser *parser, Text save)
{
    const Text mark = take_word(&save);
    if (!wend_text_is(mark, SAVE_MARK)) {
        wend_fail(parser, mark, "this is not a save of Wend's");
    }
    const Text version = take_word(&save);
    SaveHead head = {.version = (int32_t)read_digits(parser, version, 10, 9)};
    if (head.version > SAVE_VERSION) {
        wend_fail(parser, version, "this save needs a later Wend: this one reads up to version %d",
                  SAVE_VERSION);
    }
    const Text checksum = take_word(&save);
    if (read_hex(parser, checksum) != wend_save_checksum(save)) {
        wend_fail(parser, checksum, "this save is damaged: it has been changed or cut short");
    }
    if (head.version == 0 || !wend_text_is(take_word(&save), "song")) {
        refuse(parser, version);
    }
    head.fingerprint_text = take_word(&save);
    head.fingerprint = read_hex(parser, head.fingerprint_text);
    head.seed = read_hex(parser, take_word(&save));
    head.fields = save;
    return head;
}

static void read_list(Parser *parser, const SaveHead *head, CommandContext *context, Deck *deck,
                      bool adapting)
{
    SaveReader reader = {
        .archive = {read_field, head->version, .restoring = true, .adapting = adapting},
        .parser = parser,
        .context = context,
        .rest = head->fields,
        .last = head->fingerprint_text,
    };
    if (head->version > 1) {
        index_values(&reader);
    }
    wend_archive_position(&reader.archive, deck);
    wend_archive_state(&reader.archive, deck);
    if ((reader.archive.misfits && !adapting) || !wend_text_empty(wend_text_trim(reader.rest))) {
        refuse(parser, reader.last);
    }
    if (adapting && reader.count > 0) {
        qsort(reader.values, reader.count, sizeof *reader.values, compare_places);
    }
    for (size_t i = 0; adapting && i < reader.count; i++) {
        if (!reader.values[i].was_read) {
            warn_of_unread(&reader, &reader.values[i]);
        }
    }
    free(reader.values);
}

// With no names to go by, every value must fit the place that it has in the edited song's list.
static void read_version_1_by_order(Parser *parser, const SaveHead *head, CommandContext *context,
                                    Deck *deck)
{
    Parser trial = {.arena = parser->arena};
    read_list(&trial, head, context, deck, false);
    if (wend_require_memory(parser, trial.status != WEND_ERROR_MEMORY) && trial.status) {
        wend_fail(parser, head->fingerprint_text,
                  "this save is of version 1, which holds no names, and no longer fits the song; "
                  "restore it into the song as it was, save again, and adapt that save");
    }
    wend_warn(parser, head->fingerprint_text,
              "this save is of version 1, which holds no names, so its params, sections, tracks "
              "and paths were matched by their order");
}

void wend_save_read_fields(Parser *parser, const SaveHead *head, CommandContext *context,
                           Deck *deck)
{
    const bool edited = head->fingerprint != deck->context.song->fingerprint;
    if (edited && head->version == 1) {
        read_version_1_by_order(parser, head, context, deck);
    } else {
        read_list(parser, head, context, deck, edited);
    }
    if (edited && !parser->status && !wend_deck_refit(deck)) {
        wend_warn(parser, head->fingerprint_text,
                  "the meter has changed, so the music goes on from the start of bar %" PRId64,
                  wend_grid_bar_number(&deck->context.grid, deck->saved_position.song_now));
    }
    if (deck->saved_position.song_now > LATEST_TICK) { // in a longer meter
        refuse(parser, head->fingerprint_text);
    }
}
