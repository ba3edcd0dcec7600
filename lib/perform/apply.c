// Carrying out the commands that concern one song.
#include "perform/deck.h"

static void go(Deck *deck, const Command *command, Batch *batch)
{
    if (wend_walker_go(&deck->walker, command->route)) {
        deck->route_command = command->original;
        wend_batch_use(&deck->route_owner, batch);
    } else {
        wend_context_say(&deck->stage, WEND_EVENT_WARNING, NO_TRACK,
                         "go was left out: no path leads there from where the walker is");
    }
}

// A trigger that is true where the song has jumped to does not count, unless a command then turns
// it.
static void set(Deck *deck, int32_t param, double value)
{
    const DeckContext *stage = &deck->stage;
    const bool after_jump = deck->jumped && !stage->muffled && stage->clock.now > 0;
    bool before[WEND_MAX_TRACKS];
    if (after_jump) {
        wend_deck_read_built_ins(deck);
        wend_cues_read(&deck->cues, before);
    }
    wend_params_set(&deck->params, &stage->clock, param, value);
    if (after_jump) {
        wend_cues_rearm_turned(&deck->cues, before);
    }
}

// A flag that is still held from the last pulse dips, so that this one turns it true as well.
static void pulse(Deck *deck, int32_t param)
{
    wend_deck_read_built_ins(deck);
    deck->params.values[BUILT_IN_COUNT + param] = 0;
    wend_cues_rearm(&deck->cues);
    wend_conductor_rearm(&deck->conductor);
    wend_params_pulse(&deck->params, &deck->stage.clock, param);
}

static void change_direction(TrackState *part, Direction direction)
{
    if (part->front->reel.composer) {
        wend_context_say(part->stage, WEND_EVENT_WARNING, part->index,
                         "direction does nothing to generated phrases");
    }
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        wend_clip_cursor_set_direction(&strand->reel, direction, wend_track_now(part));
    }
    wend_track_cue(part, FROM_NEXT_NOTE);
}

static void change_steps(TrackState *part, const Command *command, Batch *batch)
{
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        wend_clip_cursor_set_steps(&strand->reel, command->steps);
    }
    part->steps_command = command->original;
    wend_batch_use(&part->steps_owner, batch);
    wend_track_cue(part, FROM_NEXT_NOTE);
}

// A solo is heard even if it is muted.
void wend_deck_update_silences(Deck *deck)
{
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_track_silence(part,
                           deck->solo == EVERY_TRACK ? part->muted : deck->solo != part->index);
    }
}

static void change_volume(Deck *deck, const Command *command)
{
    DeckContext *stage = &deck->stage;
    const Tick length = wend_clock_ticks(&stage->clock, command->duration);
    if (command->target != EVERY_TRACK) {
        wend_track_set_volume(&deck->parts[command->target], command->number, length);
        return;
    }
    wend_ramp_move(&stage->master.volume, stage->clock.now, command->number, length);
    stage->master.has_volume = true;
    for (TrackState *part = deck->parts; part < deck->parts_end; part++) {
        wend_track_touch_gain(part, length);
    }
}

static void apply_to_player(Deck *deck, const Command *command, Batch *batch, Micros age)
{
    const Clock *clock = &deck->stage.clock;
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
            wend_cues_call(&deck->cues, target, deck->stage.song->tracks[target].sync,
                           WEND_REASON_COMMAND);
        }
        break;
    case VERB_SCALE:
        wend_tempo_scale_command_scale(&deck->setting, command, batch);
        break;
    case VERB_TEMPO:
        wend_tempo_scale_command_tempo(&deck->setting, (Tempo)command->number, command->duration);
        break;
    case VERB_OCTAVE:
        deck->parts[target].has_octave = true;
        deck->parts[target].octave = (int32_t)command->number;
        break;
    case VERB_DIRECTION:
        change_direction(&deck->parts[target], command->direction);
        break;
    case VERB_STEPS:
        change_steps(&deck->parts[target], command, batch);
        break;
    case VERB_MUTE:
    case VERB_UNMUTE:
        deck->parts[target].muted = command->verb == VERB_MUTE;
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
    apply_to_player(deck, command, batch, age);
    apply_to_music(deck, command, batch);
}
