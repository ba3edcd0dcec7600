// Messages on standard error, and the exit statuses that go with them.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "strbuf.h"

#include <wend/diagnostics.h>

typedef enum Exit {
    EXIT_OK = 0,
    EXIT_FAILED = 1, // bad input, or a failure
    EXIT_USAGE = 2,
} Exit;

// Has a function called before each message, to clear the way on a terminal; or with null, none.
void report_call_first(void (*clear)(void *user), void *user);

// Prints "wend: " and the message, as one line.
PRINTF_LIKE(1) void say(const char *format, ...);

// The same, returning `status`.
PRINTF_LIKE(2) Exit fail(Exit status, const char *format, ...);

// Prints and clears what a call of the library added to `diagnostics`, and converts `status` to an
// Exit.
Exit report(WendStatus status, WendDiagnostics *diagnostics);

// Prints a WEND_EVENT_WARNING, and ignores other events.
void report_warning(const WendEvent *event);

// "s" unless the count is 1.
const char *plural(uint64_t count);

#endif
