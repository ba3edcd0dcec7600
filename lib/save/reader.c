#include "save/reader.h"

#include "save/fields.h"
#include "save/format.h"

#include <wend/engine.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A field as the text has it. It is known by a hash of its groups' names and its own.
typedef struct NamedValue {
    uint64_t path;
    Text value;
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
} SaveReader;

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

static int64_t read_name(Parser *parser, Text word, const NameArray *names)
{
    if (wend_text_is(word, SAVE_NONE)) {
        return NOT_FOUND;
    }
    const uint64_t wanted = read_path(parser, 0, word);
    for (int32_t i = 0; i < names->count; i++) {
        if (path_to(0, name_at(names, i)) == wanted) {
            return i;
        }
    }
    refuse(parser, word);
    return NOT_FOUND;
}

static const Command *read_command(SaveReader *reader, Text word, Verb verb)
{
    Parser *parser = reader->parser;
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

// A word is either `name=value`, or the groups that the fields after it are in.
static void index_values(SaveReader *reader)
{
    Parser *parser = reader->parser;
    uint64_t group = 0;
    size_t capacity = 0;
    for (Text word; !parser->status && !wend_text_empty(word = take_word(&reader->rest));) {
        Text name = wend_text_take_until(&word, "=");
        if (!wend_text_take(&word, "=")) {
            group = 0;
            do {
                group = read_path(parser, group, wend_text_take_until(&name, "/"));
            } while (wend_text_take(&name, "/"));
            continue;
        }
        NamedValue *values =
            wend_parser_grow(parser, reader->values, reader->count, &capacity, sizeof *values);
        if (values) {
            reader->values = values;
            values[reader->count++] = (NamedValue){read_path(parser, group, name), word};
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
    if (reader->archive.version == 1) {
        reader->last = take_version_1_value(&reader->rest, field->kind);
        return true;
    }
    const NamedValue wanted = {.path = path_to(reader->groups[reader->depth], field->name)};
    const NamedValue *found = reader->count == 0 ? NULL
                                                 : bsearch(&wanted, reader->values, reader->count,
                                                           sizeof wanted, compare_paths);
    reader->last = found ? found->value : reader->last;
    return found != NULL;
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
        refuse(reader->parser, reader->last);
    }
    return reader->parser->status ? field->low.integer : value;
}

static double read_real_field(SaveReader *reader, const SavedField *field)
{
    const double value =
        find_value(reader, field) ? read_real(reader->parser, reader->last) : field->value.real;
    if (!(value >= field->low.real && value <= field->high.real)) {
        refuse(reader->parser, reader->last);
    }
    return reader->parser->status ? field->low.real : value;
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
    if (archive->inconsistent) {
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
        if (find_value(reader, field)) {
            value.command = read_command(reader, reader->last, (Verb)field->low.integer);
        }
        break;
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

void wend_save_read_fields(Parser *parser, const SaveHead *head, CommandContext *context,
                           Deck *deck)
{
    SaveReader reader = {
        .archive = {.visit = read_field, .version = head->version, .restoring = true},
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
    if (reader.archive.inconsistent || !wend_text_empty(wend_text_trim(reader.rest))) {
        refuse(parser, reader.last);
    }
    free(reader.values);
}
