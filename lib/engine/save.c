// Saving from the clock thread's snapshot, and restoring into a new deck that it then swaps in.
#include "engine/state.h"

#include "load/file.h"
#include "load/song.h"
#include "platform/clock.h"
#include "save/reader.h"
#include "save/writer.h"

#include <stdlib.h>
#include <string.h>

#define FORECAST_STEP 0.25 // seconds

// The last snapshot may point into batches that the performer has since let go of. Once `saving` is
// set no more are freed, and a snapshot from after that points only into those that are left.
static const Snapshot *await_snapshot(WendEngine *engine)
{
    const uint64_t runs = atomic_load(&engine->performer_runs);
    while (runs % 2 != 0 && atomic_load(&engine->performer_runs) == runs) {
        wend_sleep(MILLISECOND / 10);
    }
    return wend_snapshot_take(atomic_load(&engine->snapshots));
}

// Null if there is no memory. Unless `song` is null, it gets a hold on the song that was saved.
static char *write_save(WendEngine *engine, WendSong **song)
{
    wend_mutex_lock(&engine->saver);
    atomic_store(&engine->saving, true);
    const Snapshot *snapshot = await_snapshot(engine);
    if (song) {
        *song = wend_song_hold((WendSong *)snapshot->song);
    }
    char *save = wend_save_write(snapshot);
    atomic_store(&engine->saving, false);
    wend_mutex_unlock(&engine->saver);
    return save;
}

WendStatus wend_engine_save(WendEngine *engine, char **save, WendDiagnostics *diagnostics)
{
    *save = write_save(engine, NULL);
    return *save ? WEND_OK : wend_report_no_memory(diagnostics);
}

// The song that a save is of, among the two that commands are read for; or null. A save of neither
// is adapted to the newer.
static WendSong *find_song(Parser *parser, const SaveHead *head, const CommandContext *context,
                           bool adapts)
{
    WendSong *song = context->newest;
    if (head->fingerprint != song->fingerprint &&
        (!adapts || head->fingerprint == context->playing->fingerprint)) {
        song = context->playing;
    }
    if (head->fingerprint != song->fingerprint && !adapts) {
        wend_fail(parser, head->fingerprint_text,
                  "this save is of another song than %s, or of another version of it",
                  song->info.file);
    }
    return parser->status ? NULL : song;
}

// Adds the song to the batch, under the save's seed and with a new deck.
static WendStatus add_song(WendEngine *engine, Batch *batch, WendSong *song, uint64_t seed,
                           WendDiagnostics *diagnostics)
{
    WendSong *reseeded = NULL;
    const WendStatus status =
        seed == song->info.seed ? WEND_OK : wend_song_reseed(song, seed, &reseeded, diagnostics);
    if (status) {
        return status;
    }
    const bool added = wend_batch_add_song(batch, reseeded ? reseeded : song);
    wend_song_release(reseeded);
    return added ? wend_engine_make_decks(engine, batch, diagnostics)
                 : wend_report_no_memory(diagnostics);
}

static WendStatus read_save(WendEngine *engine, CommandContext *context, Text save, bool adapts,
                            WendDiagnostics *diagnostics)
{
    Batch *batch = context->batch;
    Parser parser = {.arena = &batch->arena, .diagnostics = diagnostics};
    const SaveHead head = wend_save_read_head(&parser, save);
    WendSong *song = find_song(&parser, &head, context, adapts);
    const WendStatus status =
        song ? add_song(engine, batch, song, head.seed, diagnostics) : parser.status;
    if (status) {
        return status;
    }
    LoadedSong *loaded = batch->loads;
    context->newest = context->playing = loaded->song;
    context->may_have_jumped = true;
    wend_save_read_fields(&parser, &head, context, loaded->deck);
    Command *command = PARSER_NEW(&parser, Command, 1);
    if (command) {
        *command = (Command){.verb = VERB_RESTORE, .batch = batch, .loaded = loaded};
        wend_require_memory(&parser, wend_batch_queue(batch, command, 1));
    }
    return parser.status;
}

typedef struct Forecast {
    WendEventFunc each;
    void *user;
    bool done;
} Forecast;

static void pass_on(void *user, const WendEvent *event)
{
    Forecast *forecast = user;
    forecast->done =
        forecast->done || !forecast->each(forecast->user, event) || event->type == WEND_EVENT_END;
}

WendStatus wend_engine_forecast(WendEngine *engine, double seconds, WendEventFunc each, void *user,
                                WendDiagnostics *diagnostics)
{
    WendSong *song = NULL; // from the save, since another may take over at any moment
    char *save = write_save(engine, &song);
    WendEngine *copy = NULL;
    const WendEngineOptions options = {.size = sizeof options, .event_capacity = 1};
    WendStatus status = save ? wend_engine_new(song, &options, &copy, diagnostics)
                             : wend_report_no_memory(diagnostics);
    status = status ? status : wend_engine_restore(copy, save, strlen(save), diagnostics);
    Forecast forecast = {each, user, status != WEND_OK};
    if (!status) {
        wend_engine_listen(copy, pass_on, &forecast, false);
    }
    for (int64_t step = 0; !forecast.done && (double)step * FORECAST_STEP < seconds; step++) {
        wend_engine_advance(copy, fmin(FORECAST_STEP, seconds - (double)step * FORECAST_STEP), 0);
    }
    wend_engine_free(copy);
    wend_song_release(song);
    free(save);
    return status;
}

// Whether the song has ended, and no `load` that starts the music again is on its way.
static bool stays_ended(const WendEngine *engine)
{
    return atomic_load(&engine->taken_at_end) >= atomic_load(&engine->sent_at_restart);
}

static WendStatus restore(WendEngine *engine, const char *save, size_t length, bool adapts,
                          WendDiagnostics *diagnostics)
{
    if (stays_ended(engine)) {
        return wend_report(
            diagnostics, WEND_ERROR_ARGUMENT, NULL,
            "the performance has ended; restore the save in a new engine, or after `end` send "
            "`load SONG now` first");
    }
    WendStatus status = wend_file_check("<save>", save, length, diagnostics);
    if (status) {
        return status;
    }
    TextOrigin origin;
    CommandContext context;
    const Text text = wend_text_of_file(&origin, "<save>", save, length);
    status = wend_engine_begin_batch(engine, &context, diagnostics);
    status = status ? status : read_save(engine, &context, text, adapts, diagnostics);
    return wend_engine_end_batch(engine, &context, status, diagnostics);
}

WendStatus wend_engine_restore(WendEngine *engine, const char *save, size_t length,
                               WendDiagnostics *diagnostics)
{
    return restore(engine, save, length, false, diagnostics);
}

WendStatus wend_engine_restore_adapted(WendEngine *engine, const char *save, size_t length,
                                       WendDiagnostics *diagnostics)
{
    return restore(engine, save, length, true, diagnostics);
}
