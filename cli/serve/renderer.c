#include "renderer.h"

#include "render_job.h"

typedef struct RenderTask {
    Renderer *renderer;
    const StrBuf *body;
    Reply reply;
} RenderTask;

Exit renderer_open(Renderer *renderer, const Settings *settings, WendDiagnostics *diagnostics)
{
    const char *font_flag = settings->arguments->values[FLAG_SOUNDFONT];
    renderer->sample_rate = settings->sample_rate;
    renderer->pool = worker_pool_new(settings->workers, settings->has_song);
    atomic_init(&renderer->cancelled, false);
    fonts_init(&renderer->fonts, font_flag);
    if (!renderer->pool) {
        return fail(EXIT_FAILED, "cannot start %u workers; ask for fewer with --workers",
                    settings->workers);
    }
    // A mistyped flag should stop the start, not fail the first render that has sound.
    WendFont *font = NULL;
    return font_flag ? report(fonts_get(&renderer->fonts, NULL, &font, diagnostics), diagnostics)
                     : EXIT_OK;
}

// Even reading the JSON is a worker's job, which bounds the memory that it may take.
static void run_task(void *user)
{
    RenderTask *task = user;
    Renderer *renderer = task->renderer;
    RenderRequest request;
    task->reply = render_request_read(&request, task->body);
    if (!task->reply.status) {
        request.sample_rate = request.sample_rate ? request.sample_rate : renderer->sample_rate;
        task->reply = render_job_run(&request, &renderer->fonts, &renderer->cancelled);
    }
    render_request_free(&request);
}

Reply renderer_answer(Renderer *renderer, const StrBuf *body)
{
    RenderTask task = {.renderer = renderer, .body = body};
    if (!worker_pool_run(renderer->pool, run_task, &task)) {
        return reply_error(HTTP_BUSY, "every worker is busy; try again shortly");
    }
    return task.reply;
}

void renderer_free(Renderer *renderer)
{
    if (renderer->pool) {
        worker_pool_free(renderer->pool);
    }
    fonts_free(&renderer->fonts);
}
