#include "command/parse.h"

#include "command/arguments.h"
#include "command/loading.h"

#include <wend/engine.h>

static const char *const verb_names[VERB_COUNT] = {
#define DECK_VERB(id, name, ...) #name,
#define TRANSPORT_VERB(id, name, ...) #name,
#include "command/verbs.def"
};

static void parse_for(const WendSong *song, Parser *parser, CommandContext *context, Text text,
                      Command *command)
{
    *command =
        (Command){.song = song, .batch = context->batch, .at = command->at, .original = command};
    CommandReader reader = {parser, context, song, command, .rest = text};
    reader.verb = wend_text_take_word(&reader.rest);
    command->verb =
        (Verb)wend_parse_keyword(parser, reader.verb, "command", verb_names, VERB_COUNT);
    reader.usage = wend_verb(command->verb)->usage;
    if (parser->status == WEND_OK) {
        wend_parse_arguments(&reader);
    }
    const Text extra = wend_text_trim(reader.rest);
    if (!wend_text_empty(extra)) {
        wend_fail(parser, extra, "'%.*s' is one thing too many; write: %s", SHOWN(extra),
                  reader.usage);
    }
    // An age is left off, because it is only known in full when the command is applied.
    text.end = wend_command_has_age(command) ? reader.rest.end : text.end;
    command->text = wend_parser_string(parser, wend_text_trim(text));
}

// Reads a command with no message and no effect on the context. False if it does not suit the song.
static bool try_for(const WendSong *song, const Parser *parser, CommandContext context, Text text,
                    Command *command)
{
    Parser quiet = {.arena = parser->arena,
                    .cost = parser->cost,
                    .recorded = parser->recorded,
                    .confined = parser->confined};
    parse_for(song, &quiet, &context, text, command);
    return quiet.status == WEND_OK;
}

// A loaded song waits for a bar line, and a later load may take its place before then. So a command
// that does not suit the newest song is read for each earlier one that it suits, any of which may
// be the one that is playing.
static void parse_for_earlier_songs(Parser *parser, CommandContext *context, Text text,
                                    Command *command)
{
    const WendSong *songs[MAX_RECORDED_LOADS + 2];
    const Command *found = NULL;
    for (size_t i = wend_batch_list_songs(context->batch, songs) - 1; i > 0; i--) {
        Command trial = {.at = command->at};
        Command *kept = try_for(songs[i], parser, *context, text, &trial)
                            ? PARSER_NEW(parser, Command, 1)
                            : NULL;
        if (kept) {
            *kept = trial;
            kept->original = kept;
            kept->alternative = found;
            found = kept;
        }
    }
    parse_for(found ? found->song : context->newest, parser, context, text, command);
    command->alternative = found ? found->alternative : NULL;
}

// Takes `next DURATION` off the front, if it is there. The command's text is then without it, so
// that a recording has the command at the time at which it was applied.
static Duration take_next(Parser *parser, const WendSong *song, Text *text)
{
    CommandReader reader = {.parser = parser, .rest = *text, .usage = "next bar mute bass"};
    if (!wend_text_is(wend_text_take_word(&reader.rest), "next")) {
        return (Duration){0};
    }
    const Text sync = next_with_unit(&reader, "bar bars beat beats s ms");
    for (size_t i = 0; i < VERB_COUNT; i++) {
        if (wend_text_is(sync, verb_names[i])) {
            wend_fail(parser, sync, "next needs a duration first, as in %s", reader.usage);
        }
    }
    const Duration duration = wend_parse_sync(parser, sync, song);
    *text = required(&reader, wend_text_trim(reader.rest));
    return duration;
}

void wend_parse_command(Parser *parser, CommandContext *context, Text text, Command *command)
{
    const Duration next = take_next(parser, context->newest, &text);
    Text rest = text;
    if (context->playing == context->newest ||
        wend_text_is(wend_text_take_word(&rest), "load reload") ||
        try_for(context->newest, parser, *context, text, &(Command){0})) {
        parse_for(context->newest, parser, context, text, command);
    } else {
        parse_for_earlier_songs(parser, context, text, command);
    }
    command->next = next;
}
