// A command's flags and operands.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "commands.h"
#include "flags.h"

typedef struct FlagUse {
    FlagId id;
    const char *value;
} FlagUse;

struct Arguments {
    const Subcommand *command;
    const char *values[FLAG_COUNT]; // each flag's last value: "" if it takes none, null if absent
    FlagUse *uses;                  // all of them in order, for the flags that may be repeated
    size_t use_count;
    char **operands; // the other arguments, which stand together
    size_t operand_count;
    StrBuf operand_text; // the operands, with spaces between
};

// Parses what follows the command's name, which is `argv[0]`. Free the result even if it fails.
Exit arguments_parse(Arguments *arguments, const Subcommand *command, int argc, char **argv);

void arguments_free(Arguments *arguments);

// Every value of a flag that may be repeated, in order. The caller frees the array.
const char **arguments_values(const Arguments *arguments, FlagId id, uint32_t *count);

// Reads a flag's whole number in `low`..`high`. If the flag is absent, `*number` stays as it is.
Exit arguments_number(const Arguments *arguments, FlagId id, uint32_t low, uint32_t high,
                      uint32_t *number);

#endif
