// Opening each name afresh at each look works for every way of saving: in place, by renaming a new
// file over the old, through a link, or on a shared folder that sends no notifications.
#include <wend/watch.h>

#include "base/assets.h"
#include "base/diagnostics.h"
#include "engine/engine.h"
#include "platform/clock.h"
#include "song/song.h"

#include <stdlib.h>

#define LOOK_SECONDS 0.1

typedef struct WatchedFile {
    struct WatchedFile *next;
    FileStamp loaded; // the file as it was last sent to the engine
    FileStamp seen;   // and at the last look
    char path[];
} WatchedFile;

struct WendWatch {
    WendEngine *engine;
    int64_t deck;       // whose files are listed, or -1
    WendAssets *assets; // held
    int64_t loaded_at;  // of the song
    WatchedFile *files; // the song's own comes first
    double next_look;
};

static bool read_stamp(WendAssets *assets, const char *path, FileStamp *stamp)
{
    InputStream stream = {0};
    const bool found = wend_assets_open(assets, path, false, &stream) == 0;
    *stamp = stream.stamp;
    wend_stream_close(&stream);
    return found;
}

// A song may wait for its bar line, so a file may have been saved since it was read. That gets a
// stamp which matches none.
static FileStamp first_stamp(const WendWatch *watch, const char *path)
{
    FileStamp stamp;
    read_stamp(watch->assets, path, &stamp);
    const bool saved = !wend_assets_are_hosted(watch->assets) && stamp.changed > watch->loaded_at;
    return saved ? (FileStamp){0} : stamp;
}

// The link that leads to the file, or else the end of the list.
static WatchedFile **link_to_file(WatchedFile **link, const char *path)
{
    while (*link && strcmp((*link)->path, path) != 0) {
        link = &(*link)->next;
    }
    return link;
}

// A file that was already watched keeps its stamps, as it may have been saved since it was sent.
// False if there is no memory.
static bool add_file(WendWatch *watch, WatchedFile **old, const char *path)
{
    WatchedFile **end = path ? link_to_file(&watch->files, path) : NULL;
    if (!end || *end) {
        return true;
    }
    WatchedFile **known = link_to_file(old, path);
    if (*known) {
        *end = *known;
        *known = (*end)->next;
        (*end)->next = NULL;
    } else if ((*end = calloc(1, sizeof **end + strlen(path) + 1))) {
        memcpy((*end)->path, path, strlen(path));
        (*end)->loaded = first_stamp(watch, path);
    }
    return *end != NULL;
}

static void free_files(WatchedFile *file)
{
    for (WatchedFile *next; file; file = next) {
        next = file->next;
        free(file);
    }
}

static void list_files(void *user, const WendSongInfo *song)
{
    WendWatch *watch = user;
    WatchedFile *old = watch->files;
    watch->files = NULL;
    wend_assets_release(watch->assets);
    watch->assets = wend_assets_hold(song->assets);
    watch->loaded_at = ((const WendSong *)song)->loaded_at; // it starts with its info
    bool whole = add_file(watch, &old, song->file);
    for (const char *const *tuning = song->tunings; whole && *tuning; tuning++) {
        whole = add_file(watch, &old, *tuning);
    }
    for (uint32_t i = 0; i < song->track_count; i++) {
        for (uint32_t clip = 0; whole && clip < song->tracks[i]->clip_count; clip++) {
            whole = add_file(watch, &old, song->tracks[i]->clips[clip]->audio);
        }
    }
    free_files(old);
    watch->deck = whole ? watch->deck : -1;
}

// False if there is no memory, when the next call tries again.
static bool follow_song(WendWatch *watch)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(watch->engine, &position);
    if (watch->deck != position.deck) {
        watch->deck = position.deck;
        wend_engine_read_song(watch->engine, list_files, watch);
    }
    return watch->deck >= 0;
}

WendStatus wend_watch_new(WendEngine *engine, WendWatch **result, WendDiagnostics *diagnostics)
{
    *result = NULL;
    WendWatch *watch = malloc(sizeof *watch);
    if (!watch) {
        return wend_report_no_memory(diagnostics);
    }
    *watch = (WendWatch){.engine = engine, .deck = -1};
    if (!follow_song(watch)) {
        wend_watch_free(watch);
        return wend_report_no_memory(diagnostics);
    }
    *result = watch;
    return WEND_OK;
}

// Files count as saved once two looks agree. One that is missing is in the middle of a save, but
// only the song's own is waited for: the song may be about to stop naming any other.
static bool was_saved(WendWatch *watch)
{
    bool settled = true;
    bool changed = false;
    for (WatchedFile *file = watch->files; file; file = file->next) {
        FileStamp now;
        if (!read_stamp(watch->assets, file->path, &now)) {
            settled &= file != watch->files;
            continue;
        }
        settled &= wend_same_stamp(&now, &file->seen);
        changed |= !wend_same_stamp(&now, &file->loaded);
        file->seen = now;
    }
    return settled && changed;
}

bool wend_watch_update(WendWatch *watch, WendStatus *status, WendDiagnostics *diagnostics)
{
    if (!follow_song(watch) || wend_now() < watch->next_look) {
        return false;
    }
    watch->next_look = wend_now() + LOOK_SECONDS;
    if (!was_saved(watch)) {
        return false;
    }
    *status = wend_engine_send(watch->engine, "reload", diagnostics);
    if (*status == WEND_ERROR_FULL) {
        wend_diagnostics_clear(diagnostics);
        return false; // the next look tries again
    }
    for (WatchedFile *file = watch->files; file; file = file->next) {
        file->loaded = file->seen;
    }
    return true;
}

const char *wend_watch_file(const WendWatch *watch)
{
    return watch->files ? watch->files->path : "";
}

void wend_watch_free(WendWatch *watch)
{
    if (watch) {
        free_files(watch->files);
        wend_assets_release(watch->assets);
        free(watch);
    }
}
