// Looking the name up afresh each time works for every way of saving: in place, by renaming a new
// file over the old, through a link, or on a shared folder that sends no notifications.
#include "watch.h"

#include "input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOOK_SECONDS 0.1

static bool same_version(const FileVersion *a, const FileVersion *b)
{
    return a->inode == b->inode && a->size == b->size && a->changed == b->changed;
}

static const WatchedFile *find_file(const Watch *watch, const char *path)
{
    for (size_t i = 0; i < watch->count; i++) {
        if (strcmp(watch->files[i].path, path) == 0) {
            return &watch->files[i];
        }
    }
    return NULL;
}

// A file that was already watched may have been saved again since it was sent.
static void add_file(Watch *watch, const Watch *old, const char *path)
{
    if (!path || find_file(watch, path)) {
        return;
    }
    watch->files = checked(realloc(watch->files, (watch->count + 1) * sizeof *watch->files));
    WatchedFile *file = &watch->files[watch->count++];
    const WatchedFile *known = find_file(old, path);
    *file = known ? *known : (WatchedFile){0};
    file->path = checked(strdup(path));
    if (!known) {
        system_file_version(path, &file->loaded);
    }
}

static void begin(Watch *watch, const WendSongInfo *song)
{
    Watch old = *watch;
    *watch = (Watch){0};
    add_file(watch, &old, song->file);
    for (const char *const *tuning = song->tunings; *tuning; tuning++) {
        add_file(watch, &old, *tuning);
    }
    for (uint32_t i = 0; i < song->track_count; i++) {
        for (uint32_t clip = 0; clip < song->tracks[i]->clip_count; clip++) {
            add_file(watch, &old, song->tracks[i]->clips[clip]->audio);
        }
    }
    watch->path = watch->count > 0 ? watch->files[0].path : NULL;
    watch_free(&old);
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
    begin(watch, performance->info);
    return EXIT_OK;
}

void watch_follow(Watch *watch, const WendEvent *event)
{
    if (watch->path && event->type == WEND_EVENT_LOAD) {
        begin(watch, event->song);
    }
}

// Files count as saved once two looks agree. One that is missing is in the middle of a save, but
// only the song's own is waited for: the song may be about to stop naming any other.
static bool was_saved(Watch *watch)
{
    bool settled = true;
    bool changed = false;
    for (WatchedFile *file = watch->files; file < watch->files + watch->count; file++) {
        FileVersion now;
        if (!system_file_version(file->path, &now)) {
            settled &= file != watch->files;
            continue;
        }
        settled &= same_version(&now, &file->seen);
        changed |= !same_version(&now, &file->loaded);
        file->seen = now;
    }
    return settled && changed;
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
    for (size_t i = 0; i < watch->count; i++) {
        watch->files[i].loaded = watch->files[i].seen;
    }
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
    for (size_t i = 0; i < watch->count; i++) {
        free(watch->files[i].path);
    }
    free(watch->files);
}
