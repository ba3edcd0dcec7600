#include "manual.h"

#include <stdio.h>

static const char opening[] = "# Completion of wend for bash.\n"
                              "\n"
                              "_wend_words() {\n"
                              "    local IFS=$' \\n'\n"
                              "    # shellcheck disable=SC2207 # bash 3 has no mapfile\n"
                              "    COMPREPLY=($(compgen -W \"$1\" -- \"$word\"))\n"
                              "}\n"
                              "\n"
                              "# Unlike words, these may hold anything.\n"
                              "_wend_lines() {\n"
                              "    local line\n"
                              "    compopt -o filenames 2>/dev/null\n"
                              "    while IFS= read -r line; do\n"
                              "        [[ $line != \"$word\"* ]] || COMPREPLY+=(\"$line\")\n"
                              "    done < <(\"$@\" 2>/dev/null)\n"
                              "}\n"
                              "\n"
                              "_wend() {\n"
                              "    local word=${2//\\\\/} before=$3 flags\n"
                              "    COMPREPLY=()\n"
                              "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n";

static void print_offer(Offer offer)
{
    switch (offer.kind) {
    case OFFER_NOTHING:
        fputs(":", stdout);
        break;
    case OFFER_FILES:
        fputs("compopt -o default", stdout);
        break;
    case OFFER_FOLDERS:
        fputs("compopt -o dirnames", stdout);
        break;
    case OFFER_WORDS:
        fputs("_wend_words '", stdout);
        offer.print_words();
        putchar('\'');
        break;
    case OFFER_LINES:
        printf("_wend_lines %s", offer.command);
        break;
    }
}

static void print_values(void)
{
    puts("    case $before in");
    for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (flag->value) {
            printf("    --%s", flag->name);
            if (flag->letter) {
                printf(" | -%c", flag->letter);
            }
            fputs(") ", stdout);
            print_offer(flag_offer(flag));
            puts("; return ;;");
        }
    }
    puts("    esac");
}

static void print_commands(void)
{
    puts("    case ${COMP_WORDS[1]} in");
    for (const Subcommand *const *command = commands; *command; command++) {
        printf("    %s)\n        flags='", (*command)->name);
        for (const Flag *flag = NULL; (flag = next_flag(*command, flag));) {
            printf(" --%s", flag->name);
        }
        fputs("'\n        [[ $word == -* ]] || ", stdout);
        print_offer(operand_offer(*command));
        puts("\n        ;;");
    }
    puts("    esac\n"
         "    [[ $word != -* ]] || _wend_words \"$flags\"");
}

void print_bash_completion(void)
{
    printf("%s    if ((COMP_CWORD == 1)); then\n        _wend_words '", opening);
    print_command_names();
    puts(" --help --version'\n        return\n    fi");
    print_values();
    print_commands();
    puts("}\n\ncomplete -F _wend wend");
}
