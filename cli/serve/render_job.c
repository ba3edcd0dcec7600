// The song is performed twice. The first time makes nothing, so it is quick, and it shows exactly
// how long and dense the music is, whatever its script does. Only what passes is then rendered.
#include "render_job.h"

#include "commands/notes.h"
#include "service_limits.h"

#include <wend/export.h>
#include <wend/player.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Of music, between looks at its length and its events.
#define STEP_SECONDS 0.1

enum {
    FEW_EVENTS = 64, // for an engine whose events are only counted, or go to an export
};

typedef struct Work {
    const RenderRequest *order;
    const atomic_bool *cancelled;
    WendDiagnostics *diagnostics;
    WendSong *song;
    double began_at;
    double processor_before;
    int allowed_seconds;
    bool out_of_time; // so whatever was made has been cut short
    uint64_t event_count;
} Work;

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
    Work *work = user;
    work->out_of_time |=
        *work->cancelled || (wend_now() - work->began_at > work->allowed_seconds &&
                             processor_seconds() - work->processor_before > work->allowed_seconds);
    return !work->out_of_time;
}

static Reply refuse_for_time(const Work *work)
{
    if (*work->cancelled) {
        return reply_error(HTTP_BUSY, "the service is stopping");
    }
    return reply_error(HTTP_BAD_REQUEST,
                       "this takes more than the limit of %d s of work; render fewer bars, or use "
                       "`wend render`",
                       work->allowed_seconds);
}

static WendStatus load(Work *work)
{
    const RenderRequest *order = work->order;
    const WendSongOptions *options = &order->song_options;
    if (order->steps) {
        return wend_song_load_steps(order->steps, options, &work->song, work->diagnostics);
    }
    if (order->choose) {
        return wend_song_load_choose(order->choose, options, &work->song, work->diagnostics);
    }
    return wend_song_load_text(order->song, strlen(order->song), NULL, options, &work->song,
                               work->diagnostics);
}

static Reply with_engine(Work *work, uint32_t event_capacity, WendFont *font,
                         Reply (*use)(Work *work, WendEngine *engine, WendFont *font))
{
    const char *script = work->order->script;
    WendEngineOptions options = work->order->engine_options;
    options.event_capacity = event_capacity;
    options.watchdog = has_time;
    options.user = work;
    WendEngine *engine = NULL;
    WendStatus status = wend_engine_new(work->song, &options, &engine, work->diagnostics);
    if (status == WEND_OK && script) {
        status = wend_engine_schedule(engine, script, strlen(script), NULL, work->diagnostics);
    }
    Reply reply = status ? reply_refusal(status, work->diagnostics) : use(work, engine, font);
    wend_engine_free(engine);
    if (work->out_of_time) {
        reply_free(&reply);
        return refuse_for_time(work);
    }
    return reply;
}

static Reply rehearse(Work *work, WendEngine *engine, WendFont *font)
{
    (void)font;
    const int longest = work->order->format->is_audio ? MAX_AUDIO_SECONDS : MAX_MUSIC_SECONDS;
    WendPosition position = {.size = sizeof position};
    for (uint64_t polled = 0; has_time(work) && !position.finished;) {
        if (position.seconds > longest) {
            return reply_error(HTTP_BAD_REQUEST,
                               "the music is longer than the limit of %d minutes for %s; render "
                               "fewer bars, or use `wend render`",
                               longest / 60, work->order->format->name);
        }
        wend_engine_advance(engine, STEP_SECONDS, 0);
        while (wend_engine_poll(engine)) {
            polled++;
        }
        wend_engine_position(engine, &position);
        work->event_count = polled + position.dropped_events;
        if (work->event_count > MAX_RENDER_EVENTS) {
            return reply_error(HTTP_BAD_REQUEST,
                               "the music has more than the limit of %d events, two to a note; "
                               "render fewer bars, or use `wend render`",
                               MAX_RENDER_EVENTS);
        }
    }
    return NO_REPLY;
}

static Reply list_events(Work *work, WendEngine *engine, WendFont *font)
{
    (void)font;
    StrBuf text = {0};
    for (bool ended = false; !ended && text.length <= MAX_LIST_BYTES;) {
        wend_engine_advance(engine, STEP_SECONDS, 0);
        for (const WendEvent *event;
             text.length <= MAX_LIST_BYTES && (event = wend_engine_poll(engine));) {
            if (belongs_in_json(event)) {
                strbuf_add_event(&text, event, wend_event_to_json);
            }
            ended |= event->type == WEND_EVENT_END;
        }
    }
    if (text.length > MAX_LIST_BYTES) {
        strbuf_free(&text);
        return reply_error(HTTP_BAD_REQUEST, "the events come to more than the limit of %d MB",
                           MAX_LIST_BYTES >> 20);
    }
    return (Reply){HTTP_OK, work->order->format->type, text.bytes, text.length, .release = free};
}

static bool on_progress(void *user, double seconds, double share)
{
    (void)seconds;
    (void)share;
    return has_time(user);
}

static Reply export(Work *work, WendEngine *engine, WendFont *font)
{
    const RenderFormat *format = work->order->format;
    const WendExportOptions options = {
        .size = sizeof options,
        .font = font,
        .sample_rate = work->order->sample_rate,
        .progress = on_progress,
        .user = work,
    };
    void *bytes = NULL;
    size_t length = 0;
    const WendStatus status =
        wend_export_memory(engine, format->name, &options, &bytes, &length, work->diagnostics);
    return status ? reply_refusal(status, work->diagnostics)
                  : (Reply){HTTP_OK, format->type, bytes, length, .release = wend_free};
}

static Reply perform_order(Work *work, Fonts *fonts)
{
    const WendSongInfo *info = wend_song_info(work->song);
    const RenderFormat *format = work->order->format;
    Reply reply = with_engine(work, FEW_EVENTS, NULL, rehearse);
    if (reply.status) {
        return reply;
    }
    work->allowed_seconds = MAX_WORK_SECONDS;
    WendFont *font = NULL;
    const WendStatus status =
        format->is_audio ? fonts_get(fonts, info->soundfont, &font, work->diagnostics) : WEND_OK;
    if (status) {
        reply = reply_refusal(status, work->diagnostics);
        reply.status = reply.status == HTTP_BAD_REQUEST ? HTTP_FAILED : reply.status;
        return reply;
    }
    // A note that the rehearsal dropped was counted without its off.
    reply = strcmp(format->name, "json") == 0
                ? with_engine(work, 2 * (uint32_t)work->event_count + FEW_EVENTS, NULL, list_events)
                : with_engine(work, FEW_EVENTS, font, export);
    reply.has_seed = info->seed_was_drawn;
    reply.seed = info->seed;
    return reply;
}

Reply render_job_run(const RenderRequest *order, Fonts *fonts, const atomic_bool *cancelled)
{
    Work work = {
        .order = order,
        .cancelled = cancelled,
        .diagnostics = checked(wend_diagnostics_new()),
        .began_at = wend_now(),
        .processor_before = processor_seconds(),
        .allowed_seconds = MAX_ARRANGING_SECONDS,
    };
    const WendStatus status = load(&work);
    const Reply reply =
        status ? reply_refusal(status, work.diagnostics) : perform_order(&work, fonts);
    wend_song_release(work.song);
    wend_diagnostics_free(work.diagnostics);
    return reply;
}
