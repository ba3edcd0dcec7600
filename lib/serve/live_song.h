// The song that is playing, as the threads of the service share it.
#ifndef WEND_SERVE_LIVE_SONG_H
#define WEND_SERVE_LIVE_SONG_H

#include "history.h"

#include <wend/observer.h>

#include <pthread.h>

typedef struct LiveSong {
    WendEngine *engine;
    WendObserver *observer;
    // In seconds of the performance:
    _Atomic double sent_at;       // when commands last came
    _Atomic double history_until; // how far `history` has followed the events
    _Atomic double stalled_at;    // where the clock last failed to move on
    // It guards `history`, and the result of wend_observer_song(), which the next call would end.
    pthread_mutex_t lock;
    EventHistory history;
} LiveSong;

// Free it even if this fails. Errors: those of wend_observer_new().
WendStatus wend_live_song_open(LiveSong *live_song, WendEngine *engine,
                               WendDiagnostics *diagnostics);

// Sends commands that came at `came_at`, or a script if the first is behind a time. Any thread.
WendStatus wend_live_song_send(LiveSong *live_song, const char *commands, double came_at,
                               WendDiagnostics *diagnostics);

// Waits until the engine and the history show the commands sent so far. Any thread.
void wend_live_song_settle(LiveSong *live_song);

// Where the engine stands. It has queued every event before then.
double wend_live_song_seconds(const LiveSong *live_song);

// The performance's time that a listener hears now.
double wend_live_song_heard_seconds(const LiveSong *live_song);

void wend_live_song_free(LiveSong *live_song);

#endif
