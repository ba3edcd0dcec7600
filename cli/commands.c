#include "commands.h"

#include "suggest.h"

#include <string.h>

const Subcommand *const commands[] = {
    &play_command,      &render_command,
    &notes_command,     &check_command,
    &import_command,    &jam_command,
    &calibrate_command, &serve_command,
    &scales_command,    &instruments_command,
    &ports_command,     &panic_command,
    &help_command,      NULL,
};

const Subcommand *command_find(const char *name)
{
    Suggestion suggestion = {.typed = name + strspn(name, "-")};
    for (const Subcommand *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0) {
            return *command;
        }
        suggestion_offer(&suggestion, (*command)->name);
    }
    suggestion_offer(&suggestion, "version");

    if (suggestion.best) {
        say("unknown command \"%s\"; did you mean `wend %s`?", name, suggestion.best);
    } else if (strncmp(name, "--", 2) == 0) {
        say("the command comes before its flags, as in `wend play %s ...`", name);
    } else if (strpbrk(name, "0123456789./")) {
        say("a command comes first; to hear that, try `wend play \"%s\"`", name);
    } else {
        say("unknown command \"%s\"; `wend --help` lists them", name);
    }
    return NULL;
}
