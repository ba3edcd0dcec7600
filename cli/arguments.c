#include "arguments.h"

#include <ctype.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

// For a flag without a short form, getopt_long() returns this plus its id.
enum {
    FIRST_LONG_CODE = 256
};

typedef struct GetoptTables {
    struct option longs[FLAG_COUNT + 1];
    char shorts[2 * FLAG_COUNT + 3];
} GetoptTables;

static int code_of(FlagId id)
{
    return flags[id].letter ? flags[id].letter : FIRST_LONG_CODE + (int)id;
}

// The "+" leaves operands where they are, and the ":" distinguishes a missing value from an unknown
// flag.
static GetoptTables make_options(void)
{
    GetoptTables options = {.shorts = "+:"};
    char *shorts = options.shorts + strlen(options.shorts);
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        const Flag *flag = &flags[id];
        const int has_value = flag->value            ? required_argument
                              : id == FLAG_CLOCK_OUT ? optional_argument
                                                     : no_argument;
        options.longs[id] = (struct option){flag->name, has_value, NULL, code_of(id)};
        if (flag->letter) {
            *shorts++ = flag->letter;
            *shorts = flag->value ? ':' : '\0';
            shorts += flag->value != NULL;
        }
    }
    return options;
}

static bool takes(const Subcommand *command, FlagId id)
{
    return flags[id].group & (command->groups | GROUP_HELP);
}

static Exit refuse_unknown(const Subcommand *command, const char *word)
{
    const int length = (int)strcspn(word, "=");
    const int dashes = (int)strspn(word, "-");
    StrBuf typed = {0};
    strbuf_add(&typed, "%.*s", length - dashes, word + dashes);
    const char *names[FLAG_COUNT];
    size_t count = 0;
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        if (takes(command, id)) {
            names[count++] = flags[id].name;
        }
    }
    const char *nearest = wend_suggest_name(typed.bytes, names, count);
    strbuf_free(&typed);
    if (nearest) {
        return fail(EXIT_USAGE, "unknown flag %.*s; did you mean --%s?", length, word, nearest);
    }
    return fail(EXIT_USAGE, "unknown flag %.*s; see `wend %s --help`", length, word, command->name);
}

static Exit refuse_misplaced(const Subcommand *command, const Subcommand *const *all, FlagId id)
{
    const Subcommand *const *owner = all;
    while (owner[1] && !takes(*owner, id)) {
        owner++;
    }
    if (!takes(*owner, id)) {
        return fail(EXIT_USAGE, "`wend %s` does not take --%s", command->name, flags[id].name);
    }
    return fail(EXIT_USAGE, "`wend %s` does not take --%s; `wend %s` does", command->name,
                flags[id].name, (*owner)->name);
}

// The flag that `word` names, or FLAG_COUNT. getopt_long() also accepts a shortened name, but a
// new flag would then break the scripts that relied on one.
static FlagId identify(const char *word, int code)
{
    FlagId id = 0;
    while (id < FLAG_COUNT && code_of(id) != code) {
        id++;
    }
    const bool is_long = word[1] == '-';
    const bool whole = id < FLAG_COUNT && strcspn(word + 2, "=") == strlen(flags[id].name);
    return is_long && !whole ? FLAG_COUNT : id;
}

// --clock-out may have a value after "=". Without that, the next word could be a song or a step, so
// only a name for JACK's transport is taken.
static const char *take_clock_output(int argc, char **argv)
{
    const char *next = optind < argc ? argv[optind] : "";
    if (!optarg && (strcmp(next, "jack") == 0 || strcmp(next, "jack-transport") == 0)) {
        return argv[optind++];
    }
    return optarg ? optarg : "";
}

static Exit take_flag(Arguments *arguments, const Subcommand *const *all, int argc, char **argv)
{
    const GetoptTables options = make_options();
    const char *word = argv[optind];
    optopt = 0;
    const int code = getopt_long(argc, argv, options.shorts, options.longs, NULL);
    const FlagId id = identify(word, code == '?' || code == ':' ? optopt : code);
    // -octave must not be read as -o ctave.
    const bool one_dash_short = word[1] != '-' && word[2] && !strchr(word, '.');
    if (id == FLAG_COUNT || one_dash_short) {
        return refuse_unknown(arguments->command, word);
    }
    if (!takes(arguments->command, id)) {
        return refuse_misplaced(arguments->command, all, id);
    }
    const Flag *flag = &flags[id];
    if (code == '?') {
        return fail(EXIT_USAGE, "--%s takes no value", flag->name);
    }
    if (code == ':' || (flag->value && optarg == argv[optind - 1] && !strncmp(optarg, "--", 2))) {
        return fail(EXIT_USAGE, "%s needs a value: %s %s", word, word, flag->value);
    }
    arguments->values[id] = flag->value            ? optarg
                            : id == FLAG_CLOCK_OUT ? take_clock_output(argc, argv)
                                                   : "";
    if (id == FLAG_BPM) {
        arguments->values[FLAG_TEMPO] = optarg;
    }
    arguments->uses = checked(realloc(arguments->uses, ++arguments->use_count * sizeof(FlagUse)));
    arguments->uses[arguments->use_count - 1] = (FlagUse){id, arguments->values[id]};
    return EXIT_OK;
}

// Operands with a flag between them are most often the rest of its value: 0 1 --scale E 0 3 7.
static Exit take_operand(Arguments *arguments, char **word)
{
    if (!*arguments->command->operands) {
        return fail(EXIT_USAGE, "`wend %s` takes no argument, but got \"%s\"",
                    arguments->command->name, *word);
    }
    if (arguments->operand_count == 0) {
        arguments->operands = word;
    } else if (word != arguments->operands + arguments->operand_count) {
        return fail(EXIT_USAGE,
                    "unexpected \"%s\"; if it belongs to a flag's value, put quotes "
                    "round the whole value",
                    *word);
    }
    strbuf_add(&arguments->operand_text, "%s%s", arguments->operand_count++ ? " " : "", *word);
    return EXIT_OK;
}

// Steps may start with a minus.
static bool is_flag(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || isalpha((unsigned char)word[1]));
}

Exit arguments_parse(Arguments *arguments, const Subcommand *command, const Subcommand *const *all,
                     int argc, char **argv)
{
    *arguments = (Arguments){.command = command};
    strbuf_add_bytes(&arguments->operand_text, "", 0);
    bool flags_ended = false;
    Exit status = EXIT_OK;
    for (optind = 1; status == EXIT_OK && optind < argc;) {
        if (flags_ended || !is_flag(argv[optind])) {
            status = take_operand(arguments, &argv[optind++]);
        } else if (strcmp(argv[optind], "--") == 0) {
            flags_ended = true;
            optind++;
        } else {
            status = take_flag(arguments, all, argc, argv);
        }
    }
    return status;
}

void arguments_free(Arguments *arguments)
{
    free(arguments->uses);
    strbuf_free(&arguments->operand_text);
}

const char **arguments_values(const Arguments *arguments, FlagId id, uint32_t *count)
{
    const char **values = checked(calloc(arguments->use_count + 1, sizeof *values));
    *count = 0;
    for (size_t i = 0; i < arguments->use_count; i++) {
        if (arguments->uses[i].id == id) {
            values[(*count)++] = arguments->uses[i].value;
        }
    }
    return values;
}

Exit arguments_number(const Arguments *arguments, FlagId id, uint32_t low, uint32_t high,
                      uint32_t *number)
{
    const char *value = arguments->values[id];
    if (!value) {
        return EXIT_OK;
    }
    char *end = NULL;
    const long long parsed = strtoll(value, &end, 10);
    if (end == value || *end || parsed < low || parsed > high) {
        return fail(EXIT_FAILED, "--%s needs a whole number from %u to %u, not \"%s\"",
                    flags[id].name, low, high, value);
    }
    *number = (uint32_t)parsed;
    return EXIT_OK;
}

static const char *skip_separators(const char *text)
{
    return text + strspn(text, " -_");
}

static bool starts_with(const char *text, const char *filter)
{
    for (filter = skip_separators(filter); *filter; filter = skip_separators(filter + 1)) {
        text = skip_separators(text);
        if (tolower((unsigned char)*text++) != tolower((unsigned char)*filter)) {
            return false;
        }
    }
    return true;
}

static bool contains(const char *text, const char *filter)
{
    for (; *text; text++) {
        if (starts_with(text, filter)) {
            return true;
        }
    }
    return false;
}

bool arguments_match(const Arguments *arguments, const WendName *name)
{
    const char *filter = arguments->operand_text.bytes;
    return contains(name->name, filter) || contains(name->aliases, filter);
}
