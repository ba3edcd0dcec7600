#include "history.h"

static void forget_reasons(EventHistory *history)
{
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        wend_string_free(&history->why[track]);
    }
}

void wend_history_add(EventHistory *history, const WendEvent *event)
{
    if (event->deck > history->deck) {
        history->deck = event->deck;
        forget_reasons(history);
    }
    if (event->type == WEND_EVENT_CLIP && event->deck == history->deck) { // not one fading out
        wend_string_clear(&history->why[event->track]);
        wend_string_add_event(&history->why[event->track], event, wend_event_explain);
    }
}

void wend_history_free(EventHistory *history)
{
    forget_reasons(history);
    wend_string_free(&history->watch_error);
}
