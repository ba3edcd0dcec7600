// Commands and scripts as text.
#ifndef WEND_LOAD_COMMANDS_H
#define WEND_LOAD_COMMANDS_H

#include "load/values.h"
#include "song/command.h"

// What the control thread keeps between commands.
typedef struct CommandContext {
    const WendSong *song;
    Survey survey;
    bool may_have_jumped; // `at` has been used, so the walker could be on any island
} CommandContext;

// Reads one command, which has no time and no comment, into all but `command->at`.
void wend_parse_command(Parser *parser, CommandContext *context, Text text, Command *command);

// Reads lines of commands, each behind its time if `timed`. The caller frees `*batch`.
WendStatus wend_batch_parse(CommandContext *context, const char *name, const char *text,
                            size_t length, bool timed, Batch **batch, WendDiagnostics *diagnostics);

void wend_batch_free(Batch *batch);

#endif
