// The song that is playing, as the threads of the service share it.
#ifndef WEND_SERVE_LIVE_SONG_H
#define WEND_SERVE_LIVE_SONG_H

#include "strbuf.h"

#include <wend/engine.h>

#include <pthread.h>

// What is known only from past events, kept for clients that connect later.
typedef struct EventHistory {
    uint32_t deck;
    StrBuf why[WEND_MAX_TRACKS]; // the reason for each track's present clip
    StrBuf watch_error;
} EventHistory;

typedef struct LiveSong {
    WendEngine *engine;
    // In seconds of the performance:
    _Atomic double sent_at;       // when commands last came
    _Atomic double history_until; // how far `history` has followed the events
    // It guards `history`, and the result of wend_engine_song(), which the next call would end.
    pthread_mutex_t lock;
    EventHistory history;
} LiveSong;

void live_song_init(LiveSong *live_song, WendEngine *engine);

// Sends commands that came at `came_at`, or a script if the first is behind a time. Any thread.
WendStatus live_song_send(LiveSong *live_song, const char *commands, double came_at,
                          WendDiagnostics *diagnostics);

// Waits until the engine and the history show the commands sent so far. Any thread.
void live_song_settle(LiveSong *live_song);

// Where the engine stands. It has queued every event before then.
double live_song_seconds(const LiveSong *live_song);

void live_song_add_event(LiveSong *live_song, const WendEvent *event);

// `error` is null once the song loads again.
void live_song_set_watch_error(LiveSong *live_song, const char *error);

void live_song_free(LiveSong *live_song);

#endif
