// Commands from standard input, read without ever waiting.
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "performance.h"

// All zeros is a new one.
typedef struct Console {
    StrBuf unsent;
    StrBuf timed;   // whole lines with a time, which wait for room in the engine
    double read_at; // when input last came
    bool ended;     // standard input has, or the prompt reads it
    bool skipping;  // the rest of a line that was too long
} Console;

// Sleeps for that long, or until there is input to serve.
void console_wait(const Console *console, int milliseconds);

// Reads what has come and sends each whole line. A refused one is reported, and changes nothing.
void console_serve(Console *console, const Performance *performance);

// Adds a line, with its newline, that was read elsewhere.
void console_add(Console *console, const char *line);

void console_free(Console *console);

#endif
