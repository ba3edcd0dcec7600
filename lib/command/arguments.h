// Reads what follows each verb.
#ifndef WEND_COMMAND_ARGUMENTS_H
#define WEND_COMMAND_ARGUMENTS_H

#include "command/command_reader.h"

// Reads the arguments of the command's verb from `reader->rest`.
void wend_parse_arguments(CommandReader *reader);

#endif
