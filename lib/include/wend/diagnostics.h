// Errors and warnings, with their place in the text that caused them.
// A list may be used by one thread at a time, which should not be an audio thread.
#ifndef WEND_DIAGNOSTICS_H
#define WEND_DIAGNOSTICS_H

#include <wend/common.h>

WEND_BEGIN_DECLS

typedef struct WendDiagnostics WendDiagnostics;

typedef struct WendDiagnostic {
    WendStatus status;   // WEND_OK for a warning
    uint32_t line;       // from 1, or 0 if it has no place in a text
    uint32_t column;     // from 1, in characters
    const char *file;    // the file or "<steps>", "<command>" and the like; "" if there is none
    const char *message; // what is wrong, and what to do
    const char *text;    // all of it for printing: FILE:LINE:COLUMN: message, the line, a caret
} WendDiagnostic;

// An empty list, or null if there is no memory. The caller frees it.
WEND_API WendDiagnostics *wend_diagnostics_new(void);

// Frees the list and its entries.
WEND_API void wend_diagnostics_free(WendDiagnostics *diagnostics);

// Empties the list. Calls add to a list and never clear it.
WEND_API void wend_diagnostics_clear(WendDiagnostics *diagnostics);

// The entry at `index`, or null past the last. It lasts until the list is cleared or freed.
WEND_API const WendDiagnostic *wend_diagnostics_get(const WendDiagnostics *diagnostics,
                                                    size_t index);

// Adds an entry with no place in a text, for a library that is built on this one, and returns
// `status`.
WEND_API WendStatus wend_diagnostics_append(WendDiagnostics *diagnostics, WendStatus status,
                                            const char *message);

// The one of `count` names that a user who typed `typed` most likely meant, for a host's own
// "did you mean" message, or null if none is near. Any thread.
WEND_API const char *wend_suggest_name(const char *typed, const char *const *names, size_t count);

WEND_END_DECLS

#endif
