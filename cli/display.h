// Standard output during live play. It never waits for its reader, since commands, the recording
// and signals must be served even while a pager or a frozen terminal takes nothing.
#ifndef CLI_DISPLAY_H
#define CLI_DISPLAY_H

#include "event_table.h"

typedef struct Display {
    bool json;
    bool follows_clock; // which would fill the table with `tempo` commands
    EventTable table;
    StrBuf backlog;
    uint64_t skipped; // events left out because the backlog was full
    int error;        // of the write that failed, or 0
} Display;

Display display_open(const Performance *performance);

void display_add(Display *display, const WendEvent *event);

// Writes as much as the reader takes at once. If the reader has gone, that counts as SIGPIPE.
void display_flush(Display *display);

// Writes the rest, for as long as no signal has come, and frees the display.
Exit display_close(Display *display);

#endif
