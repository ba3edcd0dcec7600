#include "errors.h"

WendStatus wend_error_report(WendDiagnostics *diagnostics, WendStatus status, const char *format,
                             ...)
{
    StringBuilder message = {0};
    va_list arguments;
    va_start(arguments, format);
    wend_string_add_list(&message, format, arguments);
    va_end(arguments);
    wend_diagnostics_append(diagnostics, status,
                            message.failed ? wend_status_text(status) : message.bytes);
    wend_string_free(&message);
    return status;
}

WendStatus wend_error_report_no_memory(WendDiagnostics *diagnostics)
{
    wend_diagnostics_append(diagnostics, WEND_ERROR_MEMORY, wend_status_text(WEND_ERROR_MEMORY));
    return WEND_ERROR_MEMORY;
}

const WendDiagnostic *wend_error_first(const WendDiagnostics *diagnostics)
{
    const WendDiagnostic *error = wend_diagnostics_get(diagnostics, 0);
    for (size_t i = 1; error && error->status == WEND_OK; i++) {
        error = wend_diagnostics_get(diagnostics, i);
    }
    return error;
}

void wend_error_format(StringBuilder *text, WendStatus status, const WendDiagnostics *diagnostics)
{
    const WendDiagnostic *error = wend_error_first(diagnostics);
    if (error && error->line) {
        wend_string_add(text, "%s:%u:%u: ", error->file, error->line, error->column);
    } else if (error && *error->file) {
        wend_string_add(text, "%s: ", error->file);
    }
    wend_string_add(text, "%s", error ? error->message : wend_status_text(status));
}
