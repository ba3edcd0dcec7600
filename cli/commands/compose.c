#include "input.h"
#include "signals.h"

#include <wend/compose.h>

#include <stdio.h>

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    if (arguments->operand_count != 1) {
        return fail(EXIT_USAGE, "name one style from `wend help styles`, as in "
                                "`wend compose jig -o song.yaml`");
    }
    const char *style = arguments->operands[0];
    const char *path = arguments->values[FLAG_OUTPUT];
    const WendSongOptions options = input_options(arguments);
    if (path) {
        const bool replace = arguments->values[FLAG_FORCE];
        signals_defer(); // so that no half-written file is left
        return report(wend_compose(style, &options, path, replace, diagnostics), diagnostics);
    }
    char *song = NULL;
    const WendStatus status = wend_compose_memory(style, &options, &song, diagnostics);
    fputs(song ? song : "", stdout);
    wend_free(song);
    return report(status, diagnostics);
}

const Subcommand compose_command = {
    .name = "compose",
    .operands = "STYLE -o SONG",
    .summary = "write a new tune and its band as a song to edit",
    .details = "Writes the music of `wend play --tune STYLE` as plain steps and chords, with a\n"
               "section for each phrase. Without -o it prints the song. Each --seed is another\n"
               "tune, and `wend help styles` lists the styles.\n",
    .examples = "  wend compose pop --seed 7 -o song.yaml\n"
                "  wend compose waltz --theme \"0 2 4 7 _ _\" --scale \"D minor\"\n",
    .groups = GROUP_COMPOSE,
    .run = run,
};
