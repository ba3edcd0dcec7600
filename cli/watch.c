// Looking the name up afresh each time works for every way of saving: in place, by renaming a new
// file over the old, through a link, or on a shared folder that sends no notifications.
#include "watch.h"

#include "input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOOK_SECONDS 0.1

#ifdef __APPLE__
#define CHANGE_NANOSECONDS(file) ((file)->st_ctimensec)
#else
#define CHANGE_NANOSECONDS(file) ((file)->st_ctim.tv_nsec)
#endif

// The time of change, unlike that of modification, cannot be set back by a tool that copies it.
static bool same_version(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_ctime == b->st_ctime &&
           CHANGE_NANOSECONDS(a) == CHANGE_NANOSECONDS(b);
}

static void begin(Watch *watch, const char *path)
{
    free(watch->path);
    *watch = (Watch){.path = checked(strdup(path))};
    stat(path, &watch->loaded);
}

Exit watch_open(Watch *watch, const Performance *performance)
{
    *watch = (Watch){0};
    if (!performance->arguments->values[FLAG_WATCH]) {
        return EXIT_OK;
    }
    if (!input_is_file(performance->arguments)) {
        return fail(EXIT_USAGE, "--watch needs a song file to watch");
    }
    begin(watch, performance->info->file);
    return EXIT_OK;
}

void watch_follow(Watch *watch, const WendEvent *event)
{
    if (watch->path && event->type == WEND_EVENT_LOAD &&
        strcmp(watch->path, event->song->file) != 0) {
        begin(watch, event->song->file);
    }
}

// A file counts as saved once two looks agree. One that is missing is in the middle of a save.
static bool was_saved(Watch *watch)
{
    struct stat file;
    if (stat(watch->path, &file) != 0) {
        return false;
    }
    const bool settled = same_version(&file, &watch->seen);
    watch->seen = file;
    return settled && !same_version(&file, &watch->loaded);
}

bool watch_reload(Watch *watch, const Performance *performance, WendStatus *status)
{
    if (!watch->path || wend_now() < watch->next_look) {
        return false;
    }
    watch->next_look = wend_now() + LOOK_SECONDS;
    if (!was_saved(watch)) {
        return false;
    }
    *status = wend_engine_send(performance->engine, "reload", performance->diagnostics);
    if (*status == WEND_ERROR_FULL) {
        wend_diagnostics_clear(performance->diagnostics);
        return false; // the next look tries again
    }
    watch->loaded = watch->seen;
    return true;
}

void watch_report(const Watch *watch, const Performance *performance, WendStatus status)
{
    WendDiagnostics *diagnostics = performance->diagnostics;
    const WendDiagnostic *entry = NULL;
    for (size_t i = 0; (entry = wend_diagnostics_get(diagnostics, i)); i++) {
        // The last of several points at the `reload`, which the user never typed.
        if (i == 0 || strcmp(entry->file, "<command>") != 0) {
            fprintf(stderr, "%s\n", entry->text);
        }
    }
    wend_diagnostics_clear(diagnostics);
    say(status == WEND_OK ? "reloaded %s" : "the last version of %s that loaded plays on",
        watch->path);
}

void watch_free(Watch *watch)
{
    free(watch->path);
}
