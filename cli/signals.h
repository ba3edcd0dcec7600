// A clean exit on a signal: it is noted, and raised again after everything has been closed.
#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

// From now on SIGINT, SIGTERM and SIGHUP are only noted, and interrupt a call that waits.
// A write to a closed pipe fails with EPIPE.
void signals_defer(void);

// Acts as if the signal had come.
void signal_note(int number);

// Acts as if it had not, so that the program ends with a status of its own.
void signal_forget(int number);

// The first that came, or 0.
int signal_caught(void);

// Raises that signal, if there was one, so that the shell sees the usual status.
void signals_deliver(void);

#endif
