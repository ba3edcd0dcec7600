// Reading one command.
#ifndef WEND_COMMAND_PARSE_H
#define WEND_COMMAND_PARSE_H

#include "command/batch.h"
#include "load/values.h"

// What commands are read for. Reading them changes nothing else, so it needs no lock.
typedef struct CommandContext {
    WendSong *newest;     // the last that was loaded
    WendSong *playing;    // when the batch was begun
    Tick opening_bar;     // which a script's times count in
    bool may_have_jumped; // `at` has been used, so the walker could be on any part of the map
    bool confined;        // as in Parser
    Batch *batch;         // that is being read
    int32_t loads;        // in it so far
    WendSong *given;      // what a `load` brings in place of its file; or null
} CommandContext;

// Reads one command, which has no time and no comment, into all but `command->at`.
void wend_parse_command(Parser *parser, CommandContext *context, Text text, Command *command);

#endif
