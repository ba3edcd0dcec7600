// The control threads' side: sending commands, and freeing them.
//
// The lock guards the list of batches and nothing slow. Files are read, and memory is freed, with
// it released, so that no call waits for another's file.
#include "engine/state.h"

#include "base/assets.h"
#include "command/script.h"
#include "load/file.h"

#include <stdlib.h>
#include <string.h>

enum {
    // A host that does not poll keeps finished batches alive through their unread events. Past both
    // of these, the event queue counts as full until it polls.
    MAX_UNREAD_BATCHES = 2,
    MAX_UNREAD_BYTES = 16 << 20,
    MAX_SONG_MIXERS = 256, // for one script: each takes megabytes, and all are made in advance
};

static void release_song_mixers(Batch *batch)
{
    for (LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
        wend_song_mixer_release(loaded->mixer);
        loaded->mixer = NULL;
    }
}

// The finished batches that one queue's unread events keep alive.
typedef struct Backlog {
    EventQueue *queue; // or null
    size_t batches;
    size_t bytes;
} Backlog;

// Counts the batch and returns true, if the queue has yet to be read up to `until`.
static bool joins_backlog(Backlog *backlog, const Batch *batch, uint64_t until)
{
    if (!backlog->queue || until <= atomic_load(&backlog->queue->ring.read)) {
        return false;
    }
    backlog->bytes += batch->arena.size + batch->song_bytes;
    if (++backlog->batches > MAX_UNREAD_BATCHES && backlog->bytes > MAX_UNREAD_BYTES) {
        atomic_store(&backlog->queue->full_until, until);
    }
    return true;
}

// With the lock held: takes out the batches that neither the performer nor an unread event points
// into, and returns them as a list.
static Batch *take_finished_batches(WendEngine *engine)
{
    if (engine->sent_load && atomic_load(&engine->sent_load->loads->applied)) {
        wend_batch_use(&engine->sent_load, NULL);
    }
    WendObserver *observer = atomic_load(&engine->observer);
    Backlog backlogs[READER_COUNT] = {
        [READER_HOST] = {.queue = &engine->events},
        [READER_OBSERVER] = {.queue = observer ? &observer->events : NULL},
    };
    Batch *finished = NULL;
    for (Batch **link = &engine->batches, *batch; (batch = *link);) {
        if (atomic_load(&batch->users) > 0 || atomic_load(&engine->saving)) { // in that order
            link = &batch->next_alive;
            continue;
        }
        release_song_mixers(batch); // no event points into those
        bool unread = false;
        for (int reader = 0; reader < READER_COUNT; reader++) {
            unread |= joins_backlog(&backlogs[reader], batch, batch->events_until[reader]);
        }
        if (unread) {
            link = &batch->next_alive;
            continue;
        }
        *link = batch->next_alive;
        batch->next_alive = finished;
        finished = batch;
    }
    return finished;
}

void wend_engine_collect(WendEngine *engine)
{
    wend_mutex_lock(&engine->control);
    Batch *finished = take_finished_batches(engine);
    Mixer *mixer = engine->mixer;
    wend_mutex_unlock(&engine->control);
    for (Batch *next; finished; finished = next) {
        next = finished->next_alive;
        wend_batch_free(finished);
    }
    if (mixer) {
        wend_mixer_collect(mixer);
    }
}

static bool lacks_song_mixers(const Batch *batch)
{
    return batch->loads && !batch->loads->mixer;
}

static WendStatus prepare_song_mixers(Mixer *mixer, Batch *batch, WendDiagnostics *diagnostics)
{
    int count = 0;
    for (const LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
        count++;
    }
    if (count > MAX_SONG_MIXERS) {
        return wend_report(diagnostics, WEND_ERROR_INPUT, NULL,
                           "a recording with more than %d loads is too large to play live with the "
                           "built-in sound; render it to a file",
                           MAX_SONG_MIXERS);
    }
    WendStatus status = WEND_OK;
    for (LoadedSong *loaded = batch->loads; loaded && !status; loaded = loaded->next) {
        status = wend_mixer_prepare(mixer, &loaded->song->info, &loaded->mixer, diagnostics);
    }
    return status;
}

// The clock has not moved, so no batch is finished, and more may be sent meanwhile.
WendStatus wend_engine_take_mixer(WendEngine *engine, Mixer *mixer, WendDiagnostics *diagnostics)
{
    const Batch *opening = atomic_load(&engine->performer.playing)->batch;
    WendStatus status = WEND_OK;
    wend_mutex_lock(&engine->control);
    for (Batch *batch = engine->batches; batch && !status;) {
        if (batch == opening || !lacks_song_mixers(batch)) {
            batch = batch->next_alive;
            continue;
        }
        wend_mutex_unlock(&engine->control);
        status = prepare_song_mixers(mixer, batch, diagnostics);
        wend_mutex_lock(&engine->control);
        batch = engine->batches;
    }
    for (Batch *batch = engine->batches; batch && status; batch = batch->next_alive) {
        release_song_mixers(batch);
    }
    engine->mixer = status ? NULL : mixer;
    wend_mutex_unlock(&engine->control);
    return status;
}

WendStatus wend_engine_begin_batch(WendEngine *engine, CommandContext *context,
                                   WendDiagnostics *diagnostics)
{
    wend_engine_collect(engine);
    Batch *batch = wend_batch_new();
    *context = (CommandContext){.batch = batch, .opening_bar = engine->opening_bar};
    if (!batch) {
        return wend_report_no_memory(diagnostics);
    }
    wend_mutex_lock(&engine->control);
    const LoadedSong *playing = atomic_load(&engine->performer.playing);
    const LoadedSong *newest =
        engine->sent_load ? engine->sent_load->loads : atomic_load(&engine->performer.newest);
    context->newest = batch->songs[0] = wend_song_hold(newest->song);
    context->playing = batch->songs[1] = wend_song_hold(playing->song);
    context->may_have_jumped = engine->may_have_jumped;
    wend_mutex_unlock(&engine->control);
    return WEND_OK;
}

WendStatus wend_engine_make_decks(WendEngine *engine, Batch *batch, WendDiagnostics *diagnostics)
{
    for (LoadedSong *loaded = batch->loads; loaded && !loaded->deck; loaded = loaded->next) {
        loaded->deck = wend_deck_new(loaded, &engine->performer.shared);
        loaded->snapshots = wend_snapshot_buffer_new(loaded->song, &batch->arena);
        if (!loaded->deck || !loaded->snapshots) {
            return wend_report_no_memory(diagnostics);
        }
    }
    return WEND_OK;
}

// Where in its song a scripted or live `reload` will probably take over.
static Tick expected_place(const WendEngine *engine, const Command *reload, const WendSong *playing)
{
    WendPosition now = {.size = sizeof now};
    wend_engine_position(engine, &now);
    const double at = (double)reload->at.value;
    const double wait =
        reload->at.in_micros ? (at / SECOND - now.seconds) * now.tempo / 60 : at / BEAT - now.beat;
    const Tick bar = reload->loaded->song->bar;
    const Tick place = bar == playing->bar ? llround(now.song_beat * BEAT) : (now.bar - 1) * bar;
    return place + llround(MAX(wait, 0) * BEAT);
}

// A deck that takes over in mid-song needs the phrases before that place. They are generated here,
// so that the clock thread need not. After an edit, even the text that is playing now may take
// over.
static void catch_up_decks(const WendEngine *engine, const Batch *batch, CommandQueue queue,
                           const WendSong *playing)
{
    bool edited = !wend_song_equal(batch->songs[0], playing);
    for (const LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
        edited = edited || !wend_song_equal(loaded->song, playing);
    }
    for (; queue.next != queue.end; queue.next++) {
        const Command *command = *queue.next;
        if (command->verb == VERB_RESTORE) {
            wend_deck_catch_up(command->loaded->deck,
                               command->loaded->deck->saved_position.song_now);
        } else if (command->verb == VERB_RELOAD && edited) {
            wend_deck_catch_up(command->loaded->deck, expected_place(engine, command, playing));
        }
    }
}

// Scripts and sends have a limit each, so that commands which wait for their time cannot keep out
// one for now. One more place is kept for `stop`.
static bool has_room_for(const WendEngine *engine, const Batch *batch)
{
    size_t in_use = 0;
    for (const Batch *each = engine->batches; each; each = each->next_alive) {
        in_use += each->songs[0] && each->is_script == batch->is_script && // not the opening song's
                  atomic_load(&each->users) > 0;
    }
    return in_use < (size_t)MAX_PENDING_BATCHES + batch->has_stop;
}

static void note_latency(WendEngine *engine, const WendSongInfo *song)
{
    for (uint32_t i = 0; i < song->track_count; i++) {
        if (song->tracks[i]->latency > atomic_load(&engine->loaded_latency)) {
            atomic_store(&engine->loaded_latency, song->tracks[i]->latency);
        }
    }
}

// With the lock held.
static WendStatus enqueue(WendEngine *engine, Batch *batch, WendDiagnostics *diagnostics)
{
    if (!has_room_for(engine, batch)) {
        return wend_report(diagnostics, WEND_ERROR_FULL, NULL,
                           "%d %s are already waiting; let the engine play, then send again",
                           MAX_PENDING_BATCHES, batch->is_script ? "scripts" : "sends");
    }
    for (const LoadedSong *loaded = batch->loads; loaded; loaded = loaded->next) {
        note_latency(engine, &loaded->song->info);
    }
    if (batch->loads && !batch->is_script) {
        wend_batch_use(&engine->sent_load, batch);
    }
    batch->next_alive = engine->batches;
    engine->batches = batch;
    wend_ring_push(&engine->inbox, &batch); // it has room for every batch in use
    if (batch->has_restart && !batch->is_script) {
        atomic_store(&engine->sent_at_restart, (int64_t)wend_engine_send_count(engine));
    }
    return WEND_OK;
}

WendStatus wend_engine_end_batch(WendEngine *engine, const CommandContext *context,
                                 WendStatus status, WendDiagnostics *diagnostics)
{
    Batch *batch = context->batch;
    status = status ? status : wend_engine_make_decks(engine, batch, diagnostics);
    if (status == WEND_OK && batch->loads) {
        catch_up_decks(engine, batch, batch->by_ticks, context->playing);
        catch_up_decks(engine, batch, batch->by_micros, context->playing);
    }
    wend_mutex_lock(&engine->control);
    Mixer *mixer = engine->mixer; // one that comes later finds the batch in the list
    if (!status && mixer && batch->loads) {
        wend_mutex_unlock(&engine->control);
        status = prepare_song_mixers(mixer, batch, diagnostics);
        wend_mutex_lock(&engine->control);
    }
    status = status ? status : enqueue(engine, batch, diagnostics);
    engine->may_have_jumped |= !status && context->may_have_jumped;
    wend_mutex_unlock(&engine->control);
    if (status && batch) {
        release_song_mixers(batch);
        wend_batch_free(batch);
    }
    return status;
}

static WendStatus send_commands(WendEngine *engine, const char *commands, double happened_at,
                                bool held, WendDiagnostics *diagnostics)
{
    CommandContext context;
    WendStatus status = wend_engine_begin_batch(engine, &context, diagnostics);
    if (status == WEND_OK) {
        context.batch->happened_at = happened_at;
        context.batch->is_held = held;
        status = wend_script_parse(&context, "<command>", commands, strlen(commands), diagnostics);
    }
    return wend_engine_end_batch(engine, &context, status, diagnostics);
}

WendStatus wend_engine_send_stamped(WendEngine *engine, const char *commands, double happened_at,
                                    WendDiagnostics *diagnostics)
{
    return send_commands(engine, commands, happened_at, false, diagnostics);
}

WendStatus wend_engine_send(WendEngine *engine, const char *commands, WendDiagnostics *diagnostics)
{
    return wend_engine_send_stamped(engine, commands, 0, diagnostics);
}

WendStatus wend_engine_send_held(WendEngine *engine, const char *commands,
                                 WendDiagnostics *diagnostics)
{
    return send_commands(engine, commands, 0, true, diagnostics);
}

WendStatus wend_engine_schedule(WendEngine *engine, const char *script, size_t length,
                                const char *name, WendDiagnostics *diagnostics)
{
    CommandContext context;
    WendStatus status = wend_engine_begin_batch(engine, &context, diagnostics);
    if (status == WEND_OK) {
        context.batch->is_script = true;
        status = wend_script_parse(&context, name ? name : "<script>", script, length, diagnostics);
    }
    return wend_engine_end_batch(engine, &context, status, diagnostics);
}

WendStatus wend_engine_schedule_file(WendEngine *engine, const char *path,
                                     WendDiagnostics *diagnostics)
{
    char *script = NULL;
    size_t length = 0;
    wend_mutex_lock(&engine->control);
    WendAssets *assets =
        wend_assets_hold(atomic_load(&engine->performer.playing)->song->info.assets);
    wend_mutex_unlock(&engine->control);
    WendStatus status = wend_file_read(assets, path, &script, &length, diagnostics);
    wend_assets_release(assets);
    if (status == WEND_OK) {
        status = wend_engine_schedule(engine, script, length, path, diagnostics);
    }
    free(script);
    return status;
}

double wend_engine_loaded_latency(const WendEngine *engine)
{
    return atomic_load(&engine->loaded_latency);
}

uint64_t wend_engine_send_count(const WendEngine *engine)
{
    return atomic_load(&engine->inbox.written);
}
