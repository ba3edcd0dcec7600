// Commands and scripts as text.
#ifndef WEND_COMMAND_PARSE_H
#define WEND_COMMAND_PARSE_H

#include "command/command.h"
#include "load/values.h"

// The songs that commands are read for.
typedef struct CommandContext {
    LoadedSong *newest;
    LoadedSong *playing; // until the newest takes over; or the same
    Tick opening_bar;    // which a script's times count in
    Batch *batch;        // that is being read
    int32_t loads;       // in it so far
    size_t loaded_bytes; // that their songs take
} CommandContext;

// Reads one command, which has no time and no comment, into all but `command->at`.
void wend_parse_command(Parser *parser, CommandContext *context, Text text, Command *command);

// Reads lines of commands, each behind its time if `timed`. The caller frees `*batch`.
WendStatus wend_batch_parse(CommandContext context, const char *name, const char *text,
                            size_t length, bool timed, Batch **batch, WendDiagnostics *diagnostics);

// A batch with no commands and one loading, for the song that a performance opens with. Or null.
Batch *wend_batch_of_song(WendSong *song);

// Adds a loading to a batch, which takes over the caller's hold on `song`. Null on failure.
LoadedSong *wend_batch_add_song(Batch *batch, Parser *parser, WendSong *song);

void wend_batch_free(Batch *batch);

#endif
