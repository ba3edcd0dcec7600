// The commands that move the performance as a whole, and which song the others are for.
#include "perform/performer.h"

#include <string.h>

void wend_performer_drop_leaving(Performer *performer)
{
    if (performer->leaving) {
        wend_deck_stop(performer->leaving, NULL);
        wend_deck_release(performer->leaving);
        performer->leaving = NULL;
    }
}

static void load(Performer *performer, const Command *command, Batch *batch)
{
    Deck *replaced = performer->next.deck;
    Deck *deck = command->loading->deck;
    const bool same_file =
        strcmp(deck->context.song->info.file, performer->deck->context.song->info.file) == 0;
    wend_batch_use(&deck->owner, batch);
    performer->next =
        (Handover){deck, command->duration, command->verb == VERB_RELOAD && same_file};
    atomic_store(&performer->newest, command->loading);
    atomic_store(&command->loading->applied, true);
    if (replaced) {
        wend_deck_release(replaced);
    }
}

// A fade is measured as the new song opens, which is what will be heard.
static Tick opening_ticks(Deck *deck, Duration duration)
{
    wend_deck_read_built_ins(deck);
    const Section *section = wend_conductor_opening(&deck->conductor);
    const Tick bar = section && section->meter ? section->meter->bar : deck->context.song->bar;
    return wend_duration_ticks(duration, bar,
                               wend_tempo_scale_tempo_of(&deck->tempo_scale, section)->from);
}

static void hand_over(Performer *performer)
{
    const Handover next = performer->next;
    Deck *old = performer->deck;
    wend_performer_drop_leaving(performer);
    wend_deck_take_over(next.deck, old, next.keeps_place);
    performer->deck = next.deck;
    performer->leaving = old;
    performer->next.deck = NULL;
    atomic_store(&performer->playing, next.deck->loaded);

    const Tick length = opening_ticks(next.deck, next.over);
    if (length == 0 || old->jumped) {
        wend_performer_drop_leaving(performer);
    }
    wend_context_emit_text(&next.deck->context, WEND_EVENT_LOAD, NO_TRACK,
                           next.deck->context.song->info.title);
    wend_cues_emit_pending(&next.deck->cues);
    if (performer->leaving) {
        old->context.master.equal_power = next.deck->context.master.equal_power = true;
        wend_deck_fade(old, 0, length);
        wend_deck_fade(next.deck, 0, 0);
        wend_deck_fade(next.deck, 1, length);
    }
}

// Whatever was under way gives way: a fade between songs, a song that waits, and an ending.
static void restore(Performer *performer, LoadedSong *loaded, Batch *batch)
{
    Deck *old = performer->deck;
    Deck *waiting = performer->next.deck;
    Deck *deck = loaded->deck;
    wend_performer_drop_leaving(performer);
    wend_deck_emit_upcoming(old, &NO_CHANGE);
    wend_cues_clear(&old->cues);
    wend_deck_stop(old, NULL);
    wend_batch_use(&deck->owner, batch);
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
    wend_context_emit_text(&deck->context, WEND_EVENT_LOAD, NO_TRACK,
                           deck->context.song->info.title);
    wend_deck_emit_section(deck, true);
    wend_cues_emit_pending(&deck->cues);
    wend_chart_emit_pending(&deck->chart);
}

void wend_performer_step_decks(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    if (performer->leaving && context->clock.now >= performer->leaving->context.master.fade.end) {
        wend_performer_drop_leaving(performer);
    }
    if (performer->next.deck && !context->clock.paused && performer->ending.faded_at == NEVER &&
        wend_grid_bar_start(&context->grid, context->clock.song_now) == context->clock.song_now) {
        hand_over(performer);
    }
}

static void set_paused(Deck *deck, bool paused)
{
    if (deck && paused != deck->context.clock.paused) {
        if (paused) {
            wend_deck_interrupt(deck);
        }
        deck->context.clock.paused = paused;
        deck->transport_reported = false;
    }
}

// False if it is no command of the transport's.
static bool apply_to_transport(Performer *performer, const Command *command, Batch *batch)
{
    switch (command->verb) {
    case VERB_PAUSE:
    case VERB_RESUME:
        set_paused(performer->leaving, command->verb == VERB_PAUSE);
        set_paused(performer->deck, command->verb == VERB_PAUSE);
        return true;
    case VERB_SEEK:
        wend_performer_drop_leaving(performer);
        wend_deck_seek(performer->deck, command->destination);
        return true;
    case VERB_LOAD:
    case VERB_RELOAD:
        load(performer, command, batch);
        return true;
    case VERB_END:
        performer->ending.requested = true;
        performer->ending.sync = command->sync;
        performer->ending.over = command->duration;
        return true;
    case VERB_STOP:
        wend_performer_finish(performer, false, NULL);
        return true;
    default:
        return false;
    }
}

// The age that the text gives, and however long the command then took to be applied.
static Micros tap_age(const Clock *clock, const Command *command, const Batch *batch)
{
    Micros age = wend_clock_micros(clock, command->duration);
    if (batch->stamped) {
        age += clock->micros - batch->stamp;
    } else if (command->at.in_micros) {
        age += clock->micros - command->at.value;
    }
    return CLAMP(age, -MAX_TAP_AGE, MAX_TAP_AGE);
}

static bool apply_to_deck(Deck *deck, Command command, Batch *batch, Micros age)
{
    const bool bound = deck && wend_command_rebind(&command, deck->context.song);
    if (bound) {
        wend_deck_apply(deck, &command, batch, age);
    }
    return bound;
}

static bool is_of_the_mix(Verb verb)
{
    return verb == VERB_MUTE || verb == VERB_UNMUTE || verb == VERB_SOLO || verb == VERB_VOLUME;
}

// A song that waits takes what is said to it, so that it starts as it should. What happens at a
// moment, such as a tap, is for the one that is playing.
static bool is_for_waiting_song(const Command *command, bool was_applied)
{
    switch (command->verb) {
    case VERB_TURN:
    case VERB_MOVE:
    case VERB_TAP:
    case VERB_RELEASE:
        return false;
    case VERB_CUE:
        return !was_applied;
    default:
        return true;
    }
}

void wend_performer_apply(Performer *performer, const Command *command, Batch *batch)
{
    if (command->verb == VERB_RESTORE) {
        restore(performer, command->loading, batch);
        return;
    }
    const DeckContext *context = &performer->deck->context;
    const Micros age = command->verb == VERB_TAP ? tap_age(&context->clock, command, batch) : 0;
    WendEvent event = wend_context_event(context, WEND_EVENT_COMMAND, NO_TRACK);
    event.text = command->text;
    event.command.ago = (double)age / SECOND;
    wend_context_emit_from(context, &event, batch);
    if (apply_to_transport(performer, command, batch)) {
        return;
    }
    bool applied = apply_to_deck(performer->deck, *command, batch, age);
    Deck *waiting = performer->next.deck;
    if (waiting && is_for_waiting_song(command, applied)) {
        waiting->context.clock.now = context->clock.now;
        waiting->context.clock.micros = context->clock.micros;
        applied |= apply_to_deck(waiting, *command, batch, age);
    }
    if (is_of_the_mix(command->verb)) {
        applied |= apply_to_deck(performer->leaving, *command, batch, age);
    }
    if (!applied) {
        wend_context_emit_text(
            context, WEND_EVENT_WARNING, NO_TRACK,
            "a command was left out: the song that is playing lacks what it names");
    }
}
