#include "watch.h"

#include "input.h"

#include <stdio.h>
#include <string.h>

Exit watch_check(const Arguments *arguments)
{
    return arguments->values[FLAG_WATCH] && !input_is_file(arguments)
               ? fail(EXIT_USAGE, "--watch needs a song file to watch")
               : EXIT_OK;
}

Exit watch_open(WendWatch **watch, const Performance *performance)
{
    *watch = NULL;
    const Exit status = watch_check(performance->arguments);
    if (status != EXIT_OK || !performance->arguments->values[FLAG_WATCH]) {
        return status;
    }
    WendDiagnostics *diagnostics = performance->diagnostics;
    return report(wend_watch_new(performance->engine, watch, diagnostics), diagnostics);
}

void watch_report(const char *file, WendStatus status, const WendDiagnostics *diagnostics)
{
    const WendDiagnostic *entry = NULL;
    for (size_t i = 0; (entry = wend_diagnostics_get(diagnostics, i)); i++) {
        // The last of several points at the `reload`, which the user never typed.
        if (i == 0 || strcmp(entry->file, "<command>") != 0) {
            fprintf(stderr, "%s\n", entry->text);
        }
    }
    say(status == WEND_OK ? "reloaded %s" : "the last version of %s that loaded plays on", file);
}
