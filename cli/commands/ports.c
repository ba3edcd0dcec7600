#include "arguments.h"

#include <wend/player.h>

static void add_port(void *user, const char *name)
{
    strbuf_add_printable(user, name, 0);
    strbuf_add(user, "\n");
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    const bool inputs = arguments->values[FLAG_INPUTS];
    StrBuf list = {0};
    const Exit status = report(
        (inputs ? wend_ports_list_inputs : wend_ports_list_outputs)(add_port, &list, diagnostics),
        diagnostics);
    if (status == EXIT_OK && list.length == 0) {
        say(inputs ? "no MIDI inputs; connect a controller"
                   : "no MIDI outputs; connect a synth, or make a port with `wend play --virtual "
                     "NAME`");
    }
    strbuf_print(&list);
    strbuf_free(&list);
    return status;
}

const Subcommand ports_command = {
    .name = "ports",
    .operands = "",
    .summary = "list the MIDI outputs or inputs",
    .details = "Lists the MIDI outputs, one a line. --port takes any part of a name, and with\n"
               "ALIAS=NAME sends only the tracks that say `port: ALIAS` there.\n",
    .examples = "  wend ports\n"
                "  wend ports --inputs\n"
                "  wend play \"3 2 3 0 1 2\" --port minilogue\n",
    .groups = GROUP_INPUTS,
    .run = run,
};
