#include "command/script.h"

#include "load/file.h"
#include "load/typography.h"

#include <string.h>

enum {
    MAX_COMMANDS = 1000000,
    MAX_BATCH_MEGABYTES = 256,
};

// Takes the next line, less its comment, which goes to `comment`.
static Text take_line(Text *text, Text *comment)
{
    const Text line = wend_text_take_until(text, "\r\n");
    wend_text_skip(text, "\r\n");
    Text scan = line;
    for (wend_text_skip(&scan, SPACES); !wend_text_empty(scan) && *scan.at != '#';
         wend_text_skip(&scan, SPACES)) {
        wend_text_take_word(&scan);
    }
    *comment = scan;
    return wend_text_trim(wend_text_taken(line, scan));
}

static size_t count_commands(Parser *parser, Text text)
{
    size_t count = 0;
    for (Text comment; !wend_text_empty(text) && parser->status == WEND_OK;) {
        const Text line = take_line(&text, &comment);
        count += !wend_text_empty(line);
        if (count > MAX_COMMANDS) {
            wend_fail(parser, line, "past the limit of %d commands", MAX_COMMANDS);
        }
    }
    return count;
}

static void parse_lines(Parser *parser, CommandContext *context, Text text, Command *command)
{
    while (!wend_text_empty(text) && parser->status == WEND_OK) {
        Text comment;
        Text line = take_line(&text, &comment);
        if (wend_text_empty(line)) {
            continue;
        }
        if (context->batch->is_script) {
            command->at = wend_parse_time(parser, wend_text_take_word(&line), context->opening_bar);
        }
        wend_parse_command(parser, context, wend_text_trim(line), command);
        if (command->verb == VERB_STEPS) {
            wend_warn_of_sharp_comment(parser, comment);
        }
        if (parser->arena->size + context->batch->song_bytes > (size_t)MAX_BATCH_MEGABYTES << 20) {
            wend_fail(parser, line, "these commands are past the limit of %d MB in memory",
                      MAX_BATCH_MEGABYTES);
        }
        command++;
    }
}

WendStatus wend_script_parse(CommandContext *context, const char *name, const char *text,
                             size_t length, WendDiagnostics *diagnostics)
{
    Parser parser = {.arena = &context->batch->arena, .diagnostics = diagnostics};
    parser.status = wend_file_check(name, text, length, diagnostics);
    Origin origin;
    char *copy = PARSER_NEW(&parser, char, length + 1);
    length = copy ? wend_plain_spaces(memcpy(copy, text, length), length) : 0;
    const Text lines = wend_text_of_file(&origin, name, copy ? copy : "", length);
    const size_t count = count_commands(&parser, lines);
    Command *commands = PARSER_NEW(&parser, Command, count);
    if (commands) {
        parse_lines(&parser, context, lines, commands);
        wend_require_memory(&parser, wend_batch_queue(context->batch, commands, count));
    }
    return parser.status;
}
