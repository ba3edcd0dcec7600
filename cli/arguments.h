// A command's flags and operands.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "flags.h"
#include "report.h"

#include <wend/song.h>
#include <wend/theory.h>

typedef struct Arguments Arguments;

typedef struct Subcommand {
    const char *name;
    const char *operands; // as help shows them; "" if it takes none
    const char *summary;
    const char *details;
    const char *examples;
    unsigned groups;      // the FlagGroup bits that it takes
    WendFileAccess files; // that its song may name
    Exit (*run)(const Arguments *arguments, WendDiagnostics *diagnostics);
    const char *build_advice; // what to do about a build in which `run` is null
} Subcommand;

typedef struct FlagUse {
    FlagId id;
    const char *value;
} FlagUse;

struct Arguments {
    const Subcommand *command;
    const char *values[FLAG_COUNT]; // each flag's last value: "" if it takes none, null if absent
    FlagUse *uses;                  // all of them in order, for the flags that may be repeated
    size_t use_count;
    char **operands; // the other arguments, which must be adjacent
    size_t operand_count;
    StrBuf operand_text; // the operands, with spaces between
};

// Parses what follows the command's name, which is `argv[0]`. Free the result even if it fails.
// `all` is every command and then null, so that an error can name the one that takes a flag.
Exit arguments_parse(Arguments *arguments, const Subcommand *command, const Subcommand *const *all,
                     int argc, char **argv);

void arguments_free(Arguments *arguments);

// Every value of a flag that may be repeated, in order. The caller frees the array.
const char **arguments_values(const Arguments *arguments, FlagId id, uint32_t *count);

// Reads a flag's whole number in `low`..`high`. If the flag is absent, `*number` stays as it is.
Exit arguments_number(const Arguments *arguments, FlagId id, uint32_t low, uint32_t high,
                      uint32_t *number);

// Whether a name or its aliases contain the operands, ignoring case, spaces, '-' and '_'.
bool arguments_match(const Arguments *arguments, const WendName *name);

#endif
