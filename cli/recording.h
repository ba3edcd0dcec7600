// --record: a live run, written as it happens as a script that replays it.
#ifndef CLI_RECORDING_H
#define CLI_RECORDING_H

#include "performance.h"

#include <stdio.h>

// Without --record there is no `file`, and these do nothing.
typedef struct Recording {
    const char *path;
    FILE *file;
    bool is_new;              // there was no such file
    const WendEngine *engine; // once it has begun
    const WendSong *opening;  // until its text has been written
    bool ended;
    bool failed;
    size_t length; // of its whole lines
    StrBuf line;
} Recording;

// Makes sure that the file can be written, and leaves what it holds alone.
Exit recording_open(Recording *recording, const Arguments *arguments);

// Adds the command line that replays it.
void recording_format_replay(const Recording *recording, const Performance *performance,
                             StrBuf *text);

// Replaces what the file held, now that the music has started.
void recording_begin(Recording *recording, const Performance *performance);

// A failure to write is reported at once, and the music goes on.
void recording_add(Recording *recording, const WendEvent *event);

// If the music was cut off with no `stop`, as when its device was lost, this writes one.
Exit recording_close(Recording *recording);

#endif
