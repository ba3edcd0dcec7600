// The program's commands. Each is defined in the file of its name, or in its folder.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "report.h"

typedef struct Arguments Arguments;

typedef struct Command {
    const char *name;
    const char *operands; // as help shows them; "" if it takes none
    const char *summary;
    const char *details;
    const char *examples;
    unsigned groups;      // the FlagGroup bits that it takes
    WendFileAccess files; // that its song may name
    Exit (*run)(const Arguments *arguments, WendDiagnostics *diagnostics);
} Command;

extern const Command play_command;
extern const Command render_command;
extern const Command notes_command;
extern const Command check_command;
extern const Command jam_command;
extern const Command calibrate_command;
extern const Command import_command;
extern const Command serve_command;
extern const Command scales_command;
extern const Command instruments_command;
extern const Command ports_command;
extern const Command panic_command;
extern const Command help_command;

// All of them, and then null.
extern const Command *const commands[];

// The command of that name. If there is none it says so, and returns null.
const Command *command_find(const char *name);

// What INPUT may be.
extern const char input_help[];

void help_print_command(const Command *command);

#endif
