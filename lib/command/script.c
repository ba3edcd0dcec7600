#include "command/script.h"

#include "base/sized_struct.h"
#include "base/text_buffer.h"
#include "load/file.h"
#include "load/song.h"
#include "load/typography.h"
#include "platform/file.h"

#include <wend/event.h>

#include <stdlib.h>
#include <string.h>

enum {
    MAX_COMMANDS = 1000000,
    // What took 256 in release 0.1.0 takes up to about 540 now, and must still be accepted.
    MAX_BATCH_MEGABYTES = 640,
};

static const char *base_name(const char *path)
{
    return path + wend_path_folder_length(path);
}

static void put_file(TextBuffer *out, const char *heading, const FileText *file)
{
    const char *name = base_name(file->name);
    put(out, heading);
    put(out, " ");
    put_bytes(out, name, strcspn(name, "\r\n"));
    for (Text rest = {file->bytes, file->bytes + file->length, NULL}; !wend_text_empty(rest);) {
        const Text line = wend_text_take_until(&rest, "\r\n");
        put(out, wend_text_empty(line) ? "\n|" : "\n| ");
        put_bytes(out, line.at, wend_text_length(line));
        wend_text_take(&rest, "\r");
        wend_text_take(&rest, "\n");
    }
    put(out, "\n");
}

static size_t write_files(const char *heading, const FileText *files, char *buffer, size_t size)
{
    TextBuffer out = output_to(buffer, size);
    for (; files; files = files->next) {
        put_file(&out, heading, files);
    }
    return out.length;
}

static FileText files_of(const WendSong *song)
{
    return (FileText){song->info.file, song->text, song->text_length, song->tunings};
}

size_t wend_song_to_script(const WendSong *song, char *buffer, size_t size)
{
    const FileText files = files_of(song);
    return write_files("opening", song->from_file ? &files : NULL, buffer, size);
}

// The lines that hold the files which a command has just read, or null if it read none.
static const char *record_files(Parser *parser, const WendSong *loaded)
{
    const FileText own = loaded ? files_of(loaded) : (FileText){0};
    const FileText *files = loaded ? &own : parser->tunings;
    const size_t size = write_files("file", files, NULL, 0) + 1;
    char *text = files ? PARSER_NEW(parser, char, size) : NULL;
    if (text) {
        write_files("file", files, text, size);
    }
    return text;
}

// Takes the next line as it is written, and the space before the line after it.
static Text take_line(Text *text)
{
    const Text line = wend_text_take_until(text, "\r\n");
    wend_text_skip(text, SPACES);
    return line;
}

// Takes the lines behind a heading that start with a bar, and returns the text that they hold.
static FileText *take_file(Parser *parser, Text name, Text *text)
{
    Text lines = *text;
    while (wend_text_peek(*text) == '|') {
        take_line(text);
    }
    lines.end = text->at;
    FileText *file = PARSER_NEW(parser, FileText, 1);
    char *bytes = PARSER_NEW(parser, char, wend_text_length(lines) + 1);
    if (!file || !bytes) {
        return NULL;
    }
    TextBuffer out = output_to(bytes, wend_text_length(lines) + 1);
    while (wend_text_take(&lines, "| ") || wend_text_take(&lines, "|")) {
        const Text line = take_line(&lines);
        put_bytes(&out, line.at, wend_text_length(line));
        put(&out, "\n");
    }
    *file = (FileText){wend_parser_string(parser, wend_text_trim(name)), bytes, out.length, NULL};
    return file;
}

// Takes the files that come next under this heading, and returns the first, or null.
static const FileText *take_files(Parser *parser, const char *heading, Text *text)
{
    FileText *first = NULL;
    for (FileText **link = &first;; link = &(*link)->next) {
        Text rest = *text;
        if (!wend_text_take(&rest, heading) || !wend_text_take(&rest, " ")) {
            return first;
        }
        const Text name = take_line(&rest);
        *text = rest;
        *link = take_file(parser, name, text);
        if (!*link) {
            return NULL;
        }
    }
}

WendStatus wend_song_load_recorded(const char *path, const char *script_path,
                                   const WendSongOptions *options, WendSong **song,
                                   WendDiagnostics *diagnostics)
{
    *song = NULL;
    char *script = NULL;
    size_t length = 0;
    Arena arena = {0};
    TextOrigin origin;
    Parser parser = {.arena = &arena, .diagnostics = diagnostics};
    WendSongOptions given;
    wend_sized_read(&given, sizeof given, options, NULL);
    parser.status = wend_file_read(given.assets, script_path, &script, &length, diagnostics);
    Text rest = wend_text_of_file(&origin, script_path, script ? script : "", length);
    const FileText *files = NULL;
    for (; !files && !wend_text_empty(rest) && !parser.status; take_line(&rest)) {
        files = take_files(&parser, "opening", &rest);
    }
    if (files && !parser.status && strcmp(files->name, base_name(path)) == 0) {
        parser.recorded = files;
        parser.status = wend_song_load_after(NULL, &parser, path, options, song, diagnostics);
    }
    wend_arena_free(&arena);
    free(script);
    return parser.status;
}

// Cuts a comment off the end of a line, and returns it.
static Text cut_comment(Text *line)
{
    Text scan = *line;
    for (wend_text_skip(&scan, SPACES); !wend_text_empty(scan) && *scan.at != '#';
         wend_text_skip(&scan, SPACES)) {
        wend_text_take_word(&scan);
    }
    *line = wend_text_trim(wend_text_taken(*line, scan));
    return scan;
}

// It may count too many, such as the headings of files.
static size_t count_commands(Parser *parser, Text text)
{
    size_t count = 0;
    while (!wend_text_empty(text) && parser->status == WEND_OK) {
        Text line = take_line(&text);
        cut_comment(&line);
        count += !wend_text_empty(line) && *line.at != '|';
        if (count > MAX_COMMANDS) {
            wend_fail(parser, line, "past the limit of %d commands", MAX_COMMANDS);
        }
    }
    return count;
}

static void parse_line(Parser *parser, CommandContext *context, Text line, Command *command)
{
    const Batch *batch = context->batch;
    const LoadedSong *last_load = batch->loads;
    if (batch->is_script) {
        command->at = wend_parse_time(parser, wend_text_take_word(&line), context->opening_bar);
    }
    wend_parse_command(parser, context, wend_text_trim(line), command);
    command->files = record_files(parser, batch->loads != last_load ? batch->loads->song : NULL);
    parser->recorded = parser->tunings = NULL;
    if (batch->arena.size + batch->song_bytes > (size_t)MAX_BATCH_MEGABYTES << 20) {
        wend_fail(parser, line, "these commands are past the limit of %d MB in memory",
                  MAX_BATCH_MEGABYTES);
    }
}

// Returns the number of commands.
static size_t parse_lines(Parser *parser, CommandContext *context, Text text, Command *commands)
{
    size_t count = 0;
    while (!wend_text_empty(text) && parser->status == WEND_OK) {
        if (context->batch->is_script) {
            take_files(parser, "opening", &text); // they are for wend_song_load_recorded()
            const FileText *files = take_files(parser, "file", &text);
            parser->recorded = files ? files : parser->recorded;
        }
        Text line = take_line(&text);
        const Text comment = cut_comment(&line);
        if (wend_text_peek(line) == '|') {
            wend_fail(parser, line, "a line that starts with | belongs under `file NAME`");
        } else if (!wend_text_empty(line)) {
            Command *command = &commands[count++];
            parse_line(parser, context, line, command);
            if (command->verb == VERB_STEPS) {
                wend_warn_of_sharp_comment(parser, comment);
            }
        }
    }
    return count;
}

WendStatus wend_script_parse(CommandContext *context, const char *name, const char *text,
                             size_t length, WendDiagnostics *diagnostics)
{
    Parser parser = {
        .arena = &context->batch->arena, .diagnostics = diagnostics, .confined = context->confined};
    parser.status = wend_file_check(name, text, length, diagnostics);
    TextOrigin origin;
    char *copy = PARSER_NEW(&parser, char, length + 1);
    length = copy ? wend_plain_spaces(memcpy(copy, text, length), length) : 0;
    const Text lines = wend_text_of_file(&origin, name, copy ? copy : "", length);
    Command *commands = PARSER_NEW(&parser, Command, count_commands(&parser, lines));
    if (commands) {
        const size_t count = parse_lines(&parser, context, lines, commands);
        wend_require_memory(&parser, wend_batch_queue(context->batch, commands, count));
    }
    return parser.status;
}
