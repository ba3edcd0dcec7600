// The program's commands, and their help. Each command is defined in commands/.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "arguments.h"

extern const Subcommand play_command;
extern const Subcommand render_command;
extern const Subcommand notes_command;
extern const Subcommand check_command;
extern const Subcommand jam_command;
extern const Subcommand calibrate_command;
extern const Subcommand compose_command;
extern const Subcommand import_command;
extern const Subcommand serve_command;
extern const Subcommand scales_command;
extern const Subcommand instruments_command;
extern const Subcommand ports_command;
extern const Subcommand panic_command;
extern const Subcommand help_command;

// These are in jam/ and serve.c, which a build may leave out.
Exit jam_run(const Arguments *arguments, WendDiagnostics *diagnostics);
Exit calibrate_run(const Arguments *arguments, WendDiagnostics *diagnostics);
Exit serve_run(const Arguments *arguments, WendDiagnostics *diagnostics);

// All of them, and then null.
extern const Subcommand *const commands[];

// The command of that name. If there is none it says so, and returns null.
const Subcommand *command_find(const char *name);

// What INPUT may be.
extern const char input_help[];

void help_print_command(const Subcommand *command);

#endif
