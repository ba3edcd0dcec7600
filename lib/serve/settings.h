// The host's options, checked and copied.
#ifndef WEND_SERVE_SETTINGS_H
#define WEND_SERVE_SETTINGS_H

#include "address.h"

#include <wend/serve.h>

typedef struct Settings {
    WendServiceOptions options; // with its defaults filled in; its strings are not to be read
    Address http;
    Address osc;
    StringBuilder token;   // or empty
    StringBuilder origins; // that are allowed, each with its terminator
} Settings;

// Free them even if this fails. Errors: ARGUMENT, MEMORY.
WendStatus wend_settings_read(Settings *settings, const WendServiceOptions *given,
                              WendDiagnostics *diagnostics);

void wend_settings_free(Settings *settings);

#endif
