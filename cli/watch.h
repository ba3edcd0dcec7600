// --watch: reloads the song when its file, or a recording or tuning that it names, is saved.
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "performance.h"
#include "platform/system.h"

typedef struct WatchedFile {
    char *path;
    FileVersion loaded; // the file as it was last sent to the engine
    FileVersion seen;   // and at the last look
} WatchedFile;

// Without --watch there is no `path`, and these do nothing.
typedef struct Watch {
    const char *path; // the song's, which is the first of the files
    WatchedFile *files;
    size_t count;
    double next_look;
} Watch;

// Refuses an INPUT that is no file. Free the watch even if this fails.
Exit watch_open(Watch *watch, const Performance *performance);

// Takes each event, so that the watch moves to the files of each song that is loaded.
void watch_follow(Watch *watch, const WendEvent *event);

// Call this often: it looks at the files ten times a second. After a save it sends `reload` and
// returns true, with the result in `*status` and the performance's diagnostics. A song that fails
// to load leaves the old one playing.
bool watch_reload(Watch *watch, const Performance *performance, WendStatus *status);

// Prints and clears that result.
void watch_report(const Watch *watch, const Performance *performance, WendStatus status);

void watch_free(Watch *watch);

#endif
