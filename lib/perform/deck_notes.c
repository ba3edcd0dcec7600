// What a deck does between two decisions, which is most of what it does: notes end, pulses pass and
// notes start. Nothing here reads a condition or changes when the next decision is due.
#include "perform/deck.h"

#define CLOCK_PULSE (BEAT / 24)

void wend_deck_move(Deck *deck, Tick tick)
{
    wend_clock_move(&deck->stage.clock, tick);
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        if (part->voices.due <= tick) {
            wend_voices_release(&part->voices, &deck->stage, tick);
        }
    }
}

void wend_deck_tell_of_pulses(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    const Tick now = stage->clock.song_now;
    const Tick in_bar = now - wend_grid_bar_start(&stage->grid, now);
    const Tick next_beat = now + MIN(BEAT - in_bar % BEAT, stage->grid.bar - in_bar);
    const Tick next_clock =
        stage->venue->tells_clock ? now + CLOCK_PULSE - now % CLOCK_PULSE : NEVER;
    deck->pulse_due = MIN(next_beat, next_clock);
    if (next_clock == now + CLOCK_PULSE) {
        wend_context_say(stage, WEND_EVENT_CLOCK, NO_TRACK, NULL);
    }
    if (in_bar % BEAT != 0) {
        return;
    }
    WendEvent event;
    wend_context_stamp(stage, &event, WEND_EVENT_BAR, NO_TRACK);
    event.metronome =
        (WendMetronome){wend_grid_bar_number(&stage->grid, now), (int32_t)(in_bar / BEAT) + 1};
    if (in_bar == 0) {
        wend_context_emit(stage, &event);
    }
    event.type = WEND_EVENT_BEAT;
    wend_context_emit(stage, &event);
}

static void play_on_walkers(void *user, const Onset *onset)
{
    const Deck *deck = user;
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
            if (wend_clip_instance_is_running(strand) && strand->reel.clip->source == SOURCE_WALK) {
                wend_clip_instance_play(strand, onset);
            }
        }
    }
}

void wend_deck_play_walked_slots(Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    wend_walk_history_play(&deck->strides, &stage->grid, stage->clock.song_now, play_on_walkers,
                           deck);
}

static bool has_strides_to_play(const Deck *deck)
{
    return deck->strides.unfinished < deck->strides.count;
}

void wend_deck_play_notes(Deck *deck, Tick tick)
{
    const Clock *clock = &deck->stage.clock;
    wend_deck_move(deck, tick);
    if (clock->paused) {
        return;
    }
    if (deck->pulse_due <= clock->song_now) {
        wend_deck_tell_of_pulses(deck);
    }
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        if (part->note_due <= clock->song_now) {
            wend_track_run(part, &deck->strides);
        }
    }
    if (has_strides_to_play(deck)) {
        wend_deck_play_walked_slots(deck);
    }
}

Tick wend_deck_notes_due(const Deck *deck)
{
    const DeckContext *stage = &deck->stage;
    Tick off = NEVER;
    Tick on = deck->leaving ? NEVER : deck->pulse_due;
    for (const TrackState *part = deck->parts; part < deck->parts_end; part++) {
        off = MIN(off, part->voices.due);
        on = MIN(on, part->note_due);
    }
    if (has_strides_to_play(deck)) {
        const Tick stride = wend_walk_history_due(&deck->strides, &stage->grid);
        on = MIN(on, stride);
    }
    return stage->clock.paused ? off : MIN(off, on + wend_clock_lead(&stage->clock));
}
