#include "commands.h"

#include <wend/compose.h>
#include <wend/engine.h>

#include <stdio.h>
#include <string.h>

const Subcommand *const commands[] = {
    &play_command,        &render_command, &notes_command,     &check_command, &compose_command,
    &import_command,      &jam_command,    &calibrate_command, &serve_command, &scales_command,
    &instruments_command, &ports_command,  &panic_command,     &help_command,  NULL,
};

const Subcommand *command_find(const char *name)
{
    const char *names[sizeof commands / sizeof(const Subcommand *)];
    size_t count = 0;
    for (; commands[count]; count++) {
        names[count] = commands[count]->name;
        if (strcmp(name, names[count]) == 0) {
            return commands[count];
        }
    }
    names[count++] = "version";

    const char *nearest = strpbrk(name, "./") ? NULL : wend_suggest_name(name, names, count);
    if (nearest) {
        say("unknown command \"%s\"; did you mean `wend %s`?", name, nearest);
    } else if (strncmp(name, "--", 2) == 0) {
        say("the command comes before its flags, as in `wend play %s ...`", name);
    } else if (strpbrk(name, "0123456789./")) {
        say("a command comes first; to hear that, try `wend play \"%s\"`", name);
    } else {
        say("unknown command \"%s\"; `wend --help` lists them", name);
    }
    return NULL;
}

const char input_help[] =
    "INPUT is a song file, or bare steps in a scale. Step 0 is the root: in C major,\n"
    "0 is C4, 2 is E4, 7 is C5 and -1 is B3.\n"
    "\n"
    "  .      a rest                 0+2+4    a chord         3# 3b  a semitone off\n"
    "  _      holds the last note    (0 1 2)  share a slot    Eb4    a fixed pitch\n"
    "  3?25   plays 25% of the time  3*4      4 in a slot     3>     an accent\n";

static void print_overview(void)
{
    puts("Wend plays melodies written as steps in a scale, and arranges them as you play.\n\n"
         "Usage: wend COMMAND [ARGUMENTS] [FLAGS]\n");
    for (const Subcommand *const *each = commands; *each; each++) {
        const Subcommand *command = *each;
        printf("  %s %-*s%s\n", command->name, 23 - (int)strlen(command->name), command->operands,
               command->summary);
    }
    printf("  %-24s%s\n\n%s\n", "--version", "show the version", input_help);
    puts("Examples:\n"
         "  wend play --tune jig\n"
         "  wend play \"3 2 3 0 1 2\" --scale \"D dorian\"\n"
         "  wend play \"3 2 3 0 1 2\" --direction reverse --octave 3 --loop --port Minilogue\n"
         "  wend notes \"0+2+4 . (4 5) 7\" --scale \"F# minor\"\n"
         "  wend render examples/walk.yaml --script examples/walk.script -o walk.wav\n\n"
         "`wend COMMAND --help` lists a command's flags, and `wend help verbs` what a\n"
         "script, or you, can say to a song as it plays.");
}

static void print_verbs(void)
{
    puts("Scripts, the standard input of `wend play` and the service take these, one a\n"
         "line. In a script each is behind its time. `man wend-song` has the details.\n");
    for (size_t i = 0; wend_verb(i); i++) {
        const WendVerb *verb = wend_verb(i);
        if (strlen(verb->usage) < 35) {
            printf("  %-35s%s\n", verb->usage, verb->help);
        } else {
            printf("  %s\n%37s%s\n", verb->usage, "", verb->help);
        }
    }
    puts("\nExamples:\n  wend notes \"0 2 4\" --bars 4 --script take.script\n"
         "  echo \"3:1 tempo 90 over 2 bars\" | wend play \"0 2 4\" --loop");
}

static void print_styles(void)
{
    puts("--tune, `wend compose` and a song's `tune` take these styles.\n");
    for (size_t i = 0; wend_style_name(i); i++) {
        printf("  %-10s%s\n", wend_style_name(i), wend_style_summary(i));
    }
    puts("\nExamples:\n  wend play --tune jig --seed random\n"
         "  wend play --tune lullaby --theme \"4 2 2 _ 3 1 1 _\" --scale \"Eb major\"");
}

static void print_group(const char *heading, unsigned groups)
{
    if (groups) {
        printf("\n%s:\n", heading);
    }
    for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (flag->group & groups) {
            char usage[64] = "";
            const int length = flag->letter ? sprintf(usage, "-%c, ", flag->letter) : 0;
            snprintf(usage + length, sizeof usage - length, "--%s %s", flag->name,
                     flag->value ? flag->value : "");
            printf("  %-20s%s\n", usage, flag->help);
        }
    }
}

void help_print_command(const Subcommand *command)
{
    printf("Usage: wend %s%s%s%s\n\n%s", command->name, *command->operands ? " " : "",
           command->operands, command->groups ? " [FLAGS]" : "", command->details);
    if (command->groups & GROUP_MUSIC) {
        printf("\n%s", input_help);
    }
    print_group("Output", command->groups & ~SHARED_GROUPS);
    print_group("Music, in place of the song's own (drums keep their sound and rhythm)",
                command->groups & GROUP_MUSIC);
    print_group("Length", command->groups & GROUP_LENGTH);
    print_group("Playing", command->groups & GROUP_COMMANDS);
    print_group("The built-in synth, where it is used", command->groups & GROUP_SOUND);
    printf("\nExamples:\n%s", command->examples);
}

static Exit run(const Arguments *arguments, WendDiagnostics *diagnostics)
{
    (void)diagnostics;
    if (arguments->operand_count == 0) {
        print_overview();
        return EXIT_OK;
    }
    if (strcmp(arguments->operand_text.bytes, "verbs") == 0) {
        print_verbs();
        return EXIT_OK;
    }
    if (strcmp(arguments->operand_text.bytes, "styles") == 0) {
        print_styles();
        return EXIT_OK;
    }
    const Subcommand *command = command_find(arguments->operand_text.bytes);
    if (!command) {
        return EXIT_USAGE;
    }
    help_print_command(command);
    return EXIT_OK;
}

const Subcommand help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "show this, or a command's flags",
    .details = "Lists the commands, or explains one. `wend help verbs` lists what scripts say,\n"
               "and `wend help styles` the styles of tunes.\n",
    .examples = "  wend help play\n",
    .run = run,
};
