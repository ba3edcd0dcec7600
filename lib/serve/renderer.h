// POST /render: takes requests from any thread, and has the workers render them.
#ifndef WEND_SERVE_RENDERER_H
#define WEND_SERVE_RENDERER_H

#include "fonts.h"
#include "reply.h"
#include "settings.h"
#include "worker_pool.h"

#include <stdatomic.h>

typedef struct Renderer {
    WorkerPool *pool;
    Fonts fonts;
    uint32_t sample_rate;
    atomic_bool cancelled; // set it to make every render give up
} Renderer;

// Free it even if this fails.
Exit renderer_open(Renderer *renderer, const Settings *settings, WendDiagnostics *diagnostics);

// Waits for the result. The render is given up if the client closes `socket`.
Reply renderer_answer(Renderer *renderer, const StrBuf *body, int socket);

void renderer_free(Renderer *renderer);

#endif
