// The song is performed twice. The first time makes nothing, so it is quick, and it shows exactly
// how long and dense the music is, whatever its script does. Only what passes is then rendered.
// One tune as MIDI is always within the limits, so it is performed only once.
#include "renderer.h"

#include "errors.h"
#include "render_request.h"
#include "service_limits.h"

#include <wend/compose.h>
#include <wend/export.h>
#include <wend/player.h>

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Of music, between looks at its length and its events.
#define STEP_SECONDS 0.1
#define MEASURING_STEP_SECONDS 1.0

enum {
    FEW_EVENTS = 64,       // for an engine whose events go to an export
    MEASURED_EVENTS = 640, // in one step; any more are only counted
};

typedef struct RenderJob {
    const RenderRequest *request;
    const atomic_bool *cancelled;
    WendDiagnostics *diagnostics;
    WendSong *song;
    double began_at;
    double processor_before;
    int allowed_seconds;
    bool out_of_time; // so whatever was made has been cut short
    uint64_t event_count;
    json_t *warnings;
} RenderJob;

// Time that a busy machine gives to others does not count against the song.
static double processor_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The wall clock is never behind the processor's, and is far quicker to read.
static bool has_time(void *user)
{
    RenderJob *job = user;
    job->out_of_time |=
        *job->cancelled || (wend_now() - job->began_at > job->allowed_seconds &&
                            processor_seconds() - job->processor_before > job->allowed_seconds);
    return !job->out_of_time;
}

static Reply refuse_for_time(const RenderJob *job)
{
    if (*job->cancelled) {
        return wend_reply_error(HTTP_BUSY, "the service is stopping");
    }
    return wend_reply_error(
        HTTP_BAD_REQUEST,
        "this takes more than the limit of %d s of work; render fewer bars, or use "
        "`wend render`",
        job->allowed_seconds);
}

// Those that do not fit are left out, since proxies refuse a long header.
static void add_warning(RenderJob *job, const char *text)
{
    json_array_append_new(job->warnings, wend_json_of_text(text));
    if (json_dumpb(job->warnings, NULL, 0, JSON_ENSURE_ASCII) > MAX_WARNING_BYTES) {
        json_array_remove(job->warnings, json_array_size(job->warnings) - 1);
    }
}

static WendStatus load(RenderJob *job)
{
    const RenderRequest *request = job->request;
    const WendSongOptions *options = &request->song_options;
    if (request->steps) {
        return wend_song_load_steps(request->steps, options, &job->song, job->diagnostics);
    }
    if (request->tune) {
        return wend_song_load_tune(request->tune, options, &job->song, job->diagnostics);
    }
    if (request->like) {
        return wend_song_load_like(request->like, options, &job->song, job->diagnostics);
    }
    if (request->choose) {
        return wend_song_load_choose(request->choose, options, &job->song, job->diagnostics);
    }
    return wend_song_load_text(request->song, strlen(request->song), NULL, options, &job->song,
                               job->diagnostics);
}

static Reply with_engine(RenderJob *job, uint32_t event_capacity, WendFont *font,
                         Reply (*use)(RenderJob *job, WendEngine *engine, WendFont *font))
{
    const char *script = job->request->script;
    WendEngineOptions options = job->request->engine_options;
    options.event_capacity = event_capacity;
    options.watchdog = has_time;
    options.user = job;
    WendEngine *engine = NULL;
    WendStatus status = wend_engine_new(job->song, &options, &engine, job->diagnostics);
    if (status == WEND_OK && script) {
        status = wend_engine_schedule(engine, script, strlen(script), NULL, job->diagnostics);
    }
    Reply reply = status ? wend_reply_refusal(status, job->diagnostics) : use(job, engine, font);
    wend_engine_free(engine);
    if (job->out_of_time) {
        wend_reply_free(&reply);
        return refuse_for_time(job);
    }
    return reply;
}

static Reply measure(RenderJob *job, WendEngine *engine, WendFont *font)
{
    (void)font;
    const int longest = job->request->format->is_audio ? MAX_AUDIO_SECONDS : MAX_MUSIC_SECONDS;
    WendPosition position = {.size = sizeof position};
    for (uint64_t polled = 0; has_time(job) && !position.finished;) {
        if (position.seconds > longest) {
            return wend_reply_error(
                HTTP_BAD_REQUEST,
                "the music is longer than the limit of %d minutes for %s; render "
                "fewer bars, or use `wend render`",
                longest / 60, job->request->format->name);
        }
        const bool near_limit = position.seconds + MEASURING_STEP_SECONDS > longest;
        wend_engine_advance(engine, near_limit ? STEP_SECONDS : MEASURING_STEP_SECONDS, 0);
        for (const WendEvent *event; (event = wend_engine_poll(engine)); polled++) {
            if (event->type == WEND_EVENT_WARNING) {
                add_warning(job, event->text);
            }
        }
        wend_engine_position(engine, &position);
        job->event_count = polled + position.dropped_events;
        if (job->event_count > MAX_RENDER_EVENTS) {
            return wend_reply_error(
                HTTP_BAD_REQUEST,
                "the music has more than the limit of %d events, two to a note; "
                "render fewer bars, or use `wend render`",
                MAX_RENDER_EVENTS);
        }
    }
    return NO_REPLY;
}

static Reply list_events(RenderJob *job, WendEngine *engine, WendFont *font)
{
    (void)font;
    StringBuilder text = {0};
    for (bool ended = false; !ended && text.length <= MAX_LIST_BYTES;) {
        wend_engine_advance(engine, STEP_SECONDS, 0);
        for (const WendEvent *event;
             text.length <= MAX_LIST_BYTES && (event = wend_engine_poll(engine));) {
            if (wend_event_is_listed(event)) {
                wend_string_add_event(&text, event, wend_event_to_json);
                wend_string_add(&text, "\n");
            }
            ended |= event->type == WEND_EVENT_END;
        }
    }
    if (text.failed) {
        wend_string_free(&text);
        return wend_reply_no_memory();
    }
    if (text.length > MAX_LIST_BYTES) {
        wend_string_free(&text);
        return wend_reply_error(HTTP_BAD_REQUEST, "the events come to more than the limit of %d MB",
                                MAX_LIST_BYTES >> 20);
    }
    return (Reply){HTTP_OK, job->request->format->type, text.bytes, text.length, .release = free};
}

static bool on_progress(void *user, double seconds, double share)
{
    (void)seconds;
    (void)share;
    return has_time(user);
}

static Reply export(RenderJob *job, WendEngine *engine, WendFont *font)
{
    const RenderFormat *format = job->request->format;
    const WendExportOptions options = {
        .size = sizeof options,
        .font = font,
        .sample_rate = job->request->sample_rate,
        .progress = on_progress,
        .user = job,
    };
    void *bytes = NULL;
    size_t length = 0;
    const WendStatus status =
        wend_export_memory(engine, format->name, &options, &bytes, &length, job->diagnostics);
    return status ? wend_reply_refusal(status, job->diagnostics)
                  : (Reply){HTTP_OK, format->type, bytes, length, .release = wend_free};
}

static bool is_one_tune_as_midi(const RenderRequest *request)
{
    return request->tune && !request->script && !request->engine_options.bars &&
           request->engine_options.repeats == 1 && strcmp(request->format->type, "audio/midi") == 0;
}

static void add_diagnostics(RenderJob *job)
{
    const WendDiagnostic *warning = NULL;
    for (size_t i = 0; (warning = wend_diagnostics_get(job->diagnostics, i)); i++) {
        add_warning(job, warning->message);
    }
}

static Reply render_song(RenderJob *job, Fonts *fonts)
{
    const WendSongInfo *info = wend_song_info(job->song);
    const RenderFormat *format = job->request->format;
    const bool measures = !is_one_tune_as_midi(job->request);
    Reply reply = NO_REPLY;
    if (measures) {
        add_diagnostics(job);
        reply = with_engine(job, MEASURED_EVENTS, NULL, measure);
    }
    if (reply.status) {
        return reply;
    }
    job->allowed_seconds = MAX_WORK_SECONDS;
    WendFont *font = NULL;
    const WendStatus status = format->is_audio
                                  ? wend_fonts_get(fonts, info->soundfont, &font, job->diagnostics)
                                  : WEND_OK;
    if (status) {
        reply = wend_reply_refusal(status, job->diagnostics);
        reply.status = reply.status == HTTP_BAD_REQUEST ? HTTP_FAILED : reply.status;
        return reply;
    }
    // A note that measure() dropped was counted without its off.
    reply = strcmp(format->name, "json") == 0
                ? with_engine(job, 2 * (uint32_t)job->event_count + FEW_EVENTS, NULL, list_events)
                : with_engine(job, FEW_EVENTS, font, export);
    if (!measures && reply.status == HTTP_OK) {
        add_diagnostics(job); // the export's come after the loader's
    }
    reply.has_seed = info->seed_was_drawn;
    reply.seed = info->seed;
    if (json_array_size(job->warnings) > 0) {
        reply.warnings = json_dumps(job->warnings, JSON_ENSURE_ASCII);
    }
    return reply;
}

static Reply render_job_run(const RenderRequest *request, Fonts *fonts,
                            const atomic_bool *cancelled)
{
    RenderJob job = {
        .request = request,
        .cancelled = cancelled,
        .diagnostics = wend_diagnostics_new(),
        .began_at = wend_now(),
        .processor_before = processor_seconds(),
        .allowed_seconds = MAX_ARRANGING_SECONDS,
        .warnings = json_array(),
    };
    const WendStatus status = job.diagnostics && job.warnings ? load(&job) : WEND_ERROR_MEMORY;
    const Reply reply =
        status ? wend_reply_refusal(status, job.diagnostics) : render_song(&job, fonts);
    json_decref(job.warnings);
    wend_song_release(job.song);
    wend_diagnostics_free(job.diagnostics);
    return reply;
}

typedef struct RenderTask {
    Renderer *renderer;
    const StringBuilder *body;
    int socket;
    bool probed; // see client_has_gone()
    atomic_bool cancelled;
    Reply reply;
} RenderTask;

void wend_renderer_init(Renderer *renderer, const WendServiceOptions *options)
{
    *renderer = (Renderer){.options = options};
    wend_fonts_init(&renderer->fonts, options->font);
}

WendStatus wend_renderer_start(Renderer *renderer, bool low_priority, WendDiagnostics *diagnostics)
{
    const uint32_t workers = renderer->options->workers;
    renderer->pool = wend_worker_pool_new(workers, low_priority);
    return renderer->pool
               ? WEND_OK
               : wend_error_report(diagnostics, WEND_ERROR_MEMORY,
                                   "cannot start %u workers; ask for fewer with `workers`",
                                   workers);
}

// A worker also parses the JSON, which limits how many parsed bodies are in memory at once.
static void run_task(void *user)
{
    RenderTask *task = user;
    Renderer *renderer = task->renderer;
    RenderRequest request;
    task->reply = wend_render_request_read(&request, task->body);
    if (!task->reply.status) {
        request.sample_rate =
            request.sample_rate ? request.sample_rate : renderer->options->sample_rate;
        task->reply = render_job_run(&request, &renderer->fonts, &task->cancelled);
    }
    wend_render_request_free(&request);
}

// A client that has only closed its sending side still wants the reply, and looks the same as one
// that has gone. One byte of urgent data tells them apart: the first client's reads skip it, and
// the second's system resets the connection.
static bool client_has_gone(RenderTask *task)
{
    struct pollfd input = {.fd = task->socket, .events = POLLIN};
    char byte = 0;
    if (poll(&input, 1, 0) > 0 && !task->probed && recv(task->socket, &byte, 1, MSG_PEEK) <= 0) {
        task->probed = true;
        send(task->socket, "", 1, MSG_OOB | MSG_NOSIGNAL);
    }
    return input.revents & (POLLERR | POLLHUP);
}

static bool is_wanted(void *user)
{
    RenderTask *task = user;
    task->cancelled = task->cancelled || task->renderer->cancelled || client_has_gone(task);
    return !task->cancelled;
}

Reply wend_renderer_answer(Renderer *renderer, const StringBuilder *body, int socket)
{
    RenderTask task = {.renderer = renderer, .body = body, .socket = socket};
    if (!wend_worker_pool_run(renderer->pool, run_task, is_wanted, &task)) {
        return wend_reply_error(HTTP_BUSY, task.cancelled
                                               ? "the service is stopping"
                                               : "every worker is busy; try again shortly");
    }
    return task.reply;
}

void wend_renderer_free(Renderer *renderer)
{
    if (renderer->pool) {
        wend_worker_pool_free(renderer->pool);
    }
    wend_fonts_free(&renderer->fonts);
}
