// The song that is playing, as the threads of the service share it.
#ifndef CLI_SERVE_LIVE_SONG_H
#define CLI_SERVE_LIVE_SONG_H

#include "text.h"

#include <wend/engine.h>

#include <pthread.h>

// What only events tell, kept for clients that were not there to hear them.
typedef struct Memo {
    uint32_t deck;
    Text scale;
    WendMeter meter;
    Text why[WEND_MAX_TRACKS]; // each track has the clip that it has
    Text watch_error;
} Memo;

typedef struct Stage {
    WendEngine *engine;
    // In seconds of the performance:
    _Atomic double sent_at;     // when commands last came
    _Atomic double noted_until; // how far `memo` has followed the events
    // It guards `memo`, and the result of wend_engine_song(), which the next call would end.
    pthread_mutex_t lock;
    Memo memo;
} Stage;

void stage_init(Stage *stage, WendEngine *engine);

// Sends commands that came at `came_at`, or a script if the first is behind a time. Any thread.
WendStatus stage_send(Stage *stage, const char *commands, double came_at,
                      WendDiagnostics *diagnostics);

// Waits until the engine and the memo show the commands sent so far. Any thread.
void stage_settle(Stage *stage);

// Where the engine stands. It has queued every event before then.
double stage_seconds(const Stage *stage);

void stage_note(Stage *stage, const WendEvent *event);

// `error` is null once the song loads again.
void stage_note_watch(Stage *stage, const char *error);

void stage_free(Stage *stage);

#endif
