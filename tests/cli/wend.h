// Running the wend program in a scratch folder that has a song in it, `song.yaml`.
#ifndef TESTS_CLI_WEND_H
#define TESTS_CLI_WEND_H

#include "support/process.h"
#include "support/suite.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

extern const char *const wend_program;

// Makes a suite of one case, for the tests to be added to.
TCase *cli_case(const char *name, Suite **suite);

// Runs a line of shell in which `wend` is the program, and asserts its status.
// The result lasts until the next call.
const Outcome *shell(int status, const char *line);

// One field of each JSON line that has it, with spaces between. It lasts until the next call.
const char *column(const char *json, const char *field);

// A command line, and something that it must print.
typedef struct Example {
    const char *line;
    const char *expected;
} Example;

#endif
