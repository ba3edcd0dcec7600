#include "manual.h"

#include <stdio.h>
#include <string.h>

static void print_description(const char *text)
{
    fputs(" -d '", stdout);
    for (; *text; text++) {
        printf("%s%c", strchr("'\\", *text) ? "\\" : "", *text);
    }
    puts("'");
}

static void print_offer(Offer offer)
{
    fputs(offer.kind == OFFER_FILES ? " -F" : " -f", stdout);
    if (offer.kind == OFFER_FOLDERS) {
        fputs(" -a '(__fish_complete_directories)'", stdout);
    } else if (offer.kind == OFFER_LINES) {
        printf(" -a '(%s 2>/dev/null)'", offer.command);
    } else if (offer.kind == OFFER_WORDS) {
        fputs(" -a '", stdout);
        offer.print_words();
        putchar('\'');
    }
}

static void print_command(const Subcommand *command)
{
    printf("\ncomplete -c wend -n __fish_is_first_arg -a %s", command->name);
    print_description(command->summary);
    printf("complete -c wend -n '__wend_runs %s'", command->name);
    print_offer(operand_offer(command));
    putchar('\n');
    for (const Flag *flag = NULL; (flag = next_flag(command, flag));) {
        printf("complete -c wend -n '__wend_runs %s' -l %s", command->name, flag->name);
        if (flag->letter) {
            printf(" -s %c", flag->letter);
        }
        if (flag->value) {
            fputs(" -r", stdout);
            print_offer(flag_offer(flag));
        }
        print_description(flag->help);
    }
}

void print_fish_completion(void)
{
    puts("# Completion of wend for fish.\n\n"
         "function __wend_runs\n"
         "    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]\n"
         "end\n\n"
         "complete -c wend -n __fish_is_first_arg -f\n"
         "complete -c wend -n __fish_is_first_arg -l help -d 'list the commands'\n"
         "complete -c wend -n __fish_is_first_arg -l version -d 'show the version'");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_command(*command);
    }
}
