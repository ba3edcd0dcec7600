// A performance as a piano roll in SVG.
#ifndef WEND_EXPORT_PIANO_ROLL_PIANO_ROLL_H
#define WEND_EXPORT_PIANO_ROLL_PIANO_ROLL_H

#include "base/event_writer.h"

#include <wend/song.h>

#include <stdio.h>

// A picture past these is of no use to a reader, and too much for a browser.
#define ROLL_MAX_BARS 1000
#define ROLL_MAX_NOTES 100000
#define ROLL_MAX_MARKS 100000 // places, taps, and changes of scale or tempo

// Draws the tracks named `only_track`, or with null all, to `out` when it finishes. The name must
// outlive the writer. Null if there is no memory.
EventWriter *wend_roll_writer_new(const WendSongInfo *song, const char *only_track, FILE *out);

#endif
