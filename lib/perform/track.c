#include "perform/track.h"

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
        .sides = {{.fader = wend_fader()}, {.fader = wend_fader()}},
        .gain_due = NEVER,
        .note_due = NEVER,
        .active = {.track = index, .due = NEVER},
        .pass_due = NEVER,
        .controller_due = NEVER,
    };
    track->front = track->instances;
    track->instances_end = track->instances ? track->instances + instance_count : NULL;
    bool ready = track->instances && wend_clip_picker_init(&track->picker, spec, arena) &&
                 wend_clip_picker_init(&track->lookahead, spec, arena);
    for (int32_t i = 0; ready && i < instance_count; i++) {
        ClipInstance *instance = &track->instances[i];
        *instance = (ClipInstance){.track = track, .side = spec->info.cue ? 0 : i, .until = NEVER};
        ready = wend_clip_cursor_init(&instance->cursor, song, spec, &context->grid,
                                      &context->shared->watchdog, arena);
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
    wend_track_end_passes(track);
    wend_track_reset_controls(track);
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

// A chart's notes are the player's: what was announced is played out.
static void end_notes(const ClipInstance *instance)
{
    if (!instance->track->spec->info.chart) {
        wend_active_notes_release_side(&instance->track->active, instance->track->context,
                                       instance->side);
    }
}

// How a change comes about.
typedef struct Transition {
    bool at_once;     // without a fade
    bool at_clip_end; // a clip has ended, so its last notes may run over
} Transition;

static PendingSeek entry(Transition transition)
{
    return transition.at_clip_end ? SEEK_NEXT_NOTE : SEEK_HELD_NOTES;
}

static bool plays_picked_clip(const ClipInstance *instance)
{
    const ClipPicker *picker = &instance->track->picker;
    return instance->cursor.clip == picker->clip && instance->cursor.origin == picker->origin;
}

// A loop that is fading out plays on undisturbed, where notes start again with the section.
static void restart_count(ClipInstance *instance, FormChange change)
{
    const Clip *clip = instance->cursor.clip;
    if (clip && !clip->audio) {
        wend_clip_cursor_load(&instance->cursor, clip, instance->track->context->grid.origin);
        request_seek(instance, change.restart ? SEEK_HELD_NOTES : SEEK_NEXT_NOTE);
    }
    if (change.restart) {
        end_notes(instance);
    }
}

static double level_of(const ClipInstance *instance)
{
    const TrackState *track = instance->track;
    const Ramp *fade = &track->sides[instance->side].fader.fade;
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
    if (crosses && front->cursor.clip != picker->clip) { // one that is called back turns round
        front->wanted = false;
        if (!front->live) {
            wend_clip_instance_fade(front, true);
        }
        front->live = false;
    }
    wend_clip_cursor_load(&front->cursor, picker->clip, picker->origin);
    request_seek(front, entry(transition));
    wend_clip_instance_take_volume(front, values);
}

// Without a fade the gain stays up, so that a track's last notes ring out as it leaves.
static void set_wanted(ClipInstance *instance, bool wanted, Transition transition)
{
    TrackState *track = instance->track;
    const bool fades = track->spec->fade.amount > 0;
    const bool turned = wanted != instance->wanted;
    instance->wanted = wanted;
    if (fades && (turned || transition.at_once)) {
        wend_clip_instance_fade(instance, transition.at_once);
    }
    if (wanted && !instance->live) {
        instance->live = true;
        request_seek(instance, entry(transition));
    } else if (instance->live && !wanted &&
               track->context->clock.now >= track->sides[instance->side].fader.fade.end) {
        instance->live = false;
        if (fades || !transition.at_clip_end) {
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
    const Transition transition = {change.jump, ended && steady && !change.restart};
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

void wend_track_start(TrackState *track, Tick origin, const double *values)
{
    const Clip *clip = track->spec->clips;
    ClipInstance *instance =
        track->front + 1 < track->instances_end ? track->front + 1 : track->instances;
    wend_clip_cursor_load(&instance->cursor, clip, origin);
    instance->until = origin + wend_clip_length(clip, track->context->grid.meter);
    instance->live = instance->wanted = true;
    instance->seek = track->silenced ? SEEK_NEXT_NOTE : SEEK_CLIP_START;
    track->front = instance;
    wend_clip_instance_take_volume(instance, values);
}

bool wend_track_retire(TrackState *track)
{
    const DeckContext *context = track->context;
    bool any_left = false;
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        instance->live = instance->live &&
                         context->clock.song_now < wend_grid_swing(&context->grid, instance->until);
        any_left = any_left || instance->live;
    }
    return any_left;
}

Tick wend_track_due(const TrackState *track)
{
    const Clock *clock = &track->context->clock;
    const Grid *grid = &track->context->grid;
    const Tick due = MIN(track->gain_due, track->controller_due);
    if (clock->paused) {
        return due;
    }
    Tick own = track->pass_due; // in the part's own time
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        if (track->spec->info.chart && wend_clip_instance_is_running(instance)) {
            own = MIN(own, instance->cursor.due);
        }
        if (instance->live && instance->until != NEVER) {
            const Tick end = wend_grid_swing(grid, instance->until);
            own = MIN(own, end);
        }
    }
    return MIN(due, own - track->preview + wend_clock_offset(clock));
}
