#include "arguments.h"

#include <wend/player.h>

#include <stdlib.h>

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    uint32_t count = 0;
    const char **ports = arguments_values(arguments, FLAG_PORT, &count);
    const WendStatus status = wend_ports_panic(ports, count, diagnostics);
    free(ports);
    return report(status, diagnostics);
}

const Subcommand panic_command = {
    .name = "panic",
    .operands = "",
    .summary = "silence a synth that is stuck",
    .details = "Lifts the pedals and ends every note on all 16 channels of each --port, or with\n"
               "none of every MIDI output. It takes about two seconds, and changes no patch.\n",
    .examples = "  wend panic --port minilogue\n"
                "  wend panic\n",
    .groups = GROUP_PORT,
    .run = run,
};
