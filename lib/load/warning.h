// A warning that points into the text of a song that has loaded.
#ifndef WEND_LOAD_WARNING_H
#define WEND_LOAD_WARNING_H

#include "base/diagnostics.h"

PRINTF_LIKE(3)
static inline void wend_warn_at(WendDiagnostics *diagnostics, Location where, const char *format,
                                ...)
{
    va_list values;
    va_start(values, format);
    wend_diagnostics_add(diagnostics, WEND_OK, &where, format, values);
    va_end(values);
}

#endif
