// --watch: reloads the song when its file is saved.
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "performance.h"

#include <sys/stat.h>

// Without --watch there is no `path`, and these do nothing.
typedef struct Watch {
    char *path;
    struct stat loaded; // the file as it was last sent to the engine
    struct stat seen;   // and at the last look
    double next_look;
} Watch;

// Refuses an INPUT that is no file. Free the watch even if this fails.
Exit watch_open(Watch *watch, const Performance *performance);

// Takes each event, so that the watch moves to the song that `load` brings.
void watch_follow(Watch *watch, const WendEvent *event);

// Call this often: it looks at the file ten times a second. After a save it sends `reload` and
// returns true, with the result in `*status` and the performance's diagnostics. A song that fails
// to load leaves the old one playing.
bool watch_reload(Watch *watch, const Performance *performance, WendStatus *status);

// Prints and clears that result.
void watch_report(const Watch *watch, const Performance *performance, WendStatus status);

void watch_free(Watch *watch);

#endif
