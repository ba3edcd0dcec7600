#include "manual.h"

#include <stdio.h>
#include <string.h>

// For the inside of single quotes, and of a spec of _arguments or _values.
static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
        }
    }
}

static void print_offer(const char *title, Offer offer)
{
    putchar(':');
    print_escaped(title);
    putchar(':');
    switch (offer.kind) {
    case OFFER_NOTHING:
        putchar(' ');
        break;
    case OFFER_FILES:
        fputs("_files", stdout);
        break;
    case OFFER_FOLDERS:
        fputs("_files -/", stdout);
        break;
    case OFFER_WORDS:
        putchar('(');
        offer.print_words();
        putchar(')');
        break;
    case OFFER_LINES:
        printf("{compadd -- ${(f)\"$(%s 2>/dev/null)\"}}", offer.command);
        break;
    }
}

// What follows the flag's name in its spec. `joiner` says how a value may be attached.
static void print_flag_spec(const Flag *flag, const char *joiner)
{
    printf("%s[", flag->value ? joiner : "");
    print_escaped(flag->help);
    putchar(']');
    if (flag->value) {
        print_offer(flag->value, flag_offer(flag));
    }
    putchar('\'');
}

static void print_command(const Subcommand *command)
{
    printf("%s)\n    _arguments", command->name);
    for (const Flag *flag = NULL; (flag = next_flag(command, flag));) {
        printf(" \\\n        '*--%s", flag->name);
        print_flag_spec(flag, "=");
        if (flag->letter) {
            printf(" \\\n        '-%c", flag->letter);
            print_flag_spec(flag, "+");
        }
    }
    if (*command->operands) {
        fputs(" \\\n        '*", stdout);
        print_offer(command->operands, operand_offer(command));
        putchar('\'');
    }
    puts("\n    ;;");
}

void print_zsh_completion(void)
{
    fputs("#compdef wend\n\n"
          "if ((CURRENT == 2)); then\n"
          "    _values command '--help[list the commands]' '--version[show the version]'",
          stdout);
    for (const Subcommand *const *command = commands; *command; command++) {
        printf(" \\\n        '%s[", (*command)->name);
        print_escaped((*command)->summary);
        fputs("]'", stdout);
    }
    puts("\n    return\nfi\n\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_command(*command);
    }
    puts("esac");
}
