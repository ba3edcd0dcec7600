// The wend program: finds the command, parses its arguments and runs it.
#include "commands.h"
#include "platform/system.h"
#include "signals.h"

#include <wend/font.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

static Exit run(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : NULL;
    if (!name) {
        return fail(EXIT_USAGE, "give a command: try `wend play \"3 2 3 0 1 2\"` or `wend --help`");
    }
    if (strcmp(name, "--version") == 0 || strcmp(name, "version") == 0) {
        printf("wend %s\n", wend_version());
        return EXIT_OK;
    }
    const bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const Subcommand *command = wants_help ? &help_command : command_find(name);
    if (!command) {
        return EXIT_USAGE;
    }

    Arguments arguments;
    Exit status = arguments_parse(&arguments, command, commands, argc - 1, argv + 1);
    if (status == EXIT_OK && arguments.values[FLAG_HELP]) {
        help_print_command(command);
    } else if (status == EXIT_OK && !command->run) {
        status = fail(EXIT_FAILED, "this build has no `wend %s`: %s", name, command->build_advice);
    } else if (status == EXIT_OK) {
        WendDiagnostics *diagnostics = checked(wend_diagnostics_new());
        status = command->run(&arguments, diagnostics);
        wend_diagnostics_free(diagnostics);
    }
    arguments_free(&arguments);
    return status;
}

int main(int argc, char **argv)
{
    system_start();
    wend_silence_fluidsynth();

    Exit status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        status = fail(EXIT_FAILED, "cannot write to standard output: %s", strerror(errno));
    }
    signals_deliver();
    return (int)status;
}
