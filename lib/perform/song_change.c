#include "perform/song_change.h"

#include "perform/handover.h"
#include "perform/reload.h"

// When the last note ends that began on the leaving deck and was kept through a reload; or 0.
static Tick inherited_until(const Deck *deck)
{
    Tick until = 0;
    for (const TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        const Tick end = wend_active_notes_inherited_until(&track->active);
        until = MAX(until, end);
    }
    return until;
}

void wend_performer_drop_leaving(Performer *performer)
{
    if (!performer->leaving) {
        return;
    }
    const Deck *deck = performer->deck;
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        if (wend_active_notes_inherited_until(&track->active) > 0) {
            wend_track_interrupt(track);
        }
        wend_reload_unlink(track);
    }
    wend_deck_stop(performer->leaving, NULL);
    wend_deck_release(performer->leaving);
    performer->leaving = NULL;
}

Tick wend_performer_leaving_until(const Performer *performer)
{
    const Deck *leaving = performer->leaving;
    const Tick notes = inherited_until(performer->deck);
    return notes == 0 && !leaving->over ? leaving->context.master.fade.end : notes;
}

void wend_performer_queue_song(Performer *performer, Handover next)
{
    Deck *replaced = performer->next.deck;
    LoadedSong *loaded = next.deck->loaded;
    wend_batch_use(&next.deck->owner, loaded->batch);
    performer->next = next;
    atomic_store(&performer->newest, loaded);
    atomic_store(&loaded->applied, true);
    if (replaced) {
        wend_deck_release(replaced);
    }
}

// A crossfade's length is in the tempo and meter that the new song opens with.
static Tick opening_ticks(Deck *deck, Duration duration)
{
    wend_deck_read_built_ins(deck);
    const Section *section = wend_conductor_opening(&deck->conductor);
    const Tick bar = section && section->meter ? section->meter->bar : deck->context.song->bar;
    return wend_duration_ticks(duration, bar,
                               wend_tempo_scale_tempo_of(&deck->tempo_scale, section)->from);
}

void wend_performer_emit_load(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    performer->owes_load_event = false;
    wend_context_emit_text(context, WEND_EVENT_LOAD, NO_TRACK, context->song->info.title);
}

void wend_performer_emit_trim(const Performer *performer, const Trim *trim, bool jumps)
{
    wend_deck_follow_trim(performer->deck, trim, jumps);
    if (performer->leaving) {
        wend_deck_follow_trim(performer->leaving, trim, jumps);
    }
}

static void emit_trims(const Performer *performer)
{
    const Trims *trims = &performer->shared.trims;
    for (int i = 0; i < atomic_load(&trims->count); i++) {
        wend_performer_emit_trim(performer, &trims->items[i], true);
    }
}

void wend_performer_hand_over(Performer *performer)
{
    const Handover next = performer->next;
    Deck *old = performer->deck;
    wend_performer_drop_leaving(performer);
    wend_deck_take_over(next.deck, old, next.keeps_place);
    performer->deck = next.deck;
    performer->leaving = old;
    performer->ending.form_place = NOT_FOUND;
    performer->next.deck = NULL;
    atomic_store(&performer->playing, next.deck->loaded);

    const Tick length = opening_ticks(next.deck, next.over);
    const bool crosses = length > 0 && !old->jumped;
    if (inherited_until(next.deck) > 0) {
        wend_deck_stop(old, NULL); // it stays only until those notes have ended
    } else if (!crosses) {
        wend_performer_drop_leaving(performer);
    }
    wend_performer_emit_load(performer);
    emit_trims(performer);
    wend_cues_emit_pending(&next.deck->cues);
    wend_chart_emit_pending(&next.deck->chart);
    if (crosses) {
        old->context.master.equal_power = next.deck->context.master.equal_power = true;
        wend_deck_fade(old, 0, length);
        wend_deck_fade(next.deck, 0, 0);
        wend_deck_fade(next.deck, 1, length);
    }
}

void wend_performer_restore(Performer *performer, LoadedSong *loaded)
{
    Deck *old = performer->deck;
    Deck *waiting = performer->next.deck;
    Deck *deck = loaded->deck;
    wend_performer_drop_leaving(performer);
    wend_deck_emit_upcoming(old, &NO_CHANGE);
    wend_cues_clear(&old->cues);
    wend_deck_stop(old, NULL);
    wend_batch_use(&deck->owner, loaded->batch);
    wend_deck_resume(deck, old);
    performer->deck = deck;
    performer->next.deck = NULL;
    performer->ending.requested = false;
    performer->ending.faded_at = NEVER;
    performer->ending.cue = NULL;
    atomic_store(&performer->newest, loaded);
    atomic_store(&performer->playing, loaded);
    atomic_store(&loaded->applied, true);
    wend_deck_release(old);
    if (waiting) {
        wend_deck_release(waiting);
    }
    wend_performer_emit_load(performer);
    emit_trims(performer);
    wend_deck_emit_section(deck, true);
    wend_cues_emit_pending(&deck->cues);
    wend_chart_emit_pending(&deck->chart);
}

Tick wend_performer_synced_load_due(const Performer *performer, Tick from)
{
    const DeckContext *context = &performer->deck->context;
    if (!performer->next.deck || !performer->next.has_sync) {
        return NEVER;
    }
    return wend_clock_offset(&context->clock) +
           (context->clock.paused ? from
                                  : wend_grid_sync(&context->grid, performer->next.sync, from));
}
