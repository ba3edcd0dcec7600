// Stands in for this folder in a build without ncurses.
#include "games.h"

Exit jam_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    (void)diagnostics;
    return fail(EXIT_FAILED,
                "this build has no `wend %s`: install ncurses, and build with "
                "-Djam=enabled",
                arguments->command->name);
}

Exit calibrate_run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    return jam_run(arguments, diagnostics);
}
