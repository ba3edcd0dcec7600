// POST /render: takes requests from any thread, and has the workers render them.
#ifndef WEND_SERVE_RENDERER_H
#define WEND_SERVE_RENDERER_H

#include "fonts.h"
#include "reply.h"
#include "settings.h"
#include "worker_pool.h"

#include <stdatomic.h>

typedef struct Renderer {
    const WendServiceOptions *options;
    WorkerPool *pool;
    Fonts fonts;
    atomic_bool cancelled; // set it to make every render give up
} Renderer;

void wend_renderer_init(Renderer *renderer, const WendServiceOptions *options);

// Starts the workers. Errors: MEMORY.
WendStatus wend_renderer_start(Renderer *renderer, bool low_priority, WendDiagnostics *diagnostics);

// Waits for the result. The render is given up if the client closes `socket`.
Reply wend_renderer_answer(Renderer *renderer, const StringBuilder *body, int socket);

void wend_renderer_free(Renderer *renderer);

#endif
