#include "live_song.h"

#include <wend/player.h>

#include <ctype.h>
#include <poll.h>
#include <string.h>

#define RECENT_SECONDS 0.5   // commands older than this have been applied
#define PATIENCE_SECONDS 2.0 // with a clock that has stalled

void live_song_init(LiveSong *stage, WendEngine *engine)
{
    *stage = (LiveSong){.engine = engine, .sent_at = -RECENT_SECONDS};
    pthread_mutex_init(&stage->lock, NULL);
}

double live_song_seconds(const LiveSong *stage)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(stage->engine, &position);
    return position.seconds;
}

static bool is_script(const char *text)
{
    for (text += strspn(text, " \t\r\n"); *text == '#'; text += strspn(text, " \t\r\n")) {
        text += strcspn(text, "\r\n");
    }
    return isdigit((unsigned char)*text) || *text == '.';
}

WendStatus live_song_send(LiveSong *stage, const char *commands, double came_at,
                          WendDiagnostics *diagnostics)
{
    WendEngine *engine = stage->engine;
    const WendStatus status =
        is_script(commands)
            ? wend_engine_schedule(engine, commands, strlen(commands), "<command>", diagnostics)
            : wend_engine_send_stamped(engine, commands, came_at, diagnostics);
    if (status == WEND_OK) {
        stage->sent_at = live_song_seconds(stage);
    }
    return status;
}

// The block under way may have begun too soon to take them, so it is the next that counts.
void live_song_settle(LiveSong *stage)
{
    if (stage->noted_until >= stage->sent_at + RECENT_SECONDS) {
        return;
    }
    const double deadline = wend_now() + PATIENCE_SECONDS;
    double seconds = live_song_seconds(stage);
    for (int blocks = 0; blocks < 2 && wend_now() < deadline;) {
        const double before = seconds;
        poll(NULL, 0, 1);
        seconds = live_song_seconds(stage);
        blocks += seconds != before;
    }
    while (stage->noted_until < seconds && wend_now() < deadline) {
        poll(NULL, 0, 1);
    }
}

static void keep(StrBuf *text, const char *string)
{
    text->length = 0;
    strbuf_add(text, "%s", string ? string : "");
}

static void forget_reasons(Memo *memo)
{
    for (int track = 0; track < WEND_MAX_TRACKS; track++) {
        strbuf_free(&memo->why[track]);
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

void live_song_note(LiveSong *stage, const WendEvent *event)
{
    Memo *memo = &stage->memo;
    const WendEventType type = event->type;
    if (type != WEND_EVENT_SCALE && type != WEND_EVENT_METER && type != WEND_EVENT_CLIP &&
        type != WEND_EVENT_LOAD) {
        return;
    }
    pthread_mutex_lock(&stage->lock);
    if (event->deck > memo->deck) {
        memo->deck = event->deck;
        forget_reasons(memo);
    }
    const bool current = event->deck == memo->deck; // not of a song that is fading out
    if (current && type == WEND_EVENT_SCALE) {
        keep(&memo->scale, event->text);
    } else if (current && type == WEND_EVENT_METER) {
        memo->meter = event->meter;
    } else if (current && type == WEND_EVENT_CLIP) {
        keep_reason(&memo->why[event->track], event);
    }
    pthread_mutex_unlock(&stage->lock);
}

void live_song_note_watch(LiveSong *stage, const char *error)
{
    pthread_mutex_lock(&stage->lock);
    keep(&stage->memo.watch_error, error);
    pthread_mutex_unlock(&stage->lock);
}

void live_song_free(LiveSong *stage)
{
    Memo *memo = &stage->memo;
    forget_reasons(memo);
    strbuf_free(&memo->scale);
    strbuf_free(&memo->watch_error);
    pthread_mutex_destroy(&stage->lock);
}
