// Text as man pages write it.
#ifndef CLI_MANUAL_ROFF_H
#define CLI_MANUAL_ROFF_H

#include <stddef.h>

void roff_begin(const char *name, int section, const char *summary);

// Prints `length` bytes so that they look, and can be copied, just as they are.
void roff_literal(const char *text, size_t length);

// The same, as a line of its own.
void roff_literal_line(const char *text, size_t length);

// Prints a line of prose, in which `code` and **stress** are bold and [a link](URL) is its words.
// They may run on from one line into the next.
void roff_prose(const char *text, size_t length);

#endif
