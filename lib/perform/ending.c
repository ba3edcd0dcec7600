// How a performance ends: at a length that it was given, or by `end`.
#include "perform/performer.h"

static Tick length_limit(const Ending *ending)
{
    const Tick limit = MIN(ending->by_bars, ending->by_repeats);
    return limit != NEVER || ending->expected ? limit : ending->fallback;
}

Tick wend_performer_expected_end(const Performer *performer)
{
    const Ending *ending = &performer->ending;
    const Tick scripted = ending->expected
                              ? wend_tempo_map_resolve(&performer->shared.map, ending->expected_at)
                              : NEVER;
    return MIN(length_limit(ending), scripted);
}

void wend_performer_finish(Performer *performer, bool ring_out, const char *command)
{
    Deck *deck = performer->deck;
    wend_tempo_scale_emit_changes(&deck->tempo_scale);
    wend_performer_drop_leaving(performer);
    wend_deck_stop(deck, NULL);
    WendEvent event = wend_context_event(&deck->context, WEND_EVENT_END, NO_TRACK);
    event.text = command;
    event.end.ring_out = ring_out;
    wend_context_emit(&deck->context, &event);
    performer->ending.finished = true;
}

void wend_performer_check_length(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    if (context->clock.now >= length_limit(&performer->ending)) {
        // A length has no room for the song's ending, so its recording must not play that.
        const bool plain = context->song->ending_cue == NOT_FOUND;
        wend_performer_finish(performer, true, plain ? "end now" : "stop");
    }
}

void wend_performer_recount_length(Performer *performer)
{
    Ending *ending = &performer->ending;
    const Clock *clock = &performer->deck->context.clock;
    if (clock->bar != ending->bar) {
        ending->by_bars = wend_rebar(ending->by_bars, clock->now, ending->bar, clock->bar);
        ending->fallback = wend_rebar(ending->fallback, clock->now, ending->bar, clock->bar);
        ending->bar = clock->bar;
    }
}

static void play_ending_cue(Performer *performer)
{
    Deck *deck = performer->deck;
    const int32_t cue = deck->context.song->ending_cue;
    if (cue != NOT_FOUND && !performer->ending.cue) {
        performer->ending.cue = &deck->tracks[cue];
        performer->ending.cue->unfaded = true;
        wend_cues_schedule(&deck->cues, cue, (Duration){0}, WEND_REASON_ENDING);
    }
}

// A paused song will reach no sync point, so `end` takes it at once.
static void begin_ending(Performer *performer)
{
    Ending *ending = &performer->ending;
    Deck *deck = performer->deck;
    const Clock *clock = &deck->context.clock;
    if (!clock->paused &&
        wend_grid_sync(&deck->context.grid, ending->sync, clock->song_now) != clock->song_now) {
        return;
    }
    const Tick length = clock->paused ? 0 : wend_clock_ticks(clock, ending->over);
    ending->requested = false;
    ending->faded_at = clock->now + length;
    if (length > 0) {
        wend_deck_fade(deck, 0, length);
    }
    if (length > 0 && performer->leaving &&
        performer->leaving->context.master.fade.end > ending->faded_at) {
        wend_deck_fade(performer->leaving, 0, length);
    }
    if (!clock->paused) {
        play_ending_cue(performer);
    }
}

void wend_performer_step_ending(Performer *performer)
{
    Ending *ending = &performer->ending;
    Deck *deck = performer->deck;
    if (ending->requested && !deck->over) {
        begin_ending(performer);
    }
    if (deck->context.clock.now < ending->faded_at) {
        return;
    }
    const bool cue_to_come = ending->cue && wend_cues_keep_only(&deck->cues, ending->cue->index);
    if (!ending->cue || deck->context.clock.paused ||
        !(cue_to_come || wend_track_retire(ending->cue) || ending->cue->active.count > 0)) {
        wend_performer_finish(performer, true, NULL);
    } else if (!deck->over) {
        wend_performer_drop_leaving(performer);
        wend_deck_emit_upcoming(deck, &NO_CHANGE);
        wend_deck_stop(deck, ending->cue);
    }
}

Tick wend_performer_ending_due(const Performer *performer)
{
    const Ending *ending = &performer->ending;
    const DeckContext *context = &performer->deck->context;
    const Tick limit = length_limit(ending);
    if (performer->deck->over) {
        return limit;
    }
    const Tick due = MIN(limit, ending->faded_at);
    if (!ending->requested || context->clock.paused) {
        return due;
    }
    const Tick point = wend_grid_sync(&context->grid, ending->sync, context->clock.song_now + 1);
    return MIN(due, point + wend_clock_offset(&context->clock));
}
