#include "live_song.h"

#include <wend/player.h>

#include <ctype.h>
#include <math.h>
#include <poll.h>
#include <string.h>

#define RECENT_SECONDS 0.5 // commands older than this have been applied
#define STALL_SECONDS 2.0  // with a clock that has stalled
#define LONGEST_LATENCY 10.0

WendStatus wend_live_song_open(LiveSong *live_song, WendEngine *engine,
                               WendDiagnostics *diagnostics)
{
    *live_song = (LiveSong){.engine = engine, .sent_at = -RECENT_SECONDS, .stalled_at = -1};
    pthread_mutex_init(&live_song->lock, NULL);
    return wend_observer_new(engine, &live_song->observer, diagnostics);
}

double wend_live_song_seconds(const LiveSong *live_song)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);
    return position.seconds;
}

// A host may give `heard_at` on a clock of its own, which shows as a time that is far from ours.
static bool shares_our_clock(const WendPosition *position)
{
    return position->heard_at != 0 && fabs(wend_now() - position->heard_at) < LONGEST_LATENCY;
}

double wend_live_song_heard_seconds(const LiveSong *live_song)
{
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);
    return fmax(0, position.seconds +
                       (shares_our_clock(&position) ? wend_now() - position.heard_at : 0));
}

static bool is_script(const char *text)
{
    for (text += strspn(text, " \t\r\n"); *text == '#'; text += strspn(text, " \t\r\n")) {
        text += strcspn(text, "\r\n");
    }
    return isdigit((unsigned char)*text) || *text == '.';
}

WendStatus wend_live_song_send(LiveSong *live_song, const char *commands, double came_at,
                               WendDiagnostics *diagnostics)
{
    WendObserver *observer = live_song->observer;
    WendPosition position = {.size = sizeof position};
    wend_engine_position(live_song->engine, &position);
    const double stamp = shares_our_clock(&position) ? came_at : 0;
    const WendStatus status = is_script(commands)
                                  ? wend_observer_schedule(observer, commands, diagnostics)
                                  : wend_observer_send(observer, commands, stamp, diagnostics);
    if (status == WEND_OK) {
        live_song->sent_at = wend_live_song_seconds(live_song);
    }
    return status;
}

// The present block may have begun before the commands came, so this waits for the next one.
// A clock that stands still, as in a game that is minimised, is waited for only once.
void wend_live_song_settle(LiveSong *live_song)
{
    double seconds = wend_live_song_seconds(live_song);
    if (live_song->history_until >= live_song->sent_at + RECENT_SECONDS ||
        seconds == live_song->stalled_at) {
        return;
    }
    const double deadline = wend_now() + STALL_SECONDS;
    for (int blocks = 0; blocks < 2;) {
        if (wend_now() >= deadline) {
            live_song->stalled_at = seconds;
            return;
        }
        const double before = seconds;
        poll(NULL, 0, 1);
        seconds = wend_live_song_seconds(live_song);
        blocks += seconds != before;
    }
    while (live_song->history_until < seconds && wend_now() < deadline) {
        poll(NULL, 0, 1);
    }
}

void wend_live_song_free(LiveSong *live_song)
{
    wend_observer_free(live_song->observer);
    wend_history_free(&live_song->history);
    pthread_mutex_destroy(&live_song->lock);
}
