#include "perform/performer.h"

bool wend_performer_init(Performer *performer, Batch *opening, EventSink sink, void *user)
{
    LoadedSong *loaded = opening->loadings;
    performer->shared = (SharedContext){.sink = sink, .user = user};
    wend_tempo_map_init(&performer->shared.map, loaded->song->tempo);
    performer->ending = (Ending){.by_bars = NEVER,
                                 .by_repeats = NEVER,
                                 .fallback = NEVER,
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
    if (performer->ending.finished) {
        wend_batch_use(&batch, NULL);
        return;
    }
    if (batch->has_ending) {
        performer->ending.expected = true;
        performer->ending.expected_at = batch->ending;
    }
    wend_schedule_add(&performer->schedule, batch);
}

static bool may_go_on(Performer *performer)
{
    if (!performer->ending.finished && !wend_watchdog_allows(&performer->shared.watchdog)) {
        wend_performer_finish(performer, false, "stop");
    }
    return !performer->ending.finished;
}

static void apply_commands(Performer *performer, Tick now)
{
    Batch *batch = NULL;
    while (may_go_on(performer) && performer->schedule.first) {
        const Command *command =
            wend_schedule_take(&performer->schedule, &performer->shared.map, now, &batch);
        if (!command) {
            return;
        }
        wend_performer_apply(performer, command, batch);
        wend_batch_use(&batch, NULL);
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
    wend_performer_check_length(performer);
    apply_commands(performer, tick);
    if (!ending->finished) {
        wend_performer_step_ending(performer);
    }
    if (!ending->finished) {
        wend_performer_step_decks(performer);
        on_each_deck(performer, wend_deck_arrange);
        on_each_deck(performer, wend_deck_play);
        wend_performer_recount_length(performer);
    }
}

static Tick earlier(Tick a, Tick b)
{
    return MIN(a, b);
}

// While songs cross or one ends, any note may be what a decision waits for.
static Tick next_decision(const Performer *performer)
{
    if (!performer->begun) {
        return 0;
    }
    Tick due = earlier(wend_performer_ending_due(performer), wend_deck_due(performer->deck));
    due = earlier(due, wend_schedule_due(&performer->schedule, &performer->shared.map));
    if (performer->leaving || performer->deck->over) {
        due = earlier(due, wend_deck_notes_due(performer->deck));
    }
    if (performer->leaving) {
        due = earlier(due, earlier(wend_deck_due(performer->leaving),
                                   wend_deck_notes_due(performer->leaving)));
    }
    return MAX(due, performer->horizon);
}

static Tick next_note(const Performer *performer)
{
    const Tick due = wend_deck_notes_due(performer->deck);
    return MAX(due, performer->horizon);
}

void wend_performer_run(Performer *performer, Micros until)
{
    bool decided = false;
    while (!performer->ending.finished) {
        const Tick stop = wend_tempo_map_tick(&performer->shared.map, until);
        const Tick decision = next_decision(performer);
        for (Tick tick; (tick = next_note(performer)) < earlier(decision, stop);) {
            wend_deck_play_notes(performer->deck, tick);
            performer->horizon = tick + 1;
        }
        if (decision >= stop) {
            performer->horizon = MAX(performer->horizon, stop);
            break;
        }
        decide(performer, decision);
        performer->horizon = decision + 1;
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
    performer->deck->saved_position = (SavedPosition){
        .song_now = clock->song_now + (clock->paused ? 0 : next.tick - clock->now),
        .song_micros = clock->song_micros + (clock->paused ? 0 : next.micros - clock->micros),
        .tempos = wend_tempo_map_recall(map, next.tick, 2 * SECOND), // as far as a judge looks back
    };
    return next;
}
