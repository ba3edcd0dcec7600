#include "perform/part.h"

bool wend_part_init(Part *part, Stage *stage, const Fader *master, int32_t index, Arena *arena)
{
    const WendSong *song = stage->song;
    const Track *track = &song->tracks[index];
    *part = (Part){
        .track = track,
        .index = index,
        .stage = stage,
        .master = master,
        .preview = wend_song_ticks(song, track->preview),
        .sync = wend_song_ticks(song, track->sync),
        .fader = wend_fader(),
        .voices = {.track = index, .due = NEVER},
    };
    return wend_picker_init(&part->picker, song, track, arena) &&
           wend_reel_init(&part->reel, song, track, &stage->grid, arena);
}

void wend_part_cue(Part *part, Cueing cueing)
{
    part->cueing = MAX(part->cueing, cueing);
}

void wend_part_silence(Part *part, bool silenced)
{
    if (silenced) {
        wend_voices_release(&part->voices, part->stage, NEVER);
    } else if (part->silenced && !part->track->info.chart) {
        wend_part_cue(part, FROM_NEXT_NOTE);
    }
    part->silenced = silenced;
}

void wend_part_touch_gain(Part *part, Tick length)
{
    part->gain.jumped |= length == 0;
    part->gain.due = part->stage->clock.now;
}

// A fade that is turned round part of the way through keeps its slope.
static void start_fade(Part *part, bool at_once)
{
    const Clock *clock = &part->stage->clock;
    const double target = part->wanted;
    const double distance = fabs(target - wend_ramp_at(&part->fader.fade, clock->now));
    const Tick whole = at_once ? 0 : wend_clock_ticks(clock, part->track->fade);
    const Tick length = llround((double)whole * distance);
    wend_ramp_move(&part->fader.fade, clock->now, target, length);
    wend_part_touch_gain(part, length);
}

static void read_conditions(Part *part, const double *values, bool fresh_start)
{
    const Track *track = part->track;
    const bool was_allowed = part->allowed;
    const bool was_wanted = part->wanted;
    wend_picker_read(&part->picker, values);
    part->allowed = wend_condition_holds(track->when, values);
    part->wanted = part->allowed && part->picker.any_holds;
    if (track->when && part->allowed != was_allowed) {
        WendEvent event = wend_stage_event(part->stage, WEND_EVENT_LAYER, part->index);
        event.text = track->when_text;
        event.layer.playing = part->allowed;
        wend_stage_emit(part->stage, &event);
    }
    // Without a fade the gain stays up, so that a track's last notes ring out as it leaves.
    if (track->conditional && track->fade.amount > 0 &&
        (fresh_start || part->wanted != was_wanted)) {
        start_fade(part, fresh_start);
    }
}

// A chart's notes are the player's: what was announced is played out.
static void end_notes(Part *part)
{
    if (!part->track->info.chart) {
        wend_voices_release(&part->voices, part->stage, NEVER);
    }
}

static void take_clip_volume(Part *part, const Clip *clip)
{
    Fader *fader = &part->fader;
    if (!part->volume_commanded &&
        (clip->volume != fader->volume.to || clip->has_volume > fader->has_volume)) {
        wend_ramp_move(&fader->volume, part->stage->clock.now, clip->volume, 0);
        fader->has_volume = true;
        wend_part_touch_gain(part, 0);
    }
}

// Whether there was a draw.
static bool draw_clip(Part *part)
{
    const Picker *picker = &part->picker;
    const bool was_silent = picker->silent;
    const Draw draw = wend_picker_step(&part->picker, &part->stage->grid, wend_part_now(part));
    if (draw == NO_DRAW) {
        return false;
    }
    if (draw == DRAW_MIDWAY) {
        end_notes(part);
        wend_part_cue(part, FROM_NOTES_UNDER_WAY);
    }
    if (draw == DRAW_MIDWAY || picker->clip != part->reel.clip) {
        wend_reel_load(&part->reel, picker->clip, picker->origin);
        wend_part_cue(part, FROM_NEXT_NOTE);
        take_clip_volume(part, picker->clip);
    } else if (was_silent) {
        wend_part_cue(part, FROM_NEXT_NOTE);
    }
    return true;
}

void wend_part_arrange(Part *part, const double *values, bool fresh_start)
{
    const Stage *stage = part->stage;
    const Tick now = wend_part_now(part);
    const bool was_wanted = part->wanted;
    if (fresh_start) {
        wend_picker_restart(&part->picker);
    }
    if (fresh_start ||
        (part->track->conditional && wend_grid_sync(&stage->grid, part->sync, now) == now)) {
        read_conditions(part, values, fresh_start);
    }
    const bool drew = draw_clip(part);
    if (part->track->lists_clips && (part->wanted != was_wanted || (part->wanted && drew))) {
        const bool heard = part->wanted && !part->picker.silent;
        wend_stage_say(stage, WEND_EVENT_CLIP, part->index, heard ? part->picker.clip->name : NULL);
    }
    if (part->wanted && !part->playing) {
        part->playing = true;
        wend_part_cue(part, FROM_NOTES_UNDER_WAY);
    } else if (part->playing && !part->wanted && stage->clock.now >= part->fader.fade.end) {
        part->playing = false;
        end_notes(part);
    }
}

// With `sync: now` conditions are read whenever anything happens. Only `seconds` changes between.
static Tick change_of_seconds(const Part *part, const double *values)
{
    const Clock *clock = &part->stage->clock;
    const Track *track = part->track;
    Micros change = wend_condition_next_change(track->when, values, clock->song_micros);
    for (int32_t i = 0; i < track->clip_count; i++) {
        const Micros next =
            wend_condition_next_change(track->clips[i].when, values, clock->song_micros);
        change = MIN(change, next);
    }
    return change == NEVER
               ? NEVER
               : wend_tempo_map_tick(&clock->map, change + clock->micros - clock->song_micros);
}

Tick wend_part_due(const Part *part, const double *values)
{
    const Clock *clock = &part->stage->clock;
    const Grid *grid = &part->stage->grid;
    Tick due = MIN(part->voices.due, part->gain.due);
    if (clock->paused) {
        return due;
    }
    Tick own = wend_picker_due(&part->picker, grid); // in the part's own time
    if (wend_part_is_running(part)) {
        own = MIN(own, part->reel.due);
    }
    if (part->track->conditional && part->sync > 0) {
        const Tick reading = wend_grid_sync(grid, part->sync, wend_part_now(part) + 1);
        own = MIN(own, reading);
    } else if (part->track->conditional) {
        const Tick reading = change_of_seconds(part, values);
        due = MIN(due, reading);
    }
    return MIN(due, own - part->preview + wend_clock_lead(clock));
}
