// The signals that a program must act on once it has changed the terminal's modes. POSIX alone.
#ifndef CLI_TERMINAL_SIGNALS_H
#define CLI_TERMINAL_SIGNALS_H

// Sets a handler for SIGTSTP, SIGCONT and the signals that would end the program at once. One that
// is ignored, or that has a handler already, is left alone.
void terminal_signals_catch(void (*handler)(int number));

#endif
