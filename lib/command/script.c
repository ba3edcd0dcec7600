// Lines of commands, with their times and comments, as one batch.
#include "command/parse.h"

#include "load/file.h"
#include "load/typography.h"

#include <stdlib.h>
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

static void parse_lines(Parser *parser, CommandContext *context, Text text, bool timed,
                        Command *command)
{
    while (!wend_text_empty(text) && parser->status == WEND_OK) {
        Text comment;
        Text line = take_line(&text, &comment);
        if (wend_text_empty(line)) {
            continue;
        }
        if (timed) {
            command->at = wend_parse_time(parser, wend_text_take_word(&line), context->opening_bar);
        }
        wend_parse_command(parser, context, wend_text_trim(line), command);
        if (command->verb == VERB_STEPS) {
            wend_warn_of_sharp_comment(parser, comment);
        }
        if (parser->arena->size + context->loaded_bytes > (size_t)MAX_BATCH_MEGABYTES << 20) {
            wend_fail(parser, line, "these commands are past the limit of %d MB in memory",
                      MAX_BATCH_MEGABYTES);
        }
        command++;
    }
}

// The commands lie in one array in the order of the text, so their addresses break ties.
static int compare_times(const void *left, const void *right)
{
    const Command *a = *(const Command *const *)left;
    const Command *b = *(const Command *const *)right;
    if (a->at.value != b->at.value) {
        return a->at.value < b->at.value ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static CommandQueue make_queue(Parser *parser, const Command *commands, size_t count,
                               bool in_micros)
{
    const Command **sorted = PARSER_NEW(parser, const Command *, count);
    CommandQueue queue = {sorted, sorted};
    if (sorted) {
        for (const Command *command = commands; command < commands + count; command++) {
            if (command->at.in_micros == in_micros) {
                *queue.end++ = command;
            }
        }
        qsort(sorted, (size_t)(queue.end - sorted), sizeof(const Command *), compare_times);
    }
    return queue;
}

static void find_ending(Batch *batch, const Command *commands, size_t count)
{
    for (size_t i = 0; i < count && !batch->has_ending; i++) {
        batch->has_ending = commands[i].verb == VERB_END || commands[i].verb == VERB_STOP;
        batch->ending = commands[i].at;
    }
}

LoadedSong *wend_batch_add_song(Batch *batch, Parser *parser, WendSong *song)
{
    LoadedSong *loading = PARSER_NEW(parser, LoadedSong, 1);
    if (!loading) {
        wend_song_release(song);
        return NULL;
    }
    *loading = (LoadedSong){.song = song, .batch = batch, .next = batch->loadings};
    batch->loadings = loading;
    wend_require_memory(parser, wend_survey_init(&loading->survey, &song->map, parser->arena));
    return parser->status ? NULL : loading;
}

// From here on the batch has the arena that it lives in.
static Batch *new_batch(Parser *parser)
{
    Arena arena = {0};
    parser->arena = &arena;
    Batch *batch = PARSER_NEW(parser, Batch, 1);
    parser->arena = NULL;
    if (batch) {
        batch->arena = arena;
        atomic_init(&batch->users, 1);
        parser->arena = &batch->arena;
    }
    return batch;
}

Batch *wend_batch_of_song(WendSong *song)
{
    Parser parser = {0};
    Batch *batch = new_batch(&parser);
    if (batch && !wend_batch_add_song(batch, &parser, wend_song_hold(song))) {
        wend_batch_free(batch);
        return NULL;
    }
    return batch;
}

WendStatus wend_batch_parse(CommandContext context, const char *name, const char *text,
                            size_t length, bool timed, Batch **batch, WendDiagnostics *diagnostics)
{
    *batch = NULL;
    Parser parser = {.diagnostics = diagnostics};
    parser.status = wend_file_check(name, text, length, diagnostics);
    Batch *made = new_batch(&parser);
    if (!made) {
        return parser.status;
    }
    made->songs[0] = wend_song_hold(context.newest->song);
    made->songs[1] = wend_song_hold(context.playing->song);
    context.batch = made;
    Origin origin;
    char *copy = PARSER_NEW(&parser, char, length + 1);
    length = copy ? wend_plain_spaces(memcpy(copy, text, length), length) : 0;
    const Text lines = wend_text_of_file(&origin, name, copy ? copy : "", length);
    const size_t count = count_commands(&parser, lines);
    Command *commands = PARSER_NEW(&parser, Command, count);
    if (commands) {
        parse_lines(&parser, &context, lines, timed, commands);
        made->by_ticks = make_queue(&parser, commands, count, false);
        made->by_micros = make_queue(&parser, commands, count, true);
        find_ending(made, commands, count);
    }
    if (parser.status) {
        wend_batch_free(made);
        return parser.status;
    }
    *batch = made;
    return WEND_OK;
}

void wend_batch_free(Batch *batch)
{
    for (const LoadedSong *loading = batch->loadings; loading; loading = loading->next) {
        wend_song_release(loading->song);
    }
    wend_song_release(batch->songs[0]);
    wend_song_release(batch->songs[1]);
    wend_arena_free(&batch->arena);
}
