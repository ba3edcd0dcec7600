#include "perform/dispatch.h"

#include "base/decimal.h"
#include "perform/apply.h"
#include "perform/ending.h"
#include "perform/seek.h"
#include "perform/song_change.h"

#include <string.h>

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

static void apply_load(Performer *performer, const Command *command)
{
    if (command->load_sync && performer->ending.faded_at == NEVER) {
        wend_ending_cancel(performer);
    }
    wend_performer_queue_song(
        performer, (Handover){.deck = command->loaded->deck,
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
    wend_performer_queue_song(performer, next);
}

static void apply_trim(Performer *performer, const Command *command)
{
    const DeckContext *context = &performer->deck->context;
    const Micros length = wend_clock_micros(&context->clock, command->duration);
    const Trim *trim =
        wend_trims_move(&performer->shared.trims, command->trim, context->clock.micros, length);
    if (trim) {
        wend_performer_emit_trim(performer, trim, length == 0);
    } else {
        wend_context_emit_text(context, WEND_EVENT_WARNING, NO_TRACK,
                               "trim was left out: too many different names have been trimmed");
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
        wend_performer_drop_leaving(performer);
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
    wend_ending_finish(performer, false, NULL);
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

void wend_performer_apply(Performer *performer, Command command)
{
    performer->ending.form_place = NOT_FOUND;
    if (command.verb == VERB_RESTORE) {
        wend_performer_restore(performer, command.loaded);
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
        wend_ending_finish(performer, false, "stop");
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
            wend_performer_apply(performer, *deferred.command);
            wend_batch_use(&deferred.owner, NULL);
        } else {
            performer->deferred[kept++] = deferred;
        }
    }
    performer->deferred_count = kept;
}

Tick wend_performer_deferred_due(const Performer *performer)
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

void wend_performer_apply_commands(Performer *performer, Tick now)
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
            wend_performer_apply(performer, *command);
        } else {
            apply_next(performer, command);
        }
        wend_batch_use(&batch, NULL);
    }
    apply_deferred(performer); // a seek or `resume` may have led to a sync point
}
