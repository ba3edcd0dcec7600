#include "reloader.h"

#include "errors.h"
#include "thread.h"

#include <wend/watch.h>

#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    PAUSE_MS = 10
};

struct Reloader {
    LiveSong *live_song;
    const WendServiceOptions *options;
    WendWatch *watch;
    WendDiagnostics *diagnostics;
    pthread_t thread;
    bool started;
    atomic_bool closing;
    atomic_bool saved;
};

static void report_save(Reloader *reloader, WendStatus status)
{
    LiveSong *live_song = reloader->live_song;
    const WendDiagnostic *error = wend_error_first(reloader->diagnostics);
    pthread_mutex_lock(&live_song->lock);
    wend_string_clear(&live_song->history.watch_error);
    if (status != WEND_OK) {
        wend_string_add(&live_song->history.watch_error, "%s",
                        error ? error->text : wend_status_text(status));
    }
    pthread_mutex_unlock(&live_song->lock);
    reloader->saved = true;

    const WendServiceOptions *options = reloader->options;
    if (options->on_reload) {
        options->on_reload(options->user, wend_watch_file(reloader->watch), status,
                           reloader->diagnostics);
    }
}

static void *follow_saves(void *user)
{
    Reloader *reloader = user;
    while (!reloader->closing) {
        WendStatus status = WEND_OK;
        if (wend_watch_update(reloader->watch, &status, reloader->diagnostics)) {
            report_save(reloader, status);
            wend_diagnostics_clear(reloader->diagnostics);
        }
        poll(NULL, 0, PAUSE_MS);
    }
    return NULL;
}

Reloader *wend_reloader_new(LiveSong *live_song, const WendServiceOptions *options)
{
    Reloader *reloader = malloc(sizeof *reloader);
    if (!reloader) {
        return NULL;
    }
    *reloader = (Reloader){live_song, options, .diagnostics = wend_diagnostics_new()};
    reloader->started = reloader->diagnostics &&
                        wend_watch_new(live_song->engine, &reloader->watch, NULL) == WEND_OK &&
                        wend_service_thread_start(&reloader->thread, follow_saves, reloader);
    if (!reloader->started) {
        wend_reloader_free(reloader);
        return NULL;
    }
    return reloader;
}

bool wend_reloader_take_save(Reloader *reloader)
{
    return reloader && atomic_exchange(&reloader->saved, false);
}

void wend_reloader_free(Reloader *reloader)
{
    if (!reloader) {
        return;
    }
    reloader->closing = true;
    if (reloader->started) {
        pthread_join(reloader->thread, NULL);
    }
    wend_watch_free(reloader->watch);
    wend_diagnostics_free(reloader->diagnostics);
    free(reloader);
}
