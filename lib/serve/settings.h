// The flags of the service, read and checked.
#ifndef WEND_SERVE_SETTINGS_H
#define WEND_SERVE_SETTINGS_H

#include "address.h"
#include "arguments.h"

typedef struct Settings {
    const Arguments *arguments;
    bool has_song;
    Address http;
    Address osc;
    const char *token; // or null
    uint32_t workers;
    uint32_t sample_rate; // or 0
} Settings;

Exit settings_read(Settings *settings, const Arguments *arguments);

#endif
