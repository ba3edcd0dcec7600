#include "completions.h"

#include "../commands.h"
#include "../flags.h"

#include <wend/compose.h>
#include <wend/theory.h>

#include <stdio.h>
#include <string.h>

// What a shell can offer as a flag's value, or as a command's operands.
typedef enum CompletionKind {
    COMPLETE_NOTHING,
    COMPLETE_FILES,
    COMPLETE_FOLDERS,
    COMPLETE_WORDS,
    COMPLETE_LINES, // that a command prints
} CompletionKind;

typedef struct Completion {
    CompletionKind kind;
    void (*print_words)(void); // with spaces between; none needs quoting
    const char *command;
} Completion;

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

static void print_styles(void)
{
    for (size_t i = 0; wend_style_name(i); i++) {
        print_as_word(wend_style_name(i), i == 0);
    }
}

static void print_directions(void)
{
    fputs("forward reverse pingpong random", stdout);
}

static void print_command_names(void)
{
    for (const Subcommand *const *command = commands; *command; command++) {
        print_as_word((*command)->name, command == commands);
    }
}

static void print_help_topics(void)
{
    print_command_names();
    print_as_word("verbs", false);
    print_as_word("styles", false);
}

static Completion flag_completion(const Flag *flag)
{
    switch (flag - flags) {
    case FLAG_SCALE:
        return (Completion){COMPLETE_WORDS, .print_words = print_scales};
    case FLAG_INSTRUMENT:
        return (Completion){COMPLETE_WORDS, .print_words = print_instruments};
    case FLAG_TUNE:
        return (Completion){COMPLETE_WORDS, .print_words = print_styles};
    case FLAG_DIRECTION:
        return (Completion){COMPLETE_WORDS, .print_words = print_directions};
    case FLAG_PORT:
        return (Completion){COMPLETE_LINES, .command = "wend ports"};
    case FLAG_IN:
    case FLAG_CLOCK_IN:
        return (Completion){COMPLETE_LINES, .command = "wend ports --inputs"};
    default:
        break;
    }
    if (strcmp(flag->value, "FOLDER") == 0) {
        return (Completion){.kind = COMPLETE_FOLDERS};
    }
    return (Completion){.kind =
                            strcmp(flag->value, "FILE") == 0 ? COMPLETE_FILES : COMPLETE_NOTHING};
}

static Completion operand_completion(const Subcommand *command)
{
    const char *operands = command->operands;
    if (strstr(operands, "COMMAND")) {
        return (Completion){COMPLETE_WORDS, .print_words = print_help_topics};
    }
    if (strstr(operands, "STYLE")) {
        return (Completion){COMPLETE_WORDS, .print_words = print_styles};
    }
    const bool files =
        strstr(operands, "INPUT") || strstr(operands, "SONG") || strstr(operands, "FILE");
    return (Completion){.kind = files ? COMPLETE_FILES : COMPLETE_NOTHING};
}

// The flag that follows `previous`, or with null the first, among those that `command` takes.
static const Flag *next_flag(const Subcommand *command, const Flag *previous)
{
    for (const Flag *flag = previous ? previous + 1 : flags; flag < flags + FLAG_COUNT; flag++) {
        if (flag->group & (command->groups | GROUP_HELP)) {
            return flag;
        }
    }
    return NULL;
}

static const char bash_opening[] =
    "# Completion of wend for bash.\n"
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

static void print_bash_action(Completion completion)
{
    switch (completion.kind) {
    case COMPLETE_NOTHING:
        fputs(":", stdout);
        break;
    case COMPLETE_FILES:
        fputs("compopt -o default", stdout);
        break;
    case COMPLETE_FOLDERS:
        fputs("compopt -o dirnames", stdout);
        break;
    case COMPLETE_WORDS:
        fputs("_wend_words '", stdout);
        completion.print_words();
        putchar('\'');
        break;
    case COMPLETE_LINES:
        printf("_wend_lines %s", completion.command);
        break;
    }
}

static void print_bash_values(void)
{
    puts("    case $before in");
    for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        if (flag->value) {
            printf("    --%s", flag->name);
            if (flag->letter) {
                printf(" | -%c", flag->letter);
            }
            fputs(") ", stdout);
            print_bash_action(flag_completion(flag));
            puts("; return ;;");
        }
    }
    puts("    esac");
}

static void print_bash_commands(void)
{
    puts("    case ${COMP_WORDS[1]} in");
    for (const Subcommand *const *command = commands; *command; command++) {
        printf("    %s)\n        flags='", (*command)->name);
        for (const Flag *flag = NULL; (flag = next_flag(*command, flag));) {
            printf(" --%s", flag->name);
        }
        fputs("'\n        [[ $word == -* ]] || ", stdout);
        print_bash_action(operand_completion(*command));
        puts("\n        ;;");
    }
    puts("    esac\n"
         "    [[ $word != -* ]] || _wend_words \"$flags\"");
}

void print_bash_completion(void)
{
    printf("%s    if ((COMP_CWORD == 1)); then\n        _wend_words '", bash_opening);
    print_command_names();
    puts(" --help --version'\n        return\n    fi");
    print_bash_values();
    print_bash_commands();
    puts("}\n\ncomplete -F _wend wend");
}

// For the inside of single quotes, and of a spec of _arguments or _values.
static void print_zsh_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
        }
    }
}

static void print_zsh_action(const char *title, Completion completion)
{
    putchar(':');
    print_zsh_escaped(title);
    putchar(':');
    switch (completion.kind) {
    case COMPLETE_NOTHING:
        putchar(' ');
        break;
    case COMPLETE_FILES:
        fputs("_files", stdout);
        break;
    case COMPLETE_FOLDERS:
        fputs("_files -/", stdout);
        break;
    case COMPLETE_WORDS:
        putchar('(');
        completion.print_words();
        putchar(')');
        break;
    case COMPLETE_LINES:
        printf("{compadd -- ${(f)\"$(%s 2>/dev/null)\"}}", completion.command);
        break;
    }
}

// What follows the flag's name in its spec. `joiner` says how a value may be attached.
static void print_zsh_flag_spec(const Flag *flag, const char *joiner)
{
    printf("%s[", flag->value ? joiner : "");
    print_zsh_escaped(flag->help);
    putchar(']');
    if (flag->value) {
        print_zsh_action(flag->value, flag_completion(flag));
    }
    putchar('\'');
}

static void print_zsh_command(const Subcommand *command)
{
    printf("%s)\n    _arguments", command->name);
    for (const Flag *flag = NULL; (flag = next_flag(command, flag));) {
        printf(" \\\n        '*--%s", flag->name);
        print_zsh_flag_spec(flag, "=");
        if (flag->letter) {
            printf(" \\\n        '-%c", flag->letter);
            print_zsh_flag_spec(flag, "+");
        }
    }
    if (*command->operands) {
        fputs(" \\\n        '*", stdout);
        print_zsh_action(command->operands, operand_completion(command));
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
        print_zsh_escaped((*command)->summary);
        fputs("]'", stdout);
    }
    puts("\n    return\nfi\n\nshift words\n((CURRENT--))\ncase $words[1] in");
    for (const Subcommand *const *command = commands; *command; command++) {
        print_zsh_command(*command);
    }
    puts("esac");
}

static void print_fish_description(const char *text)
{
    fputs(" -d '", stdout);
    for (; *text; text++) {
        printf("%s%c", strchr("'\\", *text) ? "\\" : "", *text);
    }
    puts("'");
}

static void print_fish_action(Completion completion)
{
    fputs(completion.kind == COMPLETE_FILES ? " -F" : " -f", stdout);
    if (completion.kind == COMPLETE_FOLDERS) {
        fputs(" -a '(__fish_complete_directories)'", stdout);
    } else if (completion.kind == COMPLETE_LINES) {
        printf(" -a '(%s 2>/dev/null)'", completion.command);
    } else if (completion.kind == COMPLETE_WORDS) {
        fputs(" -a '", stdout);
        completion.print_words();
        putchar('\'');
    }
}

static void print_fish_command(const Subcommand *command)
{
    printf("\ncomplete -c wend -n __fish_is_first_arg -a %s", command->name);
    print_fish_description(command->summary);
    printf("complete -c wend -n '__wend_runs %s'", command->name);
    print_fish_action(operand_completion(command));
    putchar('\n');
    for (const Flag *flag = NULL; (flag = next_flag(command, flag));) {
        printf("complete -c wend -n '__wend_runs %s' -l %s", command->name, flag->name);
        if (flag->letter) {
            printf(" -s %c", flag->letter);
        }
        if (flag->value) {
            fputs(" -r", stdout);
            print_fish_action(flag_completion(flag));
        }
        print_fish_description(flag->help);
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
        print_fish_command(*command);
    }
}
