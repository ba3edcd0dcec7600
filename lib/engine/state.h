// The inside of an engine, by the thread that owns each part.
#ifndef WEND_ENGINE_STATE_H
#define WEND_ENGINE_STATE_H

#include "audio/mixer.h"
#include "command/parse.h"
#include "engine/engine.h"
#include "engine/event_queue.h"
#include "perform/performer.h"
#include "platform/thread.h"
#include "save/snapshot.h"

#include <wend/observer.h>

enum {
    MAX_PENDING_BATCHES = 1024, // of sends, and again of scripts
    POSITION_WORDS = sizeof(WendPosition) / sizeof(uint64_t),
};

// A WendPosition that one thread writes and any may read. An odd version is half written.
typedef struct SharedPosition {
    _Atomic uint64_t version;
    _Atomic uint64_t words[POSITION_WORDS];
} SharedPosition;

struct WendObserver {
    WendEngine *engine;
    EventQueue events;
    _Atomic uint64_t dropped;
    LoadedSong *described; // as the engine's
};

struct WendEngine {
    // Set before the clock first moves.
    Tick opening_bar;
    Mixer *mixer;
    uint32_t sample_rate; // the mixer's
    BusOutput buses[WEND_MAX_BUSES];
    int bus_count;
    Arena bus_names;
    WendStreamMode stream_mode;
    EventListener listener;
    TrackFilter is_diverted;
    void *listener_user;
    bool polled;

    // [control]
    Mutex control;
    Batch *batches;        // all that have not been freed
    Batch *sent_load;      // has a `load` for now that the performer has yet to see; or null
    LoadedSong *described; // what wend_engine_song() last gave, whose batch is in use; or null
    bool may_have_jumped;  // as in CommandContext
    Mutex saver;           // held by a save, in place of `control`

    // Between threads.
    Ring inbox; // of Batch pointers
    EventQueue events;
    _Atomic(WendObserver *) observer; // or null; it changes with `control` held
    atomic_bool feeding_observer;     // the clock thread may be using it
    SharedPosition position;
    _Atomic(SnapshotBuffer *)
        snapshots;                   // of the deck that was playing at the end of the last block
    _Atomic uint64_t performer_runs; // odd from when one starts until its snapshot is published
    atomic_bool saving;              // a save is reading a snapshot, so no batch may be freed
    _Atomic int64_t taken_at_end;    // batches taken from the inbox, once the song has ended; or -1
    _Atomic int64_t sent_at_restart; // batches put into it, up to the last send that restarts
    _Atomic uint32_t output_rate;    // or 0 for the mixer's
    _Atomic double loaded_latency;
    _Atomic double heard_origin; // the host's time of the performance's second 0, or -INFINITY
    _Atomic double song_seconds; // the one value that changes between instants

    // [clock]
    Performer performer;
    uint32_t loaded_deck; // of the last load event
    Batch *held;          // or null
    bool held_released;
    int64_t frames;      // rendered, at the mixer's rate
    int64_t nanoseconds; // advanced
};

// [control] Gives a fresh engine its mixer, which first makes ready the songs that are already
// waiting to be loaded. After a failure the mixer is still the caller's. Errors: INPUT, MEMORY.
WendStatus wend_engine_take_mixer(WendEngine *engine, Mixer *mixer, WendDiagnostics *diagnostics);

// [control] Every batch is sent in three steps: begin it, fill it with no lock held, and end it.

// Makes an empty batch, which holds the songs that `*context` reads commands for. Errors: MEMORY.
WendStatus wend_engine_begin_batch(WendEngine *engine, CommandContext *context,
                                   WendDiagnostics *diagnostics);

// Gives the batch's songs their decks early, for a caller that fills them in. Errors: MEMORY.
WendStatus wend_engine_make_decks(WendEngine *engine, Batch *batch, WendDiagnostics *diagnostics);

// Makes all that playing the batch's songs will need, and hands it to the clock thread. If that
// fails, or `status` is already a failure, it frees the batch. Errors: INPUT, FULL, MEMORY.
WendStatus wend_engine_end_batch(WendEngine *engine, const CommandContext *context,
                                 WendStatus status, WendDiagnostics *diagnostics);

// The performer's sink. `user` is the engine.
void wend_engine_deliver(void *user, const WendEvent *event, Batch *source);

// [clock] After each block: reports gaps in streams, and says where they will next be wanted.
void wend_engine_update_streams(WendEngine *engine);

// [clock] Shares the state of the deck that is playing, for saves.
void wend_engine_publish_snapshot(WendEngine *engine);

// [clock] Shares the position at `micros`, which is heard at `heard_at`.
void wend_engine_publish(WendEngine *engine, Micros micros, double heard_at);

#endif
