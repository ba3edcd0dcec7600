#include "perform/apply.h"

#include "perform/gameplay.h"
#include "perform/harmony.h"

#include <string.h>

static void apply_go(Deck *deck, const Command *command)
{
    if (wend_walker_go(&deck->walker, command->route)) {
        deck->route_command = command->original;
        wend_batch_use(&deck->route_owner, command->batch);
    } else {
        wend_context_emit_text(&deck->context, WEND_EVENT_WARNING, NO_TRACK,
                               "go was left out: no path leads there from where the walker is");
    }
}

// A trigger that is already true after a seek does not fire, but one that this makes true does.
static void apply_set(Deck *deck, const Command *command)
{
    const DeckContext *context = &deck->context;
    if (command->duration.amount > 0) {
        wend_params_ramp(&deck->params, &context->clock, command->target, command->number,
                         command->duration);
        return;
    }
    const bool after_jump = deck->jumped && !context->standby && context->clock.now > 0;
    bool before[WEND_MAX_TRACKS];
    if (after_jump) {
        wend_deck_read_built_ins(deck);
        wend_cues_read(&deck->cues, before);
    }
    wend_params_set(&deck->params, &context->clock, command->target, command->number);
    if (after_jump) {
        wend_cues_rearm_turned(&deck->cues, before);
    }
}

// A flag still held from the last pulse is cleared first, so that its triggers fire again.
static void apply_pulse(Deck *deck, const Command *command)
{
    wend_deck_read_built_ins(deck);
    deck->params.values[BUILT_IN_COUNT + command->target] = 0;
    wend_cues_rearm(&deck->cues);
    wend_conductor_rearm(&deck->conductor);
    wend_params_pulse(&deck->params, &deck->context.clock, command->target);
}

static void apply_direction(Deck *deck, const Command *command)
{
    TrackState *track = &deck->tracks[command->target];
    if (track->front->cursor.generator || track->front->cursor.plays_tune) {
        wend_context_emit_text(track->context, WEND_EVENT_WARNING, track->index,
                               "direction does nothing to generated phrases");
    }
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        wend_clip_cursor_set_direction(&instance->cursor, command->direction,
                                       wend_track_now(track));
    }
    wend_track_request_seek(track, SEEK_NEXT_NOTE);
}

static void apply_steps(Deck *deck, const Command *command)
{
    wend_track_set_steps(&deck->tracks[command->target], command);
}

static void apply_key(Deck *deck, const Command *command)
{
    wend_keyboard_key(&deck->keyboard, command);
}

static void apply_control(Deck *deck, const Command *command)
{
    wend_keyboard_control(&deck->keyboard, command);
}

static void apply_record(Deck *deck, const Command *command)
{
    if (!deck->over) {
        wend_recorder_arm(&deck->keyboard.recorder, &deck->tracks[command->target], command);
    }
}

static void apply_volume(Deck *deck, const Command *command)
{
    DeckContext *context = &deck->context;
    const Tick length = wend_clock_ticks(&context->clock, command->duration);
    if (command->target != EVERY_TRACK) {
        wend_track_gain_set(&deck->tracks[command->target].gain, command->number, length);
        return;
    }
    wend_ramp_move(&context->master.volume, context->clock.now, command->number, length);
    context->master.has_volume = true;
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        wend_track_gain_changed(&track->gain, length);
    }
}

static void apply_cue(Deck *deck, const Command *command)
{
    if (!deck->over) {
        const Duration sync = deck->context.song->tracks[command->target].sync;
        wend_cues_schedule(&deck->cues, command->target, sync, WEND_REASON_COMMAND);
    }
}

static void apply_turn(Deck *deck, const Command *command)
{
    (void)command;
    wend_walker_turn(&deck->walker);
}

static void apply_at(Deck *deck, const Command *command)
{
    wend_walker_head_for(&deck->walker, command->target, command->number);
}

static bool takes_input(const Deck *deck)
{
    return !deck->context.clock.paused && !deck->over;
}

static void apply_move(Deck *deck, const Command *command)
{
    (void)command;
    if (takes_input(deck)) {
        wend_deck_walk(deck, deck->context.clock.song_now);
    }
}

static void apply_tap(Deck *deck, const Command *command)
{
    if (takes_input(deck)) {
        wend_deck_tap(deck, command->target, command->age);
    }
}

static void apply_release(Deck *deck, const Command *command)
{
    wend_chart_release(&deck->chart, command->target);
}

static void apply_auto(Deck *deck, const Command *command)
{
    deck->judge.automatic = command->on;
}

static void apply_scale(Deck *deck, const Command *command)
{
    wend_tempo_scale_command_scale(&deck->tempo_scale, command, command->batch);
}

static void apply_chord(Deck *deck, const Command *command)
{
    wend_harmony_command(&deck->context, command);
}

static void apply_tempo(Deck *deck, const Command *command)
{
    wend_tempo_scale_command_tempo(&deck->tempo_scale, (Tempo)command->number, command->duration);
}

static void apply_octave(Deck *deck, const Command *command)
{
    deck->tracks[command->target].has_octave = true;
    deck->tracks[command->target].octave = (int32_t)command->number;
}

static void apply_transpose(Deck *deck, const Command *command)
{
    int32_t *steps = command->target == EVERY_TRACK ? &deck->context.transpose
                                                    : &deck->tracks[command->target].transpose;
    *steps = (int32_t)command->number;
}

static void apply_mute(Deck *deck, const Command *command)
{
    deck->tracks[command->target].muted = true;
    wend_deck_update_silences(deck);
}

static void apply_unmute(Deck *deck, const Command *command)
{
    deck->tracks[command->target].muted = false;
    wend_deck_update_silences(deck);
}

static void apply_solo(Deck *deck, const Command *command)
{
    if (command->solo.change == SOLO_ONLY) {
        wend_deck_clear_solo(deck);
    }
    for (const char *const *name = command->solo.names; name && *name; name++) {
        const int32_t track =
            wend_name_index_find(&deck->context.song->track_names, *name, strlen(*name));
        if (track != NOT_FOUND) {
            deck->tracks[track].soloed = command->solo.change != SOLO_REMOVE;
        }
    }
    wend_deck_update_silences(deck);
}

static void apply_unsolo(Deck *deck, const Command *command)
{
    (void)command;
    wend_deck_clear_solo(deck);
    wend_deck_update_silences(deck);
}

bool wend_deck_apply(Deck *deck, Command command)
{
    static void (*const appliers[VERB_COUNT])(Deck *, const Command *) = {
#define DECK_VERB(id, name, ...) [VERB_##id] = apply_##name,
#include "command/verbs.def"
    };
    const bool bound = deck && wend_command_rebind(&command, deck->context.song);
    if (bound) {
        appliers[command.verb](deck, &command);
    }
    return bound;
}
