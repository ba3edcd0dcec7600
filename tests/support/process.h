// Child programs, for end-to-end tests. Whatever goes wrong here fails the
// test. Check ends a test's whole process group, so a failed test leaves no child running.
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include "scratch.h"

#include <stdio.h>
#include <sys/types.h>

void sleep_seconds(double seconds);

// A command line. The program is looked for on PATH, and gets the test's environment.
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

// A running program. Its output goes to files, so it never waits for a reader.
typedef struct Process {
    pid_t pid;
    int input; // the pipe to its standard input, or -1 once that is closed
    FILE *out;
    FILE *err;
} Process;

// What a program left behind. Free it with outcome_free().
typedef struct Outcome {
    int status; // as a shell gives it: 128 + N after signal N
    char *out;
    char *err;
} Outcome;

Process process_start(const char *const *arguments);

// The same, with standard output on `out_fd`, which stays the caller's to close.
Process process_start_into(const char *const *arguments, int out_fd);

void process_send(const Process *process, const char *text);
void process_close_input(Process *process);
void process_signal(const Process *process, int signal_number);

// What it has written so far to `stream`, its `out` or its `err`. The caller frees the result.
char *process_output(FILE *stream);

// Waits until `stream` holds `part` at least `count` times.
void process_await(FILE *stream, const char *part, size_t count);

// Closes its input and waits for it to end.
Outcome process_wait(Process *process);

// Runs a program to its end, with nothing on its standard input.
Outcome process_run(const char *const *arguments);

void outcome_free(Outcome *outcome);

#endif
