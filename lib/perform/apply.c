// Carrying out commands.
#include "perform/performer.h"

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

static void tap(Performer *performer, int32_t lane, Micros age)
{
    wend_performer_reward(performer, lane == NO_LANE
                                         ? wend_judge_tap(&performer->judge, &performer->stage, age)
                                         : wend_chart_tap(&performer->chart, lane, age));
}

static void go(Performer *performer, const Route *route, Batch *batch)
{
    if (wend_walker_go(&performer->walker, route)) {
        wend_batch_use(&performer->route_owner, batch);
    } else {
        wend_stage_say(&performer->stage, WEND_EVENT_WARNING, NO_TRACK,
                       "go was left out: no path leads there from where the walker is");
    }
}

static void change_direction(Part *part, Direction direction)
{
    wend_reel_set_direction(&part->reel, direction, wend_part_now(part));
    wend_part_cue(part, FROM_NEXT_NOTE);
}

static void change_steps(Part *part, const Steps *steps, Batch *batch)
{
    wend_reel_set_steps(&part->reel, steps);
    wend_batch_use(&part->steps_owner, batch);
    wend_part_cue(part, FROM_NEXT_NOTE);
}

// A solo is heard even if it is muted.
static void update_silences(Performer *performer)
{
    for (Part *part = performer->parts; part < performer->parts + performer->part_count; part++) {
        const int32_t solo = performer->solo;
        wend_part_silence(part, solo == EVERY_TRACK ? part->muted : solo != part->index);
    }
}

static void change_volume(Performer *performer, const Command *command)
{
    const Clock *clock = &performer->stage.clock;
    const Tick length = wend_clock_ticks(clock, command->duration);
    const bool all = command->target == EVERY_TRACK;
    Fader *fader = all ? &performer->master : &performer->parts[command->target].fader;
    wend_ramp_move(&fader->volume, clock->now, command->number, length);
    fader->has_volume = true;
    for (int32_t i = 0; i < performer->part_count; i++) {
        if (all || i == command->target) {
            performer->parts[i].volume_commanded |= !all;
            wend_part_touch_gain(&performer->parts[i], length);
        }
    }
}

// Ends every note; whatever is under way when the song next plays is struck again.
static void break_off(Performer *performer)
{
    wend_performer_release_all(performer);
    for (int32_t i = 0; i < performer->part_count; i++) {
        wend_part_cue(&performer->parts[i], FROM_NOTES_UNDER_WAY);
    }
}

static void seek(Performer *performer, Moment destination)
{
    break_off(performer);
    wend_clock_seek(&performer->stage.clock, destination);
    wend_judge_restart(&performer->judge, &performer->stage.clock);
    wend_strides_clear(&performer->strides);
    wend_chart_clear(&performer->chart);
    performer->fresh_start = true;
}

static void apply_to_player(Performer *performer, const Command *command, Batch *batch, Micros age)
{
    const Stage *stage = &performer->stage;
    switch (command->verb) {
    case VERB_GO:
        go(performer, command->route, batch);
        break;
    case VERB_TURN:
        wend_walker_turn(&performer->walker);
        break;
    case VERB_AT:
        wend_walker_head_for(&performer->walker, command->target, command->number);
        break;
    case VERB_MOVE:
        if (!stage->clock.paused) {
            wend_performer_walk(performer, stage->clock.song_now);
        }
        break;
    case VERB_TAP:
        if (!stage->clock.paused) {
            tap(performer, command->target, age);
        }
        break;
    case VERB_RELEASE:
        wend_chart_release(&performer->chart, command->target);
        break;
    case VERB_AUTO:
        performer->judge.automatic = command->on;
        break;
    default:
        break;
    }
}

static void apply_to_music(Performer *performer, const Command *command, Batch *batch)
{
    Clock *clock = &performer->stage.clock;
    switch (command->verb) {
    case VERB_SET:
        wend_params_set(&performer->params, clock, command->target, command->number);
        break;
    case VERB_PULSE:
        wend_params_pulse(&performer->params, clock, command->target);
        break;
    case VERB_SCALE:
        performer->stage.scale = command->scale;
        performer->scale_announced = false;
        wend_batch_use(&performer->scale_owner, batch);
        break;
    case VERB_TEMPO:
        wend_clock_set_tempo(clock, (Tempo)command->number, command->duration);
        break;
    case VERB_OCTAVE:
        performer->parts[command->target].has_octave = true;
        performer->parts[command->target].octave = (int32_t)command->number;
        break;
    case VERB_DIRECTION:
        change_direction(&performer->parts[command->target], command->direction);
        break;
    case VERB_STEPS:
        change_steps(&performer->parts[command->target], command->steps, batch);
        break;
    case VERB_MUTE:
    case VERB_UNMUTE:
        performer->parts[command->target].muted = command->verb == VERB_MUTE;
        update_silences(performer);
        break;
    case VERB_SOLO:
        performer->solo = command->target;
        update_silences(performer);
        break;
    case VERB_VOLUME:
        change_volume(performer, command);
        break;
    default:
        break;
    }
}

static void apply_to_transport(Performer *performer, const Command *command)
{
    Clock *clock = &performer->stage.clock;
    switch (command->verb) {
    case VERB_PAUSE:
        break_off(performer);
        clock->paused = true;
        break;
    case VERB_RESUME:
        clock->paused = false;
        break;
    case VERB_SEEK:
        seek(performer, command->destination);
        break;
    case VERB_END:
        performer->ending.called = true;
        performer->ending.sync = wend_clock_ticks(clock, command->sync);
        performer->ending.over = command->duration;
        break;
    case VERB_STOP:
        wend_performer_finish(performer, false, NULL);
        break;
    default:
        break;
    }
}

void wend_performer_apply(Performer *performer, const Command *command, Batch *batch)
{
    const Stage *stage = &performer->stage;
    const Micros age = command->verb == VERB_TAP ? tap_age(&stage->clock, command, batch) : 0;
    WendEvent event = wend_stage_event(stage, WEND_EVENT_COMMAND, NO_TRACK);
    event.text = command->text;
    event.command.ago = (double)age / SECOND;
    stage->sink(stage->user, &event, batch);

    // Each takes its own verbs and passes over the rest.
    apply_to_player(performer, command, batch, age);
    apply_to_music(performer, command, batch);
    apply_to_transport(performer, command);
}
