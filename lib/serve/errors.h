// Errors on their way into and out of a list of diagnostics. The list may be null.
#ifndef WEND_SERVE_ERRORS_H
#define WEND_SERVE_ERRORS_H

#include "string_builder.h"

#include <wend/diagnostics.h>

// These add an entry, and return its status.
PRINTF_LIKE(3)
WendStatus wend_error_report(WendDiagnostics *diagnostics, WendStatus status, const char *format,
                             ...);
WendStatus wend_error_report_no_memory(WendDiagnostics *diagnostics);

// The first entry that is no warning, or null.
const WendDiagnostic *wend_error_first(const WendDiagnostics *diagnostics);

// Adds that entry as FILE:LINE:COLUMN: message, or else a few words for `status`.
void wend_error_format(StringBuilder *text, WendStatus status, const WendDiagnostics *diagnostics);

#endif
