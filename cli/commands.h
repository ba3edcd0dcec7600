// The program's commands. Each is defined in the file of its name, or in its folder.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "report.h"

typedef struct Arguments Arguments;

typedef struct Subcommand {
    const char *name;
    const char *operands; // as help shows them; "" if it takes none
    const char *summary;
    const char *details;
    const char *examples;
    unsigned groups;      // the FlagGroup bits that it takes
    WendFileAccess files; // that its song may name
    Exit (*run)(const Arguments *arguments, WendDiagnostics *diagnostics);
} Subcommand;

extern const Subcommand play_command;
extern const Subcommand render_command;
extern const Subcommand notes_command;
extern const Subcommand check_command;
extern const Subcommand jam_command;
extern const Subcommand calibrate_command;
extern const Subcommand import_command;
extern const Subcommand serve_command;
extern const Subcommand scales_command;
extern const Subcommand instruments_command;
extern const Subcommand ports_command;
extern const Subcommand panic_command;
extern const Subcommand help_command;

// All of them, and then null.
extern const Subcommand *const commands[];

// The command of that name. If there is none it says so, and returns null.
const Subcommand *command_find(const char *name);

// What INPUT may be.
extern const char input_help[];

void help_print_command(const Subcommand *command);

#endif
