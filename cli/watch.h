// --watch, around the library's own watch.
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "performance.h"

#include <wend/watch.h>

// Refuses the flag for an INPUT that is no file.
Exit watch_check(const Arguments *arguments);

// Without the flag, `*watch` is null.
Exit watch_open(WendWatch **watch, const Performance *performance);

// Prints the result of a reload. Any thread.
void watch_report(const char *file, WendStatus status, const WendDiagnostics *diagnostics);

#endif
