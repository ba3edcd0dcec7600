#include "arguments.h"

#include <stdio.h>
#include <string.h>

typedef const WendName *(*NameLookup)(int32_t number);

// Returns whether any matched.
static bool list(const char *heading, NameLookup lookup, const Arguments *arguments,
                 bool after_another)
{
    const char *filter = arguments->operand_text.bytes;
    bool any = false;
    for (int32_t number = 0; number <= 128; number++) {
        const WendName *name = lookup(number);
        char digits[16];
        snprintf(digits, sizeof digits, "%d", number);
        if (!name || !(arguments_match(arguments, name) || strcmp(digits, filter) == 0)) {
            continue;
        }
        if (!any) {
            printf("%s%-31s also called\n", after_another ? "\n" : "", heading);
            any = true;
        }
        printf("%3d  %-*s%s\n", number, *name->aliases ? 27 : 0, name->name, name->aliases);
    }
    return any;
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    (void)diagnostics;
    const bool instruments = list("  #  instrument", wend_instrument_name, arguments, false);
    const bool drums = list("key  drum", wend_drum_name, arguments, instruments);
    if (!instruments && !drums) {
        return fail(EXIT_FAILED,
                    "no instrument or drum matches \"%s\"; `wend instruments` lists "
                    "them all",
                    arguments->operand_text.bytes);
    }
    return EXIT_OK;
}

const Subcommand instruments_command = {
    .name = "instruments",
    .operands = "[FILTER]",
    .summary = "list the instruments and drums",
    .details = "Lists the General MIDI instruments and drums with their short names, or those\n"
               "that match FILTER. Songs and --instrument take any of the names, or the number.\n",
    .examples = "  wend instruments bass\n"
                "  wend play \"0 2 4 7\" --instrument \"warm pad\"\n",
    .run = run,
};
