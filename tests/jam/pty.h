// The wend program in a pseudo-terminal, and as much of a terminal as it takes to read its screen.
#ifndef TESTS_JAM_PTY_H
#define TESTS_JAM_PTY_H

#include "cli/wend.h"

#include <termios.h>

enum {
    MAX_ROWS = 50,
    MAX_COLUMNS = 160
};

typedef struct Pty {
    int master;
    int slave;
    pid_t shell; // stands in for one: it leads the session and waits for the program
    pid_t pid;
    struct termios modes; // before the program ran
    char *output;         // all of it
    size_t length;
    size_t shown; // how much of it is on the screen
    int row;
    int column;
    char screen[MAX_ROWS][MAX_COLUMNS + 1]; // with '?' for what is not ASCII
} Pty;

// Makes a suite as cli_case() does, with the settings folder in the scratch folder as `config`.
TCase *pty_case(const char *name, Suite **suite);

// Runs wend with `arguments` on 80 columns and 24 rows. The result lasts until the test ends.
Pty *pty_start(const char *const *arguments);

void pty_type(Pty *pty, const char *keys);
void pty_resize(Pty *pty, int columns, int rows);

double pty_now(void);

// Reads output until that time.
void pty_run_until(Pty *pty, double time);

// The row that shows `text`, or -1.
int pty_find(const Pty *pty, const char *text);

// These wait for text: on the screen, `count` times in the output, or `count` times in a file.
void pty_await(Pty *pty, const char *text);
void pty_await_output(Pty *pty, const char *text, size_t count);
void pty_await_file(Pty *pty, const char *path, const char *text, size_t count);

// Waits until the terminal's modes are as they were before the program ran.
void pty_await_modes(Pty *pty);

// Waits for the end, asserts that the terminal is as it was, and returns a shell's status.
int pty_finish(Pty *pty);

#endif
