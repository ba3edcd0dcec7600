// wend(1).
#include "manual.h"
#include "roff.h"

#include <wend/engine.h>

#include <stdio.h>
#include <string.h>

static const char closing[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B WEND_SOUNDFONT\n"
    "The SoundFont to use when neither the command line nor the song names one.\n"
    ".TP\n.B NO_COLOR\n"
    "Turns colours off.\n"
    ".SH FILES\n"
    ".TP\n.I " DATA_FOLDER "/examples\n"
    "Songs, with scripts to play them by.\n"
    ".TP\n.I " DATA_FOLDER "/scales\n"
    "Tunings, as Scala files.\n"
    ".SH EXIT STATUS\n"
    "0 for success, 1 for bad input or a failure, and 2 for wrong usage.\n"
    ".SH SEE ALSO\n"
    ".BR wend\\-song (5)\n";

// As in the program's help, an indented line keeps its shape and an empty one ends a paragraph.
static void print_text(const char *text)
{
    bool shaped = false;
    for (size_t length = 0; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (shaped != (*text == ' ')) {
            shaped = !shaped;
            puts(shaped ? ".EX" : ".EE");
        }
        if (length == 0) {
            puts(".PP");
        } else if (shaped) {
            roff_literal_line(text, length);
        } else {
            roff_prose(text, length);
        }
    }
    fputs(shaped ? ".EE\n" : "", stdout);
}

static void print_usage(const Subcommand *command)
{
    printf("\\fBwend %s\\fR%s", command->name, *command->operands ? " " : "");
    roff_literal(command->operands, strlen(command->operands));
    puts(command->groups ? " [FLAGS]" : "");
}

static void print_flags(unsigned groups)
{
    for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (!(flag->group & groups)) {
            continue;
        }
        fputs(".TP\n", stdout);
        if (flag->letter) {
            printf("\\fB\\-%c\\fR, ", flag->letter);
        }
        fputs("\\fB\\-\\-", stdout);
        roff_literal(flag->name, strlen(flag->name));
        printf("\\fR%s\\fI%s\\fR\n", flag->value ? " " : "", flag->value ? flag->value : "");
        roff_prose(flag->help, strlen(flag->help));
    }
}

static void print_command(const Subcommand *command)
{
    const bool shares = (command->groups & SHARED_GROUPS) == SHARED_GROUPS;
    printf(".SS %s\n", command->name);
    print_text(command->details);
    fputs(shares ? ".PP\nIt takes the SHARED FLAGS.\n" : "", stdout);
    print_flags(shares ? command->groups & ~SHARED_GROUPS : command->groups);
    puts(".PP");
    print_text(command->examples);
}

static void print_verbs(void)
{
    puts(".SH VERBS\nScripts, the standard input of \\fBwend play\\fR and the service take these.");
    for (size_t i = 0; wend_verb(i); i++) {
        const WendVerb *verb = wend_verb(i);
        fputs(".TP\n\\fB", stdout);
        roff_literal(verb->usage, strlen(verb->usage));
        puts("\\fR");
        roff_prose(verb->help, strlen(verb->help));
    }
}

void print_program_page(void)
{
    roff_begin("wend", 1, "play and arrange melodies written as steps in a scale");
    puts(".SH SYNOPSIS\n.nf");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_usage(*command);
    }
    puts("\\fBwend \\-\\-version\\fR\n.fi\n.SH DESCRIPTION\n"
         "Wend plays melodies written as steps in a scale, and arranges them as you play.\n"
         "It sounds through a built-in synth or on MIDI ports, and writes files.\n.PP");
    print_text(input_help);
    puts(".SH COMMANDS\nEach explains itself with \\fB\\-h\\fR or \\fB\\-\\-help\\fR.");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_command(*command);
    }
    puts(".SH SHARED FLAGS\nThose for the music replace the song's own values.\n"
         "Defaults are in brackets.");
    print_flags(SHARED_GROUPS);
    print_verbs();
    fputs(closing, stdout);
}
