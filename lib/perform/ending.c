#include "perform/ending.h"

#include "perform/song_change.h"

static bool uses_fallback(const Ending *ending)
{
    return ending->fallback != NEVER && MIN(ending->by_bars, ending->by_repeats) == NEVER &&
           !ending->expected;
}

static Tick length_limit(const Ending *ending)
{
    return uses_fallback(ending) ? ending->fallback : MIN(ending->by_bars, ending->by_repeats);
}

Tick wend_performer_expected_end(const Performer *performer)
{
    const Ending *ending = &performer->ending;
    const Tick scripted = ending->expected
                              ? wend_tempo_map_resolve(&performer->shared.map, ending->expected_at)
                              : NEVER;
    const Tick limit = MIN(length_limit(ending), scripted);
    const Deck *deck = performer->deck;
    const SongForm *form = &deck->context.song->form;
    if (!form->count || (form->loops && !uses_fallback(ending))) {
        return limit;
    }
    const Clock *clock = &deck->context.clock;
    const Tick form_end = clock->now + wend_conductor_form_left(&deck->conductor, clock->song_now);
    return uses_fallback(ending) ? form_end : MIN(limit, form_end);
}

static bool ends(const Command *command)
{
    return command->verb == VERB_END || command->verb == VERB_STOP;
}

void wend_ending_leave_out(const Performer *performer, const Command *command, bool warns)
{
    if (command->verb == VERB_LOAD || command->verb == VERB_RELOAD ||
        command->verb == VERB_RESTORE) {
        atomic_store(&command->loaded->applied, true);
    }
    if (warns && !ends(command) && command->verb != VERB_TRIM) {
        wend_context_emit_text(&performer->deck->context, WEND_EVENT_WARNING, NO_TRACK,
                               performer->ending.may_restart
                                   ? "a command was left out: the song has ended, and only `load "
                                     "SONG now` starts the music again"
                                   : "a command was left out: the performance has ended");
    }
}

static void stop_music(Performer *performer)
{
    wend_tempo_scale_emit_changes(&performer->deck->tempo_scale);
    wend_performer_drop_leaving(performer);
    wend_deck_stop(performer->deck, NULL);
    performer->ending.finished = true;
    performer->set_count = 0;
}

// Drops the commands to come. `text` is what a recording needs to end here too, or null.
static void report_end(Performer *performer, bool ring_out, const char *text)
{
    const DeckContext *context = &performer->deck->context;
    Batch *batch = NULL;
    bool warns = performer->ending.may_restart;
    for (const Command *command;
         (command = wend_schedule_take(&performer->schedule, &performer->shared.map, NEVER - 1,
                                       &batch));) {
        wend_ending_leave_out(performer, command, warns);
        warns &= ends(command) || command->verb == VERB_TRIM; // once
    }
    wend_batch_use(&batch, NULL);
    performer->ending.awaits_load = false;
    WendEvent event = wend_context_event(context, WEND_EVENT_END, NO_TRACK);
    event.text = text;
    event.end.ring_out = ring_out;
    wend_context_emit(context, &event);
}

void wend_ending_finish(Performer *performer, bool ring_out, const char *text)
{
    stop_music(performer);
    performer->ending.may_restart = false;
    report_end(performer, ring_out, text);
}

// Ends the song, after which another may be loaded. One that is waiting takes over now.
static void end_song(Performer *performer)
{
    Ending *ending = &performer->ending;
    if (performer->next.deck && performer->next.has_sync) {
        performer->next.sync = (Duration){0};
        return;
    }
    stop_music(performer);
    ending->may_restart = true;
    ending->awaits_load = wend_schedule_find(&performer->schedule, wend_command_restarts) != NULL;
    if (!ending->awaits_load) {
        report_end(performer, true, NULL);
    }
}

void wend_ending_cancel(Performer *performer)
{
    Ending *ending = &performer->ending;
    if (!ending->requested && ending->faded_at == NEVER) {
        return;
    }
    const Command *next = wend_schedule_find(&performer->schedule, ends);
    ending->expected = next != NULL;
    ending->expected_at = next ? next->at : ending->expected_at;
    if (ending->fallback != NEVER) {
        ending->fallback = performer->deck->context.clock.now + ending->fallback_bars * ending->bar;
    }
    ending->requested = false;
    ending->faded_at = NEVER;
    ending->cue = NULL;
}

static bool has_played_form(const Deck *deck)
{
    const Clock *clock = &deck->context.clock;
    return !clock->paused && clock->song_now >= wend_conductor_form_end(&deck->conductor);
}

// In place of the fallback, a form that loops is played once through.
void wend_ending_check_length(Performer *performer)
{
    Ending *ending = &performer->ending;
    const DeckContext *context = &performer->deck->context;
    const bool at_limit = context->clock.now >= length_limit(ending);
    if (at_limit || (context->song->form.loops && uses_fallback(ending) && !performer->next.deck &&
                     ending->faded_at == NEVER && has_played_form(performer->deck))) {
        ending->reached_fallback = at_limit && uses_fallback(ending);
        // A length has no room for the song's ending, so its recording must not play that.
        const bool plain = context->song->ending_cue == NOT_FOUND;
        wend_ending_finish(performer, true, plain ? "end now" : "stop");
    }
}

void wend_ending_recount_length(Performer *performer)
{
    Ending *ending = &performer->ending;
    const Clock *clock = &performer->deck->context.clock;
    if (clock->bar != ending->bar) {
        ending->by_bars = wend_rebar(ending->by_bars, clock->now, ending->bar, clock->bar);
        ending->fallback = wend_rebar(ending->fallback, clock->now, ending->bar, clock->bar);
        ending->bar = clock->bar;
    }
}

// A form has its own length. The fallback only ends one that is held up for good, by a pause or by
// a section that has cut in, so it is put off while the form moves on or commands are to come.
void wend_ending_put_off_fallback(Performer *performer)
{
    Ending *ending = &performer->ending;
    const Conductor *conductor = &performer->deck->conductor;
    const WendSong *song = conductor->song;
    if (!song->form.count || ending->fallback == NEVER ||
        (ending->form_place == conductor->form_place && !performer->schedule.first)) {
        return;
    }
    const Section *section = &song->sections[song->form.sections[conductor->form_place]];
    const int64_t bars = (int64_t)section->info.bars + ending->fallback_bars;
    ending->form_place = conductor->form_place;
    ending->fallback = performer->deck->context.clock.now + bars * ending->bar;
}

static void play_ending_cue(Performer *performer)
{
    Deck *deck = performer->deck;
    const int32_t cue = deck->context.song->ending_cue;
    if (cue != NOT_FOUND && !performer->ending.cue) {
        performer->ending.cue = &deck->tracks[cue];
        performer->ending.cue->gain.unfaded = true;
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
        wend_performer_leaving_until(performer) > ending->faded_at) {
        wend_deck_fade(performer->leaving, 0, length);
    }
    if (!clock->paused) {
        play_ending_cue(performer);
    }
}

void wend_ending_step(Performer *performer)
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
        end_song(performer);
    } else if (!deck->over) {
        wend_performer_drop_leaving(performer);
        wend_deck_emit_upcoming(deck, &NO_CHANGE);
        wend_deck_stop(deck, ending->cue);
    }
}

void wend_ending_follow_form(Performer *performer)
{
    const Deck *deck = performer->deck;
    if (!deck->over && !deck->context.song->form.loops && has_played_form(deck)) {
        performer->ending.requested = true;
        performer->ending.sync = performer->ending.over = (Duration){0};
        wend_ending_step(performer);
    }
}

Tick wend_ending_due(const Performer *performer)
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

Tick wend_ending_expected_stop(const Performer *performer)
{
    const Ending *ending = &performer->ending;
    const DeckContext *context = &performer->deck->context;
    const Tick offset = wend_clock_offset(&context->clock);
    Tick stop = wend_ending_due(performer);
    // A recording ends with a command. On the grid, that stands for a length which the take knew
    // of. Anywhere else it came without warning, so it must not hold back an early note now.
    const Tick scripted = ending->expected
                              ? wend_tempo_map_resolve(&performer->shared.map, ending->expected_at)
                              : NEVER;
    if (scripted > context->clock.now && scripted % SHORTEST_PERIOD == 0) {
        stop = MIN(stop, scripted);
    }
    stop = stop == NEVER ? NEVER : stop - offset;
    const Tick load = wend_performer_synced_load_due(performer, context->clock.song_now);
    if (load != NEVER) {
        stop = MIN(stop, load - offset);
    } else if (performer->next.deck && !performer->next.keeps_place) {
        stop = MIN(stop, wend_grid_bar_start(&context->grid, context->clock.song_now) +
                             context->grid.bar);
    }
    return stop;
}

Tick wend_ending_given_length(const Ending *ending)
{
    return MIN(ending->by_bars, ending->by_repeats);
}
