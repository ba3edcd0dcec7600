// One render, on a worker's thread.
#ifndef CLI_SERVE_RENDER_JOB_H
#define CLI_SERVE_RENDER_JOB_H

#include "fonts.h"
#include "render_request.h"

#include <stdatomic.h>

// It gives up soon after `*cancelled` turns true.
Reply render_job_run(const RenderRequest *request, Fonts *fonts, const atomic_bool *cancelled);

#endif
