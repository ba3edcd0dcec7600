// Lines of commands, with their times and comments, and the texts of files that a recording holds.
#ifndef WEND_COMMAND_SCRIPT_H
#define WEND_COMMAND_SCRIPT_H

#include "command/parse.h"

// Reads them into `context->batch`. If that `is_script`, each is behind its time.
// Errors: INPUT, MEMORY.
WendStatus wend_script_parse(CommandContext *context, const char *name, const char *text,
                             size_t length, WendDiagnostics *diagnostics);

#endif
