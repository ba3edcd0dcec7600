#include "live_song.h"

#include <wend/player.h>

#include <ctype.h>
#include <poll.h>
#include <string.h>

#define RECENT_SECONDS 0.5 // commands older than this have been applied
#define STALL_SECONDS 2.0  // with a clock that has stalled

void live_song_init(LiveSong *live_song, WendEngine *engine)
{
    *live_song = (LiveSong){.engine = engine, .sent_at = -RECENT_SECONDS};
    pthread_mutex_init(&live_song->lock, NULL);
}

double live_song_seconds(const LiveSong *live_song)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);
    return position.seconds;
}

static bool is_script(const char *text)
{
    for (text += strspn(text, " \t\r\n"); *text == '#'; text += strspn(text, " \t\r\n")) {
        text += strcspn(text, "\r\n");
    }
    return isdigit((unsigned char)*text) || *text == '.';
}

WendStatus live_song_send(LiveSong *live_song, const char *commands, double came_at,
                          WendDiagnostics *diagnostics)
{
    WendEngine *engine = live_song->engine;
    const WendStatus status =
        is_script(commands)
            ? wend_engine_schedule(engine, commands, strlen(commands), "<command>", diagnostics)
            : wend_engine_send_stamped(engine, commands, came_at, diagnostics);
    if (status == WEND_OK) {
        live_song->sent_at = live_song_seconds(live_song);
    }
    return status;
}

// The present block may have begun before the commands came, so this waits for the next one.
void live_song_settle(LiveSong *live_song)
{
    if (live_song->history_until >= live_song->sent_at + RECENT_SECONDS) {
        return;
    }
    const double deadline = wend_now() + STALL_SECONDS;
    double seconds = live_song_seconds(live_song);
    for (int blocks = 0; blocks < 2 && wend_now() < deadline;) {
        const double before = seconds;
        poll(NULL, 0, 1);
        seconds = live_song_seconds(live_song);
        blocks += seconds != before;
    }
    while (live_song->history_until < seconds && wend_now() < deadline) {
        poll(NULL, 0, 1);
    }
}

static void forget_reasons(EventHistory *history)
{
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        strbuf_free(&history->why[track]);
    }
}

static void keep_reason(StrBuf *why, const WendEvent *event)
{
    why->length = 0;
    strbuf_add_event(why, event, wend_event_explain);
    if (why->length > 0) {
        why->bytes[--why->length] = '\0'; // its newline
    }
}

void live_song_add_event(LiveSong *live_song, const WendEvent *event)
{
    EventHistory *history = &live_song->history;
    if (event->type != WEND_EVENT_CLIP && event->type != WEND_EVENT_LOAD) {
        return;
    }
    pthread_mutex_lock(&live_song->lock);
    if (event->deck > history->deck) {
        history->deck = event->deck;
        forget_reasons(history);
    }
    if (event->type == WEND_EVENT_CLIP && event->deck == history->deck) { // not one fading out
        keep_reason(&history->why[event->track], event);
    }
    pthread_mutex_unlock(&live_song->lock);
}

void live_song_set_watch_error(LiveSong *live_song, const char *error)
{
    pthread_mutex_lock(&live_song->lock);
    live_song->history.watch_error.length = 0;
    strbuf_add(&live_song->history.watch_error, "%s", error ? error : "");
    pthread_mutex_unlock(&live_song->lock);
}

void live_song_free(LiveSong *live_song)
{
    EventHistory *history = &live_song->history;
    forget_reasons(history);
    strbuf_free(&history->watch_error);
    pthread_mutex_destroy(&live_song->lock);
}
