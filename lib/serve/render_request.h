// The body of POST /render, read and checked.
#ifndef WEND_SERVE_RENDER_REQUEST_H
#define WEND_SERVE_RENDER_REQUEST_H

#include "reply.h"

#include <wend/engine.h>

typedef struct RenderFormat {
    const char *name;
    const char *type;
    bool is_audio;
} RenderFormat;

// Its strings belong to `json`. Those that were not given are null.
typedef struct RenderRequest {
    json_t *json;
    const char *song;
    const char *steps;
    const char *choose;
    const char *like;
    const char *tune;
    const char *script;
    const RenderFormat *format;
    WendSongOptions song_options;
    WendEngineOptions engine_options;
    uint32_t sample_rate; // or 0
} RenderRequest;

// Gives NO_REPLY, or the refusal. Free the request either way.
Reply wend_render_request_read(RenderRequest *request, const StringBuilder *body);

void wend_render_request_free(RenderRequest *request);

#endif
