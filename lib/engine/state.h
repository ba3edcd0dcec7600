// The inside of an engine, by the thread that owns each part.
#ifndef WEND_ENGINE_STATE_H
#define WEND_ENGINE_STATE_H

#include "audio/mixer.h"
#include "command/parse.h"
#include "engine/engine.h"
#include "engine/event_queue.h"
#include "perform/performer.h"

#include <pthread.h>

enum {
    MAX_PENDING_BATCHES = 1024,
    POSITION_WORDS = sizeof(WendPosition) / sizeof(uint64_t),
};

// A WendPosition that one thread writes and any may read. An odd version is half written.
typedef struct SharedPosition {
    _Atomic uint64_t version;
    _Atomic uint64_t words[POSITION_WORDS];
} SharedPosition;

struct WendEngine {
    // Set before the clock first moves.
    Tick opening_bar;
    Mixer *mixer;
    uint32_t sample_rate;
    EventListener listener;
    TrackFilter is_diverted;
    void *listener_user;
    bool polled;

    // [control]
    pthread_mutex_t control;
    Batch *batches;        // all that have not been freed
    Batch *sent_load;      // has a `load` for now that the performer has yet to see; or null
    LoadedSong *described; // what wend_engine_song() last gave, whose batch is in use; or null

    // Between threads.
    Ring inbox; // of Batch pointers
    EventQueue events;
    SharedPosition position;
    // Whoever sets this has the performer. A save waits for it; the clock never does, and catches
    // up in its next block.
    atomic_bool performer_taken;
    atomic_bool ended;
    _Atomic double loaded_latency;
    _Atomic double song_seconds; // the one value that changes between instants

    // [clock]
    Performer performer;
    int64_t frames;      // rendered
    int64_t nanoseconds; // advanced
};

// [control] Gives a fresh engine its mixer, which first makes ready the songs that are already
// waiting to be loaded. After a failure the mixer is still the caller's. Errors: INPUT, MEMORY.
WendStatus wend_engine_take_mixer(WendEngine *engine, Mixer *mixer, WendDiagnostics *diagnostics);

static inline bool take_performer(WendEngine *engine)
{
    return !atomic_exchange_explicit(&engine->performer_taken, true, memory_order_acquire);
}

static inline void leave_performer(WendEngine *engine)
{
    atomic_store_explicit(&engine->performer_taken, false, memory_order_release);
}

// With the control lock held: frees what can be, and fails if no more can be sent. Errors: FULL.
WendStatus wend_engine_make_room(WendEngine *engine, WendDiagnostics *diagnostics);

// The songs that a command is read for now. They last until room is next made.
CommandContext wend_engine_context(const WendEngine *engine);

// Makes all that playing the batch's songs will need, so that the clock thread need not.
// After a failure the batch has been freed. Errors: INPUT, MEMORY.
WendStatus wend_engine_prepare(WendEngine *engine, Batch *batch, WendDiagnostics *diagnostics);

// Frees a batch that has been prepared, but not posted.
void wend_engine_discard(Batch *batch);

// Hands a batch to the clock thread. `for_now` is false for a script.
void wend_engine_post(WendEngine *engine, Batch *batch, bool for_now);

// The performer's sink. `user` is the engine.
void wend_engine_deliver(void *user, const WendEvent *event, Batch *source);

// [clock] Shares the position at `micros`, which is heard at `heard_at`.
void wend_engine_publish(WendEngine *engine, Micros micros, double heard_at);

#endif
