// What is known only from past events, kept for clients that connect later.
#ifndef WEND_SERVE_HISTORY_H
#define WEND_SERVE_HISTORY_H

#include "string_builder.h"

// All zeros is empty.
typedef struct EventHistory {
    uint32_t deck;
    StringBuilder why[WEND_MAX_TRACKS]; // the reason for each track's present clip
    StringBuilder watch_error;          // why the last save did not load, or empty
} EventHistory;

// Takes each of the engine's events.
void wend_history_add(EventHistory *history, const WendEvent *event);

void wend_history_free(EventHistory *history);

#endif
