#include "arguments.h"

#include <wend/player.h>

static void add_port(void *user, const char *name)
{
    text_add_printable(user, name, 0);
    text_add(user, "\n");
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    (void)arguments;
    Text list = {0};
    const Exit status = report(wend_ports_list(add_port, &list, diagnostics), diagnostics);
    if (status == EXIT_OK && list.length == 0) {
        say("no MIDI outputs; connect a synth, or make a port with `wend play --virtual NAME`");
    }
    text_print(&list);
    text_free(&list);
    return status;
}

const Command ports_command = {
    .name = "ports",
    .operands = "",
    .summary = "list the MIDI outputs",
    .details = "Lists the MIDI outputs, one a line. --port takes any part of a name.\n",
    .examples = "  wend ports\n"
                "  wend play \"3 2 3 0 1 2\" --port minilogue\n",
    .run = run,
};
