// What a deck does between two decisions, which is most of what it does: notes end, pulses pass and
// notes start. Nothing here reads a condition or changes when the next decision is due.
#include "perform/deck.h"

#define CLOCK_PULSE (BEAT / 24)

void wend_deck_move(Deck *deck, Tick tick)
{
    wend_clock_move(&deck->context.clock, tick);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (track->active.due <= tick) {
            wend_active_notes_release(&track->active, &deck->context, tick);
        }
    }
}

void wend_deck_emit_pulses(Deck *deck)
{
    const DeckContext *context = &deck->context;
    const Tick now = context->clock.song_now;
    const Tick in_bar = now - wend_grid_bar_start(&context->grid, now);
    const Tick next_beat = now + MIN(BEAT - in_bar % BEAT, context->grid.bar - in_bar);
    const Tick next_clock =
        context->shared->emits_clock ? now + CLOCK_PULSE - now % CLOCK_PULSE : NEVER;
    deck->pulse_due = MIN(next_beat, next_clock);
    if (next_clock == now + CLOCK_PULSE) {
        wend_context_emit_text(context, WEND_EVENT_CLOCK, NO_TRACK, NULL);
    }
    if (in_bar % BEAT != 0) {
        return;
    }
    WendEvent event;
    wend_context_init_event(context, &event, WEND_EVENT_BAR, NO_TRACK);
    event.metronome =
        (WendMetronome){wend_grid_bar_number(&context->grid, now), (int32_t)(in_bar / BEAT) + 1};
    if (in_bar == 0) {
        wend_context_emit(context, &event);
    }
    event.type = WEND_EVENT_BEAT;
    wend_context_emit(context, &event);
}

static void play_on_walkers(void *user, const Onset *onset)
{
    const Deck *deck = user;
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        for (ClipInstance *instance = track->instances; instance < track->instances_end;
             instance++) {
            if (wend_clip_instance_is_running(instance) &&
                instance->cursor.clip->source == SOURCE_WALK) {
                wend_clip_instance_play(instance, onset);
            }
        }
    }
}

void wend_deck_play_walked_slots(Deck *deck)
{
    const DeckContext *context = &deck->context;
    wend_walk_history_play(&deck->walk_history, &context->grid, context->clock.song_now,
                           play_on_walkers, deck);
}

static bool has_walked_slots_to_play(const Deck *deck)
{
    return deck->walk_history.unfinished < deck->walk_history.count;
}

void wend_deck_play_notes(Deck *deck, Tick tick)
{
    const Clock *clock = &deck->context.clock;
    wend_deck_move(deck, tick);
    if (clock->paused) {
        return;
    }
    if (deck->pulse_due <= clock->song_now) {
        wend_deck_emit_pulses(deck);
    }
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (track->note_due <= clock->song_now) {
            wend_track_run(track, &deck->walk_history);
        }
    }
    if (has_walked_slots_to_play(deck)) {
        wend_deck_play_walked_slots(deck);
    }
}

Tick wend_deck_notes_due(const Deck *deck)
{
    const DeckContext *context = &deck->context;
    Tick off = NEVER;
    Tick on = deck->leaving ? NEVER : deck->pulse_due;
    for (const TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        off = MIN(off, track->active.due);
        on = MIN(on, track->note_due);
    }
    if (has_walked_slots_to_play(deck)) {
        const Tick walked = wend_walk_history_due(&deck->walk_history, &context->grid);
        on = MIN(on, walked);
    }
    return context->clock.paused ? off : MIN(off, on + wend_clock_offset(&context->clock));
}
