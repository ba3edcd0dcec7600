// Adding to a list of diagnostics. The list may be null.
#ifndef WEND_BASE_DIAGNOSTICS_H
#define WEND_BASE_DIAGNOSTICS_H

#include "base/macros.h"

#include <wend/diagnostics.h>

#include <stdarg.h>

// A named text, and the place in it that a diagnostic points to.
typedef struct Location {
    const char *file; // or null
    const char *text; // all of it, or null
    size_t length;
    size_t offset;
} Location;

// Adds an entry, a warning if `status` is WEND_OK.
void wend_diagnostics_add(WendDiagnostics *diagnostics, WendStatus status, const Location *location,
                          const char *format, va_list arguments);

// Adds an entry that has no place in a text, and returns `status`. `file` may be null.
PRINTF_LIKE(4)
WendStatus wend_report(WendDiagnostics *diagnostics, WendStatus status, const char *file,
                       const char *format, ...);

// Reports that `path` cannot be written, unless `error`, an errno, is 0. Returns the status.
WendStatus wend_report_write_error(WendDiagnostics *diagnostics, const char *path, int error);

static inline WendStatus wend_report_no_memory(WendDiagnostics *diagnostics)
{
    wend_report(diagnostics, WEND_ERROR_MEMORY, NULL, "out of memory");
    return WEND_ERROR_MEMORY;
}

#endif
