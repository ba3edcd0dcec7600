// Lists of events: a table for people to read, and the choice of events for JSON.
#ifndef CLI_EVENT_TABLE_H
#define CLI_EVENT_TABLE_H

#include "performance.h"

typedef struct EventTable {
    int track_width;
    int name_width;
    bool colour;
    int contour_width;   // of the picture of the pitches that stands in for the numbers, or 0
    int64_t bar;         // its length in ticks
    int64_t meter_start; // the tick at which this meter began
    int64_t bars_before; // how many bars came before that
} EventTable;

// Starts a table for standard output, and adds its heading. On a terminal a `live` one draws the
// shape of the melody.
EventTable event_table_begin(const Performance *performance, bool live, StrBuf *text);

// Adds the event's row, if it has one.
void event_table_add(EventTable *table, const WendEvent *event, StrBuf *text);

// Whether standard output is a terminal, and its user has not refused colour.
bool wants_colour(void);

// A parameter of the terminal's "select graphic rendition".
const char *track_colour(int32_t track);

#endif
