#include "perform/performer.h"

#include "perform/dispatch.h"
#include "perform/ending.h"
#include "perform/readout.h"
#include "perform/song_change.h"

bool wend_performer_init(Performer *performer, Batch *opening, EventSink sink, void *user)
{
    LoadedSong *loaded = opening->loads;
    performer->shared.sink = sink;
    performer->shared.user = user;
    wend_tempo_map_init(&performer->shared.map, loaded->song->tempo);
    performer->ending = (Ending){.by_bars = NEVER,
                                 .by_repeats = NEVER,
                                 .fallback = NEVER,
                                 .form_place = NOT_FOUND,
                                 .bar = loaded->song->bar,
                                 .faded_at = NEVER};
    performer->deck = loaded->deck = wend_deck_new(loaded, &performer->shared);
    if (!performer->deck) {
        return false;
    }
    performer->deck->owner = opening;
    performer->deck->context.standby = false;
    atomic_init(&performer->playing, loaded);
    atomic_init(&performer->newest, loaded);
    return true;
}

void wend_performer_add(Performer *performer, Batch *batch)
{
    if (batch->has_ending) {
        performer->ending.expected = true;
        performer->ending.expected_at = batch->ending;
    }
    wend_schedule_add(&performer->schedule, batch);
}

static void start_next_song(Performer *performer)
{
    if (performer->next.has_sync) {
        wend_ending_cancel(performer);
    }
    wend_performer_hand_over(performer);
}

// Drops a song that has faded out, and lets a waiting one take over at a bar line.
static void step_decks(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    if (performer->leaving && context->clock.now >= wend_performer_leaving_until(performer)) {
        wend_performer_drop_leaving(performer);
    }
    const bool may_load =
        !context->clock.paused && performer->ending.faded_at == NEVER &&
        wend_grid_bar_start(&context->grid, context->clock.song_now) == context->clock.song_now;
    const Tick synced = wend_performer_synced_load_due(performer, context->clock.song_now);
    if (synced != NEVER ? synced == context->clock.now : may_load && performer->next.deck) {
        start_next_song(performer);
    } else if (may_load && performer->owes_load_event) {
        wend_performer_emit_load(performer);
    }
}

static void on_each_deck(Performer *performer, void (*act)(Deck *deck))
{
    if (performer->leaving) {
        act(performer->leaving);
    }
    act(performer->deck);
}

// The order within one tick is what makes a command at a bar line count for that bar.
static void decide(Performer *performer, Tick tick)
{
    const Ending *ending = &performer->ending;
    performer->begun = true;
    if (performer->leaving) {
        wend_deck_move(performer->leaving, tick);
    }
    wend_deck_move(performer->deck, tick);
    wend_ending_check_length(performer);
    wend_performer_apply_commands(performer, tick);
    if (!ending->finished) {
        wend_ending_step(performer);
    }
    if (!ending->finished) {
        step_decks(performer);
        wend_ending_follow_form(performer);
    }
    if (!ending->finished && wend_performer_synced_load_due(
                                 performer, performer->deck->context.clock.song_now) == tick) {
        start_next_song(performer); // the form's end has brought it forward
    }
    if (!ending->finished) {
        on_each_deck(performer, wend_deck_arrange);
        performer->deck->stops_at = wend_ending_expected_stop(performer);
        on_each_deck(performer, wend_deck_play);
        wend_ending_recount_length(performer);
        wend_ending_put_off_fallback(performer);
    }
}

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

// While songs cross or one ends, any note may be what a decision waits for.
static Tick next_decision(const Performer *performer)
{
    if (!performer->begun || performer->set_count > 0) {
        return performer->horizon;
    }
    Tick due = earlier(wend_ending_due(performer), performer->deck_due);
    due = earlier(due, wend_performer_synced_load_due(performer,
                                                      performer->deck->context.clock.song_now + 1));
    due = earlier(due, wend_schedule_due(&performer->schedule, &performer->shared.map));
    due = earlier(due, wend_performer_deferred_due(performer));
    if (performer->leaving || performer->deck->over) {
        due = earlier(due, wend_deck_notes_due(performer->deck));
    }
    if (performer->leaving) {
        due = earlier(due, earlier(wend_deck_due(performer->leaving),
                                   wend_deck_notes_due(performer->leaving)));
    }
    return MAX(due, performer->horizon);
}

static void restart(Performer *performer, const Command *load)
{
    while (performer->deferred_count > 0) {
        wend_batch_use(&performer->deferred[--performer->deferred_count].owner, NULL);
    }
    performer->ending.finished = performer->ending.awaits_load = false;
    wend_performer_apply(performer, *load);
    start_next_song(performer);
    decide(performer, performer->deck->context.clock.now);
}

// The song's own time stands still.
static void decide_after_end(Performer *performer, Tick tick)
{
    Ending *ending = &performer->ending;
    Clock *clock = &performer->deck->context.clock;
    clock->now = tick;
    clock->micros = wend_tempo_map_micros(clock->map, tick);
    ending->may_restart &= tick < wend_ending_given_length(ending);
    if (ending->awaits_load && !ending->may_restart) {
        wend_ending_finish(performer, true, "stop");
    }
    Batch *batch = NULL;
    for (const Command *command;
         ending->finished &&
         (command = wend_schedule_take(&performer->schedule, clock->map, tick, &batch));) {
        if (ending->may_restart && wend_command_restarts(command)) {
            restart(performer, command);
        } else if (command->verb == VERB_TRIM ||
                   (command->verb == VERB_STOP && ending->awaits_load)) {
            wend_performer_apply(performer, *command);
        } else {
            wend_ending_leave_out(performer, command, true);
        }
    }
    wend_batch_use(&batch, NULL);
}

static Tick next_decision_after_end(const Performer *performer)
{
    const Tick due = earlier(
        wend_schedule_due(&performer->schedule, &performer->shared.map),
        performer->ending.awaits_load ? wend_ending_given_length(&performer->ending) : NEVER);
    return MAX(due, performer->horizon);
}

void wend_performer_run(Performer *performer, Micros until)
{
    bool decided = false;
    for (;;) {
        const bool finished = performer->ending.finished;
        const Tick stop = wend_tempo_map_tick(&performer->shared.map, until);
        const Tick decision = (finished ? next_decision_after_end : next_decision)(performer);
        if (!finished) {
            wend_deck_play_notes(performer->deck, performer->horizon, earlier(decision, stop));
        }
        if (decision >= stop) {
            performer->horizon = MAX(performer->horizon, stop);
            break;
        }
        (finished ? decide_after_end : decide)(performer, decision);
        performer->horizon = decision + 1;
        performer->deck->context.state_version++;
        performer->deck_due = wend_deck_due(performer->deck);
        decided = true;
    }
    if (decided) {
        wend_deck_publish(performer->deck);
    }
}

Instant wend_performer_mark_position(Performer *performer)
{
    const TempoMap *map = &performer->shared.map;
    const Clock *clock = &performer->deck->context.clock;
    const Instant next = {performer->horizon, wend_tempo_map_micros(map, performer->horizon)};
    const Instant since = {next.tick - clock->now, next.micros - clock->micros};
    const Instant played = clock->paused || performer->ending.finished ? (Instant){0} : since;
    const Instant paused = clock->paused ? since : (Instant){0};
    performer->deck->saved_position = (SavedPosition){
        .song_now = clock->song_now + played.tick,
        .song_micros = clock->song_micros + played.micros,
        .in_pauses = {clock->in_pauses.tick + paused.tick, clock->in_pauses.micros + paused.micros},
        .tempos = wend_tempo_map_recall(map, next.tick, 2 * SECOND), // as far as a judge looks back
    };
    return next;
}
