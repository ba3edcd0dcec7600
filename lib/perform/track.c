#include "perform/track.h"

#include "command/batch.h"

bool wend_track_init(TrackState *track, DeckContext *context, int32_t index, Arena *arena)
{
    const WendSong *song = context->song;
    const Track *spec = &song->tracks[index];
    const int32_t instance_count = spec->info.cue ? MAX_CLIP_INSTANCES : 1 + spec->info.crossfades;
    *track = (TrackState){
        .spec = spec,
        .index = index,
        .context = context,
        .preview = wend_song_ticks(song, spec->preview),
        .instances = ARENA_NEW(arena, ClipInstance, instance_count),
        .gain = {context, index, {{.fader = wend_fader()}, {.fader = wend_fader()}}, .due = NEVER},
        .note_due = NEVER,
        .active = {.track = index, .due = NEVER},
        .passes = {.context = context, .track = index, .due = NEVER},
        .controllers = {.context = context, .spec = spec, .track = index, .due = NEVER},
    };
    track->front = track->instances;
    track->instances_end = track->instances ? track->instances + instance_count : NULL;
    bool ready = track->instances && wend_clip_picker_init(&track->picker, spec, arena) &&
                 wend_clip_picker_init(&track->lookahead, spec, arena) &&
                 wend_lineages_init(&track->lineages, song, spec, arena);
    for (int32_t i = 0; ready && i < instance_count; i++) {
        ClipInstance *instance = &track->instances[i];
        *instance = (ClipInstance){.track = track, .side = spec->info.cue ? 0 : i, .until = NEVER};
        ready = wend_clip_cursor_init(&instance->cursor, &track->lineages, context, arena);
    }
    return ready;
}

static void request_seek(ClipInstance *instance, PendingSeek seek)
{
    instance->seek = MAX(instance->seek, seek);
}

void wend_track_request_seek(TrackState *track, PendingSeek seek)
{
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        request_seek(instance, seek);
    }
}

static void end_sound(TrackState *track)
{
    wend_active_notes_release(&track->active, track->context, NEVER);
    wend_audio_passes_match(&track->passes, NULL, 0, wend_track_now(track));
    wend_controllers_unlock(&track->controllers, NEVER);
    wend_controllers_reset(&track->controllers);
}

void wend_track_silence(TrackState *track, bool silenced)
{
    if (silenced) {
        end_sound(track);
    } else if (track->silenced && !track->spec->info.chart) {
        wend_track_request_seek(track, SEEK_NEXT_NOTE);
    }
    track->silenced = silenced;
}

void wend_track_interrupt(TrackState *track)
{
    end_sound(track);
    wend_track_request_seek(track, SEEK_HELD_NOTES);
}

void wend_track_stop(TrackState *track)
{
    end_sound(track);
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        instance->live = instance->wanted = false;
    }
}

// A chart's notes have been announced to the player, so they are never cut short.
static void end_notes(const ClipInstance *instance)
{
    if (!instance->track->spec->info.chart) {
        wend_active_notes_release_side(&instance->track->active, instance->track->context,
                                       instance->side);
    }
}

// How one clip gives way to another.
typedef struct Transition {
    bool at_once;     // without a fade
    bool at_clip_end; // a clip has ended, so its last notes may run over
} Transition;

static PendingSeek seek_for_entry(Transition transition)
{
    return transition.at_clip_end ? SEEK_NEXT_NOTE : SEEK_HELD_NOTES;
}

static bool plays_picked_clip(const ClipInstance *instance)
{
    const ClipPicker *picker = &instance->track->picker;
    return instance->cursor.clip == picker->clip && instance->cursor.origin == picker->origin;
}

// Notes count again from the grid's origin. A recording that is fading out keeps its place.
static void restart_count(ClipInstance *instance, FormChange change)
{
    const Clip *clip = instance->cursor.clip;
    const bool cuts = change.restart && (change.jump || !change.keeps_notes);
    if (clip && !clip->audio) {
        wend_clip_cursor_load(&instance->cursor, clip, instance->track->context->grid.origin);
        request_seek(instance, cuts ? SEEK_HELD_NOTES : SEEK_NEXT_NOTE);
    }
    if (change.restart || change.jump) {
        wend_feel_enter(&instance->cursor.feel, wend_track_now(instance->track));
    }
    if (cuts) {
        end_notes(instance);
    }
}

static double level_of(const ClipInstance *instance)
{
    const TrackState *track = instance->track;
    const Ramp *fade = &track->gain.sides[instance->side].fader.fade;
    return instance->live ? wend_ramp_at(fade, track->context->clock.now) : 0;
}

// A third clip, drawn while two are crossing, takes the quieter one's side and its level. So the
// two levels still add up to the whole.
static ClipInstance *side_for_new_clip(TrackState *track)
{
    ClipInstance *back = &track->instances[!track->front->side];
    const bool returning = back->cursor.clip == track->picker.clip;
    return returning || level_of(back) <= level_of(track->front) ? back : track->front;
}

static void change_clip(TrackState *track, const double *values, Transition transition)
{
    const ClipPicker *picker = &track->picker;
    const bool crosses = track->spec->info.crossfades && track->front->live &&
                         !transition.at_once && track->front->cursor.clip != picker->clip;
    track->front = crosses ? side_for_new_clip(track) : track->front;
    ClipInstance *front = track->front;
    if (plays_picked_clip(front)) {
        return;
    }
    if (crosses || !transition.at_clip_end) {
        end_notes(front);
    }
    if (crosses && front->cursor.clip != picker->clip) { // a returning clip reverses its fade
        front->wanted = false;
        if (!front->live) {
            wend_track_gain_fade(&track->gain, front->side, front->cursor.clip, false, true);
        }
        front->live = false;
    }
    wend_clip_cursor_load(&front->cursor, picker->clip, picker->origin);
    wend_feel_enter(&front->cursor.feel, wend_track_now(track));
    request_seek(front, seek_for_entry(transition));
    wend_track_gain_follow_clip(&track->gain, front->side, picker->clip, values, 0);
}

// Without a fade out the gain stays up, so that a track's last notes ring out as it leaves.
static void set_wanted(ClipInstance *instance, bool wanted, Transition transition)
{
    TrackState *track = instance->track;
    const bool fades = track->spec->fades;
    const bool turned = wanted != instance->wanted;
    instance->wanted = wanted;
    if (fades && wanted && !instance->live && track->spec->fade_out.amount == 0) {
        wend_track_gain_fade(&track->gain, instance->side, instance->cursor.clip, false, true);
    }
    if (fades && (turned || transition.at_once)) {
        wend_track_gain_fade(&track->gain, instance->side, instance->cursor.clip, wanted,
                             transition.at_once);
    }
    if (wanted && !instance->live) {
        instance->live = true;
        wend_feel_enter(&instance->cursor.feel, wend_track_now(track));
        request_seek(instance, seek_for_entry(transition));
    } else if (instance->live && !wanted &&
               track->context->clock.now >= track->gain.sides[instance->side].fader.fade.end) {
        instance->live = false;
        if (track->spec->fade_out.amount > 0 || !transition.at_clip_end) {
            end_notes(instance);
        }
    }
}

static void emit_layer(const TrackState *track)
{
    WendEvent event = wend_context_event(track->context, WEND_EVENT_LAYER, track->index);
    event.text = track->spec->info.when;
    event.layer.playing = track->picker.allowed;
    wend_context_emit(track->context, &event);
}

static void emit_clip(const TrackState *track, bool drew)
{
    const ClipPicker *picker = &track->picker;
    WendEvent event = wend_context_event(track->context, WEND_EVENT_CLIP, track->index);
    event.text = wend_clip_picker_is_heard(picker) ? picker->clip->info.name : NULL;
    event.choice = picker->choice;
    if (!wend_clip_picker_is_wanted(picker)) {
        event.choice =
            (WendChoice){WEND_REASON_LEFT, picker->allowed ? NULL : track->spec->info.when, 1};
    } else if (!drew) {
        event.choice.reason = WEND_REASON_START;
    }
    wend_context_emit(track->context, &event);
}

void wend_track_arrange(TrackState *track, const double *values, FormChange change)
{
    const Track *spec = track->spec;
    ClipPicker *picker = &track->picker;
    change.jump |= track->starts_afresh;
    track->starts_afresh = false;
    const bool drew =
        wend_clip_picker_step(picker, &track->context->grid, values, change, wend_track_now(track));
    const bool wanted = wend_clip_picker_is_wanted(picker);
    const bool steady = wanted == track->was_wanted;
    if (spec->when && picker->allowed != track->was_allowed) {
        emit_layer(track);
    }
    if (spec->lists_clips && (!steady || (wanted && (drew || change.jump)))) {
        emit_clip(track, drew);
    }
    track->was_allowed = picker->allowed;
    track->was_wanted = wanted;

    const bool heard = wend_clip_picker_is_heard(picker);
    const bool ended = drew && picker->choice.reason == WEND_REASON_ENDED;
    const bool runs_over = change.restart ? change.keeps_notes && !change.jump : ended && steady;
    const Transition transition = {change.jump, runs_over};
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        if (change.jump || wend_form_change_restarts_count(change, instance->cursor.clip)) {
            restart_count(instance, change);
        }
    }
    if (picker->clip && !plays_picked_clip(track->front) &&
        (heard || !track->front->live || change.jump)) {
        change_clip(track, values, transition);
    }
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        set_wanted(instance, heard && instance == track->front, transition);
    }
}

// Whether the clip that is playing will go on through `when`, if the values stay as they are.
static bool plays_on_at(TrackState *track, double *values, Tick when)
{
    const Grid *grid = &track->context->grid;
    const double bar = values[VALUE_BAR];
    ClipPicker *ahead = &track->lookahead;
    wend_clip_picker_copy(ahead, &track->picker);
    values[VALUE_BAR] = (double)wend_grid_bar_number(grid, when - track->preview);
    wend_clip_picker_step(ahead, grid, values, (FormChange){0}, when);
    values[VALUE_BAR] = bar;
    return wend_clip_picker_is_heard(ahead) && ahead->clip == track->picker.clip;
}

void wend_track_expect_exit(TrackState *track, double *values, const Conductor *conductor, Tick end)
{
    ClipCursor *cursor = &track->front->cursor;
    if (!cursor->feel.lead || !track->front->live || track->spec->info.cue) {
        return;
    }
    const Tick now = wend_track_now(track);
    const Tick choice = wend_clip_picker_due(&track->picker, &track->context->grid, now);
    Tick exit = choice == NEVER || plays_on_at(track, values, choice) ? NEVER : choice;
    exit = MIN(exit, MIN(end, MIN(conductor->coming.at, conductor->ends)));
    if (track->spec->pick == PICK_MIX && track->spec->lists_clips &&
        conductor->song->mix.count > 0) {
        exit = MIN(exit, conductor->mix_ends);
    }
    wend_feel_expect_exit(&cursor->feel, exit > now ? exit : NEVER, now);
    cursor->due = MIN(cursor->due, now); // to be found again
}

Tick wend_track_prepare_start(TrackState *track, Tick origin)
{
    const DeckContext *context = track->context;
    if (track->spec->info.plays_in_pause && !wend_track_retire(track) && track->passes.count == 0) {
        track->pauses_before = context->clock.in_pauses.tick;
    }
    const Tick lead = wend_track_lead(track);
    return lead ? wend_grid_straighten(&context->grid,
                                       wend_grid_swing(&context->grid, origin) + lead)
                : origin;
}

void wend_track_start(TrackState *track, const Clip *clip, Tick origin, const double *values)
{
    ClipInstance *instance =
        track->front + 1 < track->instances_end ? track->front + 1 : track->instances;
    wend_clip_cursor_load(&instance->cursor, clip, origin);
    wend_feel_enter(&instance->cursor.feel, wend_grid_swing(&track->context->grid, origin));
    instance->until = origin + wend_clip_length(clip, track->context->grid.meter);
    instance->live = instance->wanted = true;
    instance->seek = track->silenced ? SEEK_NEXT_NOTE : SEEK_CLIP_START;
    track->front = instance;
    wend_track_gain_follow_clip(&track->gain, instance->side, clip, values, 0);
}

bool wend_track_retire(TrackState *track)
{
    const DeckContext *context = track->context;
    bool any_left = false;
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        instance->live = instance->live &&
                         wend_track_now(track) < wend_grid_swing(&context->grid, instance->until);
        any_left = any_left || instance->live;
    }
    return any_left;
}

Tick wend_track_due(const TrackState *track)
{
    const Clock *clock = &track->context->clock;
    const Grid *grid = &track->context->grid;
    const Tick due = MIN(track->gain.due, track->controllers.due);
    if (wend_track_is_paused(track)) {
        return due;
    }
    Tick own = track->passes.due; // in the track's own time
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        if (track->spec->info.chart && wend_clip_instance_is_running(instance)) {
            own = MIN(own, instance->cursor.due);
        }
        if (instance->live && instance->until != NEVER) {
            const Tick end = wend_grid_swing(grid, instance->until);
            own = MIN(own, end);
        }
    }
    return MIN(due, own - wend_track_lead(track) + wend_clock_offset(clock));
}

void wend_track_set_steps(TrackState *track, const Command *command)
{
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        wend_clip_cursor_set_steps(&instance->cursor, command->steps);
    }
    track->steps_command = command->original;
    wend_batch_use(&track->steps_owner, command->batch);
    wend_track_request_seek(track, SEEK_NEXT_NOTE);
}

// Adds the next pass to `wanted` if its pickup has begun. If that is still to come, returns when.
static Tick add_pickup(TrackState *track, const Conductor *conductor, AudioPass *wanted,
                       int32_t *count)
{
    const ClipInstance *front = track->front;
    const Tick now = track->context->clock.song_now;
    wend_clip_picker_copy(&track->lookahead, &track->picker);
    const AudioPass pass =
        wend_audio_pass_next_pickup(&track->lookahead, conductor, front->side, now);
    // A clip that fades in does so from its bar line, before which it would not be heard.
    const bool fades_in = track->spec->fades && (!front->wanted || front->cursor.clip != pass.clip);
    if (!pass.clip || fades_in) {
        return NEVER;
    }
    const Tick begins = wend_grid_swing(conductor->grid, pass.start) - pass.clip->audio->pickup;
    if (begins > now) {
        return begins;
    }
    wanted[(*count)++] = pass;
    return NEVER;
}

void wend_track_run_audio(TrackState *track, const Conductor *conductor)
{
    const DeckContext *context = track->context;
    const Tick now = wend_track_now(track);
    AudioPass wanted[MAX_CLIP_INSTANCES + 1];
    int32_t count = 0;
    Tick due = NEVER;
    for (const ClipInstance *instance = track->instances; instance < track->instances_end;
         instance++) {
        const ClipCursor *cursor = &instance->cursor;
        if (!wend_clip_instance_is_running(instance) || !cursor->clip->audio) {
            continue;
        }
        // A cue starts in time for its longest variation.
        const Tick begins =
            wend_grid_swing(&context->grid, cursor->origin) - cursor->clip->audio->pickup;
        if (track->spec->info.cue && track->spec->lists_clips && begins > now) {
            due = MIN(due, begins);
        } else {
            wanted[count++] = wend_audio_pass_at(&context->grid, cursor->clip, cursor->origin,
                                                 instance->side, now);
        }
    }
    const bool has_pickups =
        conductor && track->spec->longest_pickup > 0 && !track->spec->info.cue && !track->silenced;
    const Tick pickup = has_pickups ? add_pickup(track, conductor, wanted, &count) : NEVER;
    wend_audio_passes_match(&track->passes, wanted, count, now);
    track->passes.due = MIN(track->passes.due, MIN(due, pickup));
}

void wend_track_run_levels(TrackState *track, const double *values, int64_t walked_slots)
{
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        const Clip *clip = instance->cursor.clip;
        if (clip && clip->volume_param.follows) {
            const Tick glide = instance->live ? wend_clock_ticks(&track->context->clock, GLIDE) : 0;
            wend_track_gain_follow_clip(&track->gain, instance->side, clip, values, glide);
        } else if (clip && wend_wave_exists(&clip->volume_wave) && instance->live &&
                   !(track->spec->info.cue ? wend_track_is_paused(track)
                                           : track->context->clock.paused)) {
            const Tick origin = track->spec->info.cue
                                    ? instance->cursor.origin - wend_track_lead(track)
                                    : track->context->grid.origin;
            wend_track_gain_follow_wave(
                &track->gain, instance->side,
                wend_context_wave(track->context, &clip->volume_wave, origin));
        }
    }
    wend_track_gain_emit(&track->gain);
    wend_track_unlock(track);
    if (track->front->live && !track->silenced) {
        wend_controllers_run(&track->controllers, &track->front->cursor, values, walked_slots,
                             track->spec->info.cue ? wend_track_lead(track) : 0);
    } else {
        wend_controllers_reset(&track->controllers);
    }
}
