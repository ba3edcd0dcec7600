// The control thread's side: commands are parsed here, and their memory comes back here.
#include "engine/state.h"

#include "load/file.h"

#include <stdlib.h>
#include <string.h>

static void release_song_mixers(Batch *batch)
{
    for (LoadedSong *loaded = batch->loadings; loaded; loaded = loaded->next) {
        wend_song_mixer_release(loaded->ensemble);
        loaded->ensemble = NULL;
    }
}

void wend_engine_discard(Batch *batch)
{
    release_song_mixers(batch);
    wend_batch_free(batch);
}

// Frees the batches that neither the performer nor an unread event points into, and returns how
// many sends the performer still has.
static size_t sweep(WendEngine *engine)
{
    if (engine->sent_load && atomic_load(&engine->sent_load->loadings->applied)) {
        wend_batch_use(&engine->sent_load, NULL);
    }
    const uint64_t events_read = atomic_load(&engine->events.ring.read);
    size_t in_use = 0;
    for (Batch **link = &engine->batches; *link;) {
        Batch *batch = *link;
        const bool used = atomic_load(&batch->users) > 0;
        in_use += used && batch->songs[0]; // the opening song's batch is no send
        if (used || batch->events_until > events_read) {
            link = &batch->next_alive;
        } else {
            *link = batch->next_alive;
            wend_engine_discard(batch);
        }
    }
    if (engine->mixer) {
        wend_mixer_collect(engine->mixer);
    }
    return in_use;
}

void wend_engine_collect(WendEngine *engine)
{
    pthread_mutex_lock(&engine->control);
    sweep(engine);
    pthread_mutex_unlock(&engine->control);
}

typedef struct Message {
    const char *name;
    const char *text;
    size_t length;
    bool timed;
    double happened_at;
} Message;

static WendStatus prepare_song_mixers(Mixer *mixer, Batch *batch, WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (LoadedSong *loaded = batch->loadings; loaded && !status; loaded = loaded->next) {
        status = wend_mixer_prepare(mixer, &loaded->song->info, &loaded->ensemble, diagnostics);
    }
    return status;
}

WendStatus wend_engine_take_mixer(WendEngine *engine, Mixer *mixer, WendDiagnostics *diagnostics)
{
    const Batch *opening = atomic_load(&engine->performer.playing)->batch;
    WendStatus status = WEND_OK;
    pthread_mutex_lock(&engine->control);
    for (Batch *batch = engine->batches; batch && !status; batch = batch->next_alive) {
        status = batch == opening ? WEND_OK : prepare_song_mixers(mixer, batch, diagnostics);
    }
    for (Batch *batch = engine->batches; batch && status; batch = batch->next_alive) {
        release_song_mixers(batch);
    }
    engine->mixer = status ? NULL : mixer;
    pthread_mutex_unlock(&engine->control);
    return status;
}

static void note_latency(WendEngine *engine, const WendSongInfo *song)
{
    for (uint32_t i = 0; i < song->track_count; i++) {
        if (song->tracks[i]->latency > atomic_load(&engine->loaded_latency)) {
            atomic_store(&engine->loaded_latency, song->tracks[i]->latency);
        }
    }
}

WendStatus wend_engine_prepare(WendEngine *engine, Batch *batch, WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    for (LoadedSong *loaded = batch->loadings; loaded && !status; loaded = loaded->next) {
        note_latency(engine, &loaded->song->info);
        loaded->deck = wend_deck_new(loaded, &engine->performer.shared);
        status = loaded->deck ? WEND_OK : wend_report_no_memory(diagnostics);
    }
    if (status == WEND_OK && engine->mixer) {
        status = prepare_song_mixers(engine->mixer, batch, diagnostics);
    }
    if (status) {
        wend_engine_discard(batch);
    }
    return status;
}

WendStatus wend_engine_make_room(WendEngine *engine, WendDiagnostics *diagnostics)
{
    if (sweep(engine) >= MAX_PENDING_BATCHES) {
        return wend_report(diagnostics, WEND_ERROR_FULL, NULL,
                           "%d sends are already waiting; let the engine play, then send again",
                           MAX_PENDING_BATCHES);
    }
    return WEND_OK;
}

CommandContext wend_engine_context(const WendEngine *engine)
{
    const Performer *performer = &engine->performer;
    return (CommandContext){
        .playing = atomic_load(&performer->playing),
        .newest = engine->sent_load ? engine->sent_load->loadings : atomic_load(&performer->newest),
        .opening_bar = engine->opening_bar,
    };
}

void wend_engine_post(WendEngine *engine, Batch *batch, bool for_now)
{
    if (batch->loadings && for_now) {
        wend_batch_use(&engine->sent_load, batch);
    }
    batch->next_alive = engine->batches;
    engine->batches = batch;
    wend_ring_push(&engine->inbox, &batch); // it has room for every batch in use
}

static WendStatus submit_locked(WendEngine *engine, Message message, WendDiagnostics *diagnostics)
{
    WendStatus status = wend_engine_make_room(engine, diagnostics);
    if (status) {
        return status;
    }
    const CommandContext context = wend_engine_context(engine);
    const bool had_jumped = context.newest->may_have_jumped;
    Batch *batch = NULL;
    status = wend_batch_parse(context, message.name, message.text, message.length, message.timed,
                              &batch, diagnostics);
    if (status || (status = wend_engine_prepare(engine, batch, diagnostics))) {
        context.newest->may_have_jumped = had_jumped; // a refused batch must change nothing
        return status;
    }
    batch->happened_at = message.happened_at;
    wend_engine_post(engine, batch, !message.timed);
    return WEND_OK;
}

static WendStatus submit(WendEngine *engine, Message message, WendDiagnostics *diagnostics)
{
    pthread_mutex_lock(&engine->control);
    const WendStatus status = submit_locked(engine, message, diagnostics);
    pthread_mutex_unlock(&engine->control);
    return status;
}

WendStatus wend_engine_send_stamped(WendEngine *engine, const char *commands, double happened_at,
                                    WendDiagnostics *diagnostics)
{
    return submit(engine, (Message){"<command>", commands, strlen(commands), false, happened_at},
                  diagnostics);
}

WendStatus wend_engine_send(WendEngine *engine, const char *commands, WendDiagnostics *diagnostics)
{
    return wend_engine_send_stamped(engine, commands, 0, diagnostics);
}

WendStatus wend_engine_schedule(WendEngine *engine, const char *script, size_t length,
                                const char *name, WendDiagnostics *diagnostics)
{
    return submit(engine, (Message){name ? name : "<script>", script, length, true, 0},
                  diagnostics);
}

WendStatus wend_engine_schedule_file(WendEngine *engine, const char *path,
                                     WendDiagnostics *diagnostics)
{
    char *script = NULL;
    size_t length = 0;
    WendStatus status = wend_file_read(path, &script, &length, diagnostics);
    if (status == WEND_OK) {
        status = wend_engine_schedule(engine, script, length, path, diagnostics);
    }
    free(script);
    return status;
}
