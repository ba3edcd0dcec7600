// What completes to what, in any shell.
#include "manual.h"

#include <wend/theory.h>

#include <stdio.h>
#include <string.h>

// Names may be typed with hyphens for spaces and without brackets, and then need no quotes.
static void print_as_word(const char *name, bool first)
{
    fputs(first ? "" : " ", stdout);
    for (; *name; name++) {
        if (!strchr("()'", *name)) {
            putchar(*name == ' ' ? '-' : *name);
        }
    }
}

static void print_scales(void)
{
    for (size_t i = 0; wend_scale_name(i); i++) {
        print_as_word(wend_scale_name(i)->name, i == 0);
    }
}

static void print_instruments(void)
{
    for (int32_t i = 1; wend_instrument_name(i); i++) {
        print_as_word(wend_instrument_name(i)->name, i == 1);
    }
}

static void print_directions(void)
{
    fputs("forward reverse pingpong random", stdout);
}

void print_command_names(void)
{
    for (const Subcommand *const *command = commands; *command; command++) {
        print_as_word((*command)->name, command == commands);
    }
}

static void print_help_topics(void)
{
    print_command_names();
    print_as_word("verbs", false);
}

Offer flag_offer(const Flag *flag)
{
    switch (flag - flags) {
    case FLAG_SCALE:
        return (Offer){OFFER_WORDS, .print_words = print_scales};
    case FLAG_INSTRUMENT:
        return (Offer){OFFER_WORDS, .print_words = print_instruments};
    case FLAG_DIRECTION:
        return (Offer){OFFER_WORDS, .print_words = print_directions};
    case FLAG_PORT:
        return (Offer){OFFER_LINES, .command = "wend ports"};
    case FLAG_IN:
    case FLAG_CLOCK_IN:
        return (Offer){OFFER_LINES, .command = "wend ports --inputs"};
    default:
        break;
    }
    if (strcmp(flag->value, "FOLDER") == 0) {
        return (Offer){.kind = OFFER_FOLDERS};
    }
    return (Offer){.kind = strcmp(flag->value, "FILE") == 0 ? OFFER_FILES : OFFER_NOTHING};
}

Offer operand_offer(const Subcommand *command)
{
    const char *operands = command->operands;
    if (strstr(operands, "COMMAND")) {
        return (Offer){OFFER_WORDS, .print_words = print_help_topics};
    }
    const bool files =
        strstr(operands, "INPUT") || strstr(operands, "SONG") || strstr(operands, "FILE");
    return (Offer){.kind = files ? OFFER_FILES : OFFER_NOTHING};
}

const Flag *next_flag(const Subcommand *command, const Flag *previous)
{
    for (const Flag *flag = previous ? previous + 1 : flags; flag < flags + FLAG_COUNT; flag++) {
        if (flag->group & (command->groups | GROUP_HELP)) {
            return flag;
        }
    }
    return NULL;
}
