// The terminal while a game has it: the whole screen, and keys with the times that they came.
// However the program ends or stops, short of SIGKILL and SIGSTOP, it is left as it was found.
#ifndef CLI_JAM_TERMINAL_H
#define CLI_JAM_TERMINAL_H

#include "../report.h"
#include "keys.h"
#include "paint.h"

typedef struct Terminal {
    struct screen *screen;
    KeyDecoder decoder;
    unsigned char input[256];
    size_t input_length;
    size_t input_used;
    double read_at;
    double next_frame;
    bool gone; // it has hung up
} Terminal;

// Refuses to go on without a terminal that can show a game. `advice` says what to do instead.
Exit terminal_check(const char *command, const char *advice);

// Call signals_defer() first, or ncurses takes those signals for itself.
Exit terminal_open(Terminal *terminal);
void terminal_close(Terminal *terminal);

// Waits a few milliseconds for keys.
void terminal_wait(Terminal *terminal);

// The next of those keys. Ctrl-C, Ctrl-Z and Ctrl-\ become their signals in either protocol.
bool terminal_next_key(Terminal *terminal, KeyEvent *key);

// Whether SIGTSTP has come. Silence the music, and then call terminal_suspend().
bool terminal_must_suspend(void);

// Gives the terminal back and stops the program. Returns once it is continued.
void terminal_suspend(Terminal *terminal);

// If a frame is due, blanks the screen, sets `*whole` to all of it and returns true.
bool terminal_begin_frame(Terminal *terminal, Pane *whole);
void terminal_end_frame(void);

#endif
