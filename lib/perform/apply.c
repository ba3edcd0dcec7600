#include "perform/apply.h"

static void go(Deck *deck, const Command *command, Batch *batch)
{
    if (wend_walker_go(&deck->walker, command->route)) {
        deck->route_command = command->original;
        wend_batch_use(&deck->route_owner, batch);
    } else {
        wend_context_emit_text(&deck->context, WEND_EVENT_WARNING, NO_TRACK,
                               "go was left out: no path leads there from where the walker is");
    }
}

// A trigger that is already true after a seek does not fire, but one that this makes true does.
static void set(Deck *deck, int32_t param, double value)
{
    const DeckContext *context = &deck->context;
    const bool after_jump = deck->jumped && !context->standby && context->clock.now > 0;
    bool before[WEND_MAX_TRACKS];
    if (after_jump) {
        wend_deck_read_built_ins(deck);
        wend_cues_read(&deck->cues, before);
    }
    wend_params_set(&deck->params, &context->clock, param, value);
    if (after_jump) {
        wend_cues_rearm_turned(&deck->cues, before);
    }
}

// A flag still held from the last pulse is cleared first, so that its triggers fire again.
static void pulse(Deck *deck, int32_t param)
{
    wend_deck_read_built_ins(deck);
    deck->params.values[BUILT_IN_COUNT + param] = 0;
    wend_cues_rearm(&deck->cues);
    wend_conductor_rearm(&deck->conductor);
    wend_params_pulse(&deck->params, &deck->context.clock, param);
}

static void change_direction(TrackState *track, Direction direction)
{
    if (track->front->cursor.generator) {
        wend_context_emit_text(track->context, WEND_EVENT_WARNING, track->index,
                               "direction does nothing to generated phrases");
    }
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        wend_clip_cursor_set_direction(&instance->cursor, direction, wend_track_now(track));
    }
    wend_track_request_seek(track, SEEK_NEXT_NOTE);
}

static void change_steps(TrackState *track, const Command *command, Batch *batch)
{
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        wend_clip_cursor_set_steps(&instance->cursor, command->steps);
    }
    track->steps_command = command->original;
    wend_batch_use(&track->steps_owner, batch);
    wend_track_request_seek(track, SEEK_NEXT_NOTE);
}

static void change_volume(Deck *deck, const Command *command)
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

static void apply_to_gameplay(Deck *deck, const Command *command, Batch *batch, Micros age)
{
    const Clock *clock = &deck->context.clock;
    const bool playing = !clock->paused && !deck->over;
    switch (command->verb) {
    case VERB_GO:
        go(deck, command, batch);
        break;
    case VERB_TURN:
        wend_walker_turn(&deck->walker);
        break;
    case VERB_AT:
        wend_walker_head_for(&deck->walker, command->target, command->number);
        break;
    case VERB_MOVE:
        if (playing) {
            wend_deck_walk(deck, clock->song_now);
        }
        break;
    case VERB_TAP:
        if (playing) {
            wend_deck_tap(deck, command->target, age);
        }
        break;
    case VERB_RELEASE:
        wend_chart_release(&deck->chart, command->target);
        break;
    case VERB_AUTO:
        deck->judge.automatic = command->on;
        break;
    default:
        break;
    }
}

static void apply_to_music(Deck *deck, const Command *command, Batch *batch)
{
    const int32_t target = command->target;
    switch (command->verb) {
    case VERB_SET:
        set(deck, target, command->number);
        break;
    case VERB_PULSE:
        pulse(deck, target);
        break;
    case VERB_CUE:
        if (!deck->over) {
            wend_cues_schedule(&deck->cues, target, deck->context.song->tracks[target].sync,
                               WEND_REASON_COMMAND);
        }
        break;
    case VERB_SCALE:
        wend_tempo_scale_command_scale(&deck->tempo_scale, command, batch);
        break;
    case VERB_TEMPO:
        wend_tempo_scale_command_tempo(&deck->tempo_scale, (Tempo)command->number,
                                       command->duration);
        break;
    case VERB_OCTAVE:
        deck->tracks[target].has_octave = true;
        deck->tracks[target].octave = (int32_t)command->number;
        break;
    case VERB_DIRECTION:
        change_direction(&deck->tracks[target], command->direction);
        break;
    case VERB_STEPS:
        change_steps(&deck->tracks[target], command, batch);
        break;
    case VERB_MUTE:
    case VERB_UNMUTE:
        deck->tracks[target].muted = command->verb == VERB_MUTE;
        wend_deck_update_silences(deck);
        break;
    case VERB_SOLO:
        deck->solo = target;
        wend_deck_update_silences(deck);
        break;
    case VERB_VOLUME:
        change_volume(deck, command);
        break;
    default:
        break;
    }
}

void wend_deck_apply(Deck *deck, const Command *command, Batch *batch, Micros age)
{
    // Each takes its own verbs and passes over the rest.
    apply_to_gameplay(deck, command, batch, age);
    apply_to_music(deck, command, batch);
}
