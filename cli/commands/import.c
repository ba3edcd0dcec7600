#include "arguments.h"
#include "signals.h"

#include <wend/import.h>

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    const char *song = arguments->values[FLAG_OUTPUT];
    if (arguments->operand_count != 1 || !song) {
        return fail(EXIT_USAGE, "name one MIDI file and the song to write: "
                                "wend import tune.mid -o tune.yaml");
    }
    const WendImportOptions options = {
        .size = sizeof options,
        .scale = arguments->values[FLAG_SCALE],
        .quantize = arguments->values[FLAG_QUANTIZE],
        .replace = arguments->values[FLAG_FORCE] != NULL,
    };
    signals_defer(); // so that no half-written file is left
    return report(wend_import(arguments->operands[0], song, &options, diagnostics), diagnostics);
}

const Subcommand import_command = {
    .name = "import",
    .operands = "FILE.mid -o SONG",
    .summary = "turn a MIDI file into steps in its key",
    .details = "Writes a song that plays the same notes as steps, so that another --scale changes\n"
               "its mood. It finds the key unless --scale gives it, and says what it left out.\n",
    .examples = "  wend import tune.mid -o tune.yaml\n"
                "  wend import take.mid --quantize 1/16 --scale \"D dorian\" -o take.yaml\n",
    .groups = GROUP_IMPORT,
    .run = run,
};
