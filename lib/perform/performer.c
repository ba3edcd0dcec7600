#include "perform/performer.h"

#include "base/decimal.h"
#include "perform/apply.h"
#include "perform/handover.h"
#include "perform/reload.h"
#include "perform/seek.h"

#include <string.h>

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

static bool would_change(const Deck *deck, int32_t param, double value)
{
    const Params *params = &deck->params;
    if (wend_params_timer_end(params, &deck->context.clock, param) != NEVER) {
        return value != 0; // it has been cleared already
    }
    return value != params->values[BUILT_IN_COUNT + param] || params->ramps[param].active;
}

WendStatus wend_performer_set_param(Performer *performer, int32_t param, double value)
{
    const WendSong *song = performer->deck->context.song;
    if (performer->ending.finished || param < 0 || param >= song->param_names.count ||
        isnan(value)) {
        return WEND_ERROR_ARGUMENT;
    }
    const WendParamInfo *info = &song->params[param].info;
    const double scale = pow(10, PARAM_DECIMALS);
    if (info->kind == WEND_PARAM_CHOICE &&
        !(value == floor(value) && value >= 0 && value < info->choice_count)) {
        return WEND_ERROR_ARGUMENT;
    }
    value = info->kind == WEND_PARAM_FLAG ? value != 0 : round(value * scale) / scale;
    value = CLAMP(value, info->low, info->high);
    int32_t place = 0;
    while (place < performer->set_count && performer->sets[place].param != param) {
        place++;
    }
    if (place == MAX_DIRECT_SETS) {
        return WEND_ERROR_FULL;
    }
    if (place < performer->set_count || would_change(performer->deck, param, value)) {
        performer->sets[place] = (DirectSet){param, value};
        performer->set_count = MAX(performer->set_count, place + 1);
    }
    return WEND_OK;
}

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

static void drop_leaving(Performer *performer)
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

static Tick leaving_until(const Performer *performer)
{
    const Deck *leaving = performer->leaving;
    const Tick notes = inherited_until(performer->deck);
    return notes == 0 && !leaving->over ? leaving->context.master.fade.end : notes;
}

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

static bool restarts(const Command *command)
{
    return command->verb == VERB_LOAD && command->load_sync;
}

static bool ends(const Command *command)
{
    return command->verb == VERB_END || command->verb == VERB_STOP;
}

static void leave_out(const Performer *performer, const Command *command, bool warns)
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
    drop_leaving(performer);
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
        leave_out(performer, command, warns);
        warns &= ends(command) || command->verb == VERB_TRIM; // once
    }
    wend_batch_use(&batch, NULL);
    performer->ending.awaits_load = false;
    WendEvent event = wend_context_event(context, WEND_EVENT_END, NO_TRACK);
    event.text = text;
    event.end.ring_out = ring_out;
    wend_context_emit(context, &event);
}

// Ends the performance for good.
static void finish(Performer *performer, bool ring_out, const char *text)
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
    ending->awaits_load = wend_schedule_find(&performer->schedule, restarts) != NULL;
    if (!ending->awaits_load) {
        report_end(performer, true, NULL);
    }
}

// For a song that is loaded after `end`. It lasts until the next ending of a script, if any.
static void cancel_ending(Performer *performer)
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
static void check_length(Performer *performer)
{
    Ending *ending = &performer->ending;
    const DeckContext *context = &performer->deck->context;
    const bool at_limit = context->clock.now >= length_limit(ending);
    if (at_limit || (context->song->form.loops && uses_fallback(ending) && !performer->next.deck &&
                     ending->faded_at == NEVER && has_played_form(performer->deck))) {
        ending->reached_fallback = at_limit && uses_fallback(ending);
        // A length has no room for the song's ending, so its recording must not play that.
        const bool plain = context->song->ending_cue == NOT_FOUND;
        finish(performer, true, plain ? "end now" : "stop");
    }
}

// Keeps a length in bars true through changes of meter.
static void recount_length(Performer *performer)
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
static void put_off_fallback(Performer *performer)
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
    if (length > 0 && performer->leaving && leaving_until(performer) > ending->faded_at) {
        wend_deck_fade(performer->leaving, 0, length);
    }
    if (!clock->paused) {
        play_ending_cue(performer);
    }
}

static void step_ending(Performer *performer)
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
        drop_leaving(performer);
        wend_deck_emit_upcoming(deck, &NO_CHANGE);
        wend_deck_stop(deck, ending->cue);
    }
}

// A form that does not loop ends as `end now` would.
static void end_with_form(Performer *performer)
{
    const Deck *deck = performer->deck;
    if (!deck->over && !deck->context.song->form.loops && has_played_form(deck)) {
        performer->ending.requested = true;
        performer->ending.sync = performer->ending.over = (Duration){0};
        step_ending(performer);
    }
}

static Tick ending_due(const Performer *performer)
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

static void wait_for_bar_line(Performer *performer, Handover next)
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

static void apply_load(Performer *performer, const Command *command)
{
    if (command->load_sync && performer->ending.faded_at == NEVER) {
        cancel_ending(performer);
    }
    wait_for_bar_line(performer,
                      (Handover){.deck = command->loaded->deck,
                                 .over = command->duration,
                                 .has_sync = command->load_sync != NULL,
                                 .sync = command->load_sync ? *command->load_sync : (Duration){0}});
}

// An unchanged song is left alone, but a host may be waiting for its load event. One that is
// waiting to be loaded is replaced, and still starts from its beginning.
static void apply_reload(Performer *performer, const Command *command)
{
    const Handover *waiting = performer->next.deck ? &performer->next : NULL;
    const WendSong *song = command->loaded->song;
    const WendSong *newest = (waiting ? waiting->deck : performer->deck)->context.song;
    if (wend_song_equal(song, newest)) {
        performer->owes_load_event = true;
        atomic_store(&command->loaded->applied, true);
        return;
    }
    const bool same_file = strcmp(song->info.file, newest->info.file) == 0;
    Handover next =
        waiting && same_file ? *waiting : (Handover){.keeps_place = same_file && !waiting};
    next.deck = command->loaded->deck;
    wait_for_bar_line(performer, next);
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

static void emit_load(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    performer->owes_load_event = false;
    wend_context_emit_text(context, WEND_EVENT_LOAD, NO_TRACK, context->song->info.title);
}

static void announce_trim(const Performer *performer, const Trim *trim, bool jumps)
{
    wend_deck_follow_trim(performer->deck, trim, jumps);
    if (performer->leaving) {
        wend_deck_follow_trim(performer->leaving, trim, jumps);
    }
}

static void announce_trims(const Performer *performer)
{
    const Trims *trims = &performer->shared.trims;
    for (int i = 0; i < atomic_load(&trims->count); i++) {
        announce_trim(performer, &trims->items[i], true);
    }
}

static void apply_trim(Performer *performer, const Command *command)
{
    const DeckContext *context = &performer->deck->context;
    const Micros length = wend_clock_micros(&context->clock, command->duration);
    const Trim *trim =
        wend_trims_move(&performer->shared.trims, command->trim, context->clock.micros, length);
    if (trim) {
        announce_trim(performer, trim, length == 0);
    } else {
        wend_context_emit_text(context, WEND_EVENT_WARNING, NO_TRACK,
                               "trim was left out: too many different names have been trimmed");
    }
}

static void hand_over(Performer *performer)
{
    const Handover next = performer->next;
    Deck *old = performer->deck;
    if (next.has_sync) {
        cancel_ending(performer);
    }
    drop_leaving(performer);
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
        drop_leaving(performer);
    }
    emit_load(performer);
    announce_trims(performer);
    wend_cues_emit_pending(&next.deck->cues);
    wend_chart_emit_pending(&next.deck->chart);
    if (crosses) {
        old->context.master.equal_power = next.deck->context.master.equal_power = true;
        wend_deck_fade(old, 0, length);
        wend_deck_fade(next.deck, 0, 0);
        wend_deck_fade(next.deck, 1, length);
    }
}

// A restore cancels a crossfade between songs, a waiting song and an ending.
static void restore(Performer *performer, LoadedSong *loaded)
{
    Deck *old = performer->deck;
    Deck *waiting = performer->next.deck;
    Deck *deck = loaded->deck;
    drop_leaving(performer);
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
    emit_load(performer);
    announce_trims(performer);
    wend_deck_emit_section(deck, true);
    wend_cues_emit_pending(&deck->cues);
    wend_chart_emit_pending(&deck->chart);
}

// When a waiting song that has a sync point of its own takes over, from the song's time `from` on,
// on the performance's clock. Otherwise NEVER.
static Tick synced_load_due(const Performer *performer, Tick from)
{
    const DeckContext *context = &performer->deck->context;
    if (!performer->next.deck || !performer->next.has_sync) {
        return NEVER;
    }
    return wend_clock_offset(&context->clock) +
           (context->clock.paused ? from
                                  : wend_grid_sync(&context->grid, performer->next.sync, from));
}

// When the song that is playing will stop, as far as is known, in its own time; or NEVER.
static Tick expected_stop(const Performer *performer)
{
    const Ending *ending = &performer->ending;
    const DeckContext *context = &performer->deck->context;
    const Tick offset = wend_clock_offset(&context->clock);
    Tick stop = ending_due(performer);
    // A recording ends with a command. On the grid, that stands for a length which the take knew
    // of. Anywhere else it came without warning, so it must not hold back an early note now.
    const Tick scripted = ending->expected
                              ? wend_tempo_map_resolve(&performer->shared.map, ending->expected_at)
                              : NEVER;
    if (scripted > context->clock.now && scripted % SHORTEST_PERIOD == 0) {
        stop = MIN(stop, scripted);
    }
    stop = stop == NEVER ? NEVER : stop - offset;
    const Tick load = synced_load_due(performer, context->clock.song_now);
    if (load != NEVER) {
        stop = MIN(stop, load - offset);
    } else if (performer->next.deck && !performer->next.keeps_place) {
        stop = MIN(stop, wend_grid_bar_start(&context->grid, context->clock.song_now) +
                             context->grid.bar);
    }
    return stop;
}

// Drops a song that has faded out, and lets a waiting one take over at a bar line.
static void step_decks(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    if (performer->leaving && context->clock.now >= leaving_until(performer)) {
        drop_leaving(performer);
    }
    const bool may_load =
        !context->clock.paused && performer->ending.faded_at == NEVER &&
        wend_grid_bar_start(&context->grid, context->clock.song_now) == context->clock.song_now;
    const Tick synced = synced_load_due(performer, context->clock.song_now);
    if (synced != NEVER ? synced == context->clock.now : may_load && performer->next.deck) {
        hand_over(performer);
    } else if (may_load && performer->owes_load_event) {
        emit_load(performer);
    }
}

static void set_paused(Performer *performer, bool paused)
{
    if (performer->leaving) {
        wend_deck_set_paused(performer->leaving, paused);
    }
    wend_deck_set_paused(performer->deck, paused);
}

static void apply_pause(Performer *performer, const Command *command)
{
    (void)command;
    set_paused(performer, true);
}

static void apply_resume(Performer *performer, const Command *command)
{
    (void)command;
    set_paused(performer, false);
}

static Moment seek_destination(Deck *deck, const Command *command)
{
    if (command->target == NOT_FOUND) {
        return command->destination;
    }
    const char *name = command->song->sections[command->target].info.name;
    const int32_t section =
        wend_name_index_find(&deck->context.song->section_type.choices, name, strlen(name));
    return (Moment){false, section == NOT_FOUND ? NEVER : wend_seek_find_section(deck, section)};
}

static void apply_seek(Performer *performer, const Command *command)
{
    SeekPlan plan;
    const Moment destination = seek_destination(performer->deck, command);
    if (destination.value == NEVER) {
        wend_context_emit_text(&performer->deck->context, WEND_EVENT_WARNING, NO_TRACK,
                               "seek was left out: with the params as they are, the song does not "
                               "reach that section");
    } else if (wend_seek_plan(&plan, performer->deck, destination)) {
        drop_leaving(performer);
        wend_seek_apply(&plan, performer->deck);
    } else {
        wend_context_emit_text(&performer->deck->context, WEND_EVENT_WARNING, NO_TRACK,
                               "seek was left out: too many sections, mixes and clips are chosen "
                               "on the way there; seek to an earlier time");
    }
}

static void apply_end(Performer *performer, const Command *command)
{
    performer->next.has_sync = false; // the later command wins
    performer->ending.requested = true;
    performer->ending.sync = command->sync;
    performer->ending.over = command->duration;
}

static void apply_stop(Performer *performer, const Command *command)
{
    (void)command;
    finish(performer, false, NULL);
}

// Holds a command that has the prefix `next`.
static void apply_next(Performer *performer, const Command *command)
{
    if (performer->deferred_count == MAX_DEFERRED) {
        wend_context_emit_text(&performer->deck->context, WEND_EVENT_WARNING, NO_TRACK,
                               "a command was left out: too many are waiting behind next");
        return;
    }
    DeferredCommand *deferred = &performer->deferred[performer->deferred_count++];
    *deferred = (DeferredCommand){command, NULL};
    wend_batch_use(&deferred->owner, command->batch);
}

// The age that the text gives, and however long the command then took to be applied.
static Micros tap_age(const Clock *clock, const Command *command)
{
    const Batch *batch = command->batch;
    Micros age = wend_clock_micros(clock, command->duration);
    if (command->next.amount > 0) {
        return age; // it is made at its sync point
    }
    if (batch->stamped) {
        age += clock->micros - batch->stamp;
    } else if (command->at.in_micros) {
        age += clock->micros - command->at.value;
    }
    return CLAMP(age, -MAX_TAP_AGE, MAX_TAP_AGE);
}

static void apply_to_decks(Performer *performer, const Command *command, VerbDecks decks)
{
    const DeckContext *context = &performer->deck->context;
    bool applied = wend_deck_apply(performer->deck, *command);
    Deck *waiting = performer->next.deck;
    if (waiting && decks != PLAYING_ONLY && !(decks == PLAYING_OR_WAITING && applied)) {
        waiting->context.clock.now = context->clock.now;
        waiting->context.clock.micros = context->clock.micros;
        applied |= wend_deck_apply(waiting, *command);
    }
    if (decks == EVERY_DECK) {
        applied |= wend_deck_apply(performer->leaving, *command);
    }
    if (!applied) {
        wend_context_emit_text(
            context, WEND_EVENT_WARNING, NO_TRACK,
            "a command was left out: the song that is playing lacks what it names");
    }
}

static const struct {
    void (*transport)(Performer *performer, const Command *command); // or else:
    VerbDecks decks;
} dispatch[VERB_COUNT] = {
#define DECK_VERB(id, name, parser, which, ...) {.decks = (which)},
#define TRANSPORT_VERB(id, name, ...) {.transport = apply_##name},
#include "command/verbs.def"
};

static void apply_command(Performer *performer, Command command)
{
    performer->ending.form_place = NOT_FOUND;
    if (command.verb == VERB_RESTORE) {
        restore(performer, command.loaded);
        return;
    }
    const DeckContext *context = &performer->deck->context;
    WendEvent event = wend_context_event(context, WEND_EVENT_COMMAND, NO_TRACK);
    event.text = command.text;
    event.command.files = command.files;
    command = *wend_command_for(command.original, context->song);
    if (wend_command_has_age(&command)) {
        command.age = tap_age(&context->clock, &command);
        event.command.ago = (double)command.age / SECOND;
    }
    wend_context_emit_from(context, &event, command.batch);
    if (dispatch[command.verb].transport) {
        dispatch[command.verb].transport(performer, &command);
    } else {
        apply_to_decks(performer, &command, dispatch[command.verb].decks);
    }
}

static bool may_go_on(Performer *performer)
{
    if (!performer->ending.finished && !wend_watchdog_allows(&performer->shared.watchdog)) {
        finish(performer, false, "stop");
    }
    return !performer->ending.finished;
}

// A pause reaches no sync point, so what would end it does not wait.
static bool is_at_its_sync(const Command *command, const DeckContext *context)
{
    const Tick now = context->clock.song_now;
    if (command->next.amount == 0) {
        return true;
    }
    return context->clock.paused ? command->verb == VERB_RESUME || command->verb == VERB_END ||
                                       command->verb == VERB_STOP
                                 : wend_grid_sync(&context->grid, command->next, now) == now;
}

static void apply_deferred(Performer *performer)
{
    if (performer->deferred_count == 0) {
        return;
    }
    const DeckContext before = performer->deck->context; // one of them may pause or seek
    int32_t kept = 0;
    for (int32_t i = 0; i < performer->deferred_count; i++) {
        DeferredCommand deferred = performer->deferred[i];
        if (is_at_its_sync(deferred.command, &before) && may_go_on(performer)) {
            apply_command(performer, *deferred.command);
            wend_batch_use(&deferred.owner, NULL);
        } else {
            performer->deferred[kept++] = deferred;
        }
    }
    performer->deferred_count = kept;
}

static Tick deferred_due(const Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    Tick due = NEVER;
    for (int32_t i = 0; i < performer->deferred_count && !context->clock.paused; i++) {
        const Duration sync = performer->deferred[i].command->next;
        const Tick point = wend_grid_sync(&context->grid, sync, context->clock.song_now + 1);
        due = MIN(due, point + wend_clock_offset(&context->clock));
    }
    return due;
}

static void apply_direct_sets(Performer *performer)
{
    const DeckContext *context = &performer->deck->context;
    for (const DirectSet *set = performer->sets; set < performer->sets + performer->set_count;
         set++) {
        const Command command = {
            .verb = VERB_SET, .target = set->param, .song = context->song, .number = set->value};
        WendEvent event = wend_context_event(context, WEND_EVENT_COMMAND, NO_TRACK);
        event.text = "set";
        event.command.param = &context->song->params[set->param].info;
        event.command.value = set->value;
        wend_context_emit(context, &event);
        apply_to_decks(performer, &command, dispatch[VERB_SET].decks);
    }
    performer->set_count = 0;
}

static void apply_commands(Performer *performer, Tick now)
{
    Batch *batch = NULL;
    apply_deferred(performer);
    apply_direct_sets(performer);
    while (may_go_on(performer) && performer->schedule.first) {
        const Command *command =
            wend_schedule_take(&performer->schedule, &performer->shared.map, now, &batch);
        if (!command) {
            break;
        }
        if (is_at_its_sync(command, &performer->deck->context)) {
            apply_command(performer, *command);
        } else {
            apply_next(performer, command);
        }
        wend_batch_use(&batch, NULL);
    }
    apply_deferred(performer); // a seek or `resume` may have led to a sync point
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
    check_length(performer);
    apply_commands(performer, tick);
    if (!ending->finished) {
        step_ending(performer);
    }
    if (!ending->finished) {
        step_decks(performer);
        end_with_form(performer);
    }
    if (!ending->finished &&
        synced_load_due(performer, performer->deck->context.clock.song_now) == tick) {
        hand_over(performer); // the form's end has brought it forward
    }
    if (!ending->finished) {
        on_each_deck(performer, wend_deck_arrange);
        performer->deck->stops_at = expected_stop(performer);
        on_each_deck(performer, wend_deck_play);
        recount_length(performer);
        put_off_fallback(performer);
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
    Tick due = earlier(ending_due(performer), wend_deck_due(performer->deck));
    due = earlier(due, synced_load_due(performer, performer->deck->context.clock.song_now + 1));
    due = earlier(due, wend_schedule_due(&performer->schedule, &performer->shared.map));
    due = earlier(due, deferred_due(performer));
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

static void restart(Performer *performer, const Command *load)
{
    while (performer->deferred_count > 0) {
        wend_batch_use(&performer->deferred[--performer->deferred_count].owner, NULL);
    }
    performer->ending.finished = performer->ending.awaits_load = false;
    apply_command(performer, *load);
    hand_over(performer);
    decide(performer, performer->deck->context.clock.now);
}

static Tick set_length(const Ending *ending)
{
    return MIN(ending->by_bars, ending->by_repeats);
}

// The song's own time stands still.
static void decide_after_end(Performer *performer, Tick tick)
{
    Ending *ending = &performer->ending;
    Clock *clock = &performer->deck->context.clock;
    clock->now = tick;
    clock->micros = wend_tempo_map_micros(clock->map, tick);
    ending->may_restart &= tick < set_length(ending);
    if (ending->awaits_load && !ending->may_restart) {
        finish(performer, true, "stop");
    }
    Batch *batch = NULL;
    for (const Command *command;
         ending->finished &&
         (command = wend_schedule_take(&performer->schedule, clock->map, tick, &batch));) {
        if (ending->may_restart && restarts(command)) {
            restart(performer, command);
        } else if (command->verb == VERB_TRIM ||
                   (command->verb == VERB_STOP && ending->awaits_load)) {
            apply_command(performer, *command);
        } else {
            leave_out(performer, command, true);
        }
    }
    wend_batch_use(&batch, NULL);
}

static Tick next_decision_after_end(const Performer *performer)
{
    const Tick due =
        earlier(wend_schedule_due(&performer->schedule, &performer->shared.map),
                performer->ending.awaits_load ? set_length(&performer->ending) : NEVER);
    return MAX(due, performer->horizon);
}

void wend_performer_run(Performer *performer, Micros until)
{
    bool decided = false;
    for (;;) {
        const bool finished = performer->ending.finished;
        const Tick stop = wend_tempo_map_tick(&performer->shared.map, until);
        const Tick decision = (finished ? next_decision_after_end : next_decision)(performer);
        for (Tick tick; !finished && (tick = next_note(performer)) < earlier(decision, stop);) {
            wend_deck_play_notes(performer->deck, tick);
            performer->horizon = tick + 1;
        }
        if (decision >= stop) {
            performer->horizon = MAX(performer->horizon, stop);
            break;
        }
        (finished ? decide_after_end : decide)(performer, decision);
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
