// Takes a command's text apart into words, for the parsers of the verbs.
#ifndef WEND_COMMAND_COMMAND_READER_H
#define WEND_COMMAND_COMMAND_READER_H

#include "command/parse.h"

// One command as it is being read.
typedef struct CommandReader {
    Parser *parser;
    CommandContext *context;
    const WendSong *song; // that it is read for
    Command *command;
    Text verb;
    Text rest;
    const char *usage;
} CommandReader;

static inline Text required(CommandReader *reader, Text text)
{
    if (wend_text_empty(text)) {
        wend_fail(reader->parser, text, "something is missing; write: %s", reader->usage);
    }
    return text;
}

static inline Text next_word(CommandReader *reader)
{
    return required(reader, wend_text_take_word(&reader->rest));
}

// The next word, with the one after it if that is among `units`.
static inline Text next_with_unit(CommandReader *reader, const char *units)
{
    Text text = next_word(reader);
    Text rest = reader->rest;
    const Text unit = wend_text_take_word(&rest);
    if (!wend_text_empty(unit) && wend_text_is(unit, units)) {
        text.end = unit.end;
        reader->rest = rest;
    }
    return text;
}

static inline Text all_the_rest(CommandReader *reader)
{
    Text text = wend_text_trim(reader->rest);
    reader->rest.at = reader->rest.end;
    if (wend_text_length(text) > 1 && *text.at == '"' && text.end[-1] == '"') {
        text.at++;
        text.end--;
    }
    return required(reader, text);
}

// Cuts a keyword and what follows it off the end, and returns what followed, if anything did.
static inline Text split_off(CommandReader *reader, const char *keyword)
{
    Text scan = reader->rest;
    for (Text word; word = wend_text_take_word(&scan), !wend_text_empty(word);) {
        if (wend_text_is(word, keyword)) {
            reader->rest.end = word.at;
            return required(reader, wend_text_trim(scan));
        }
    }
    return scan;
}

static inline void split_off_over(CommandReader *reader)
{
    const Text duration = split_off(reader, "over");
    if (!wend_text_empty(duration)) {
        reader->command->duration = wend_parse_duration(reader->parser, duration, "over");
    }
}

#endif
