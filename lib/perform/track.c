#include "perform/track.h"

#include <string.h>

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
    if (clip && !clip->audio) {
        wend_clip_cursor_load(&instance->cursor, clip, instance->track->context->grid.origin);
        request_seek(instance, change.restart ? SEEK_HELD_NOTES : SEEK_NEXT_NOTE);
    }
    if (change.restart || change.jump) {
        wend_feel_enter(&instance->cursor.feel, wend_track_now(instance->track));
    }
    if (change.restart) {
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

static int32_t sequence_value(const Grid *grid, const Sequence *sequence, Tick tick)
{
    if (sequence->count == 0) {
        return 0;
    }
    const int64_t index =
        wend_floor_div(tick - grid->origin, wend_meter_ticks(grid->meter, sequence->every));
    return sequence->values[wend_floor_mod(index, sequence->count)];
}

// The steps that a clip is playing, or null if they come from the walker.
static const Pattern *pattern_of(const TrackState *track, const Clip *clip)
{
    if (track->steps_command) {
        return track->steps_command->steps->pattern;
    }
    return clip->line_count > 0 ? clip->lines[0] : NULL;
}

static int32_t octave_at(const TrackState *track, const Clip *clip, Tick tick)
{
    return (track->has_octave ? track->octave : clip->octave) +
           sequence_value(&track->context->grid, &clip->octaves, tick);
}

// A written step under the chord and `transpose`.
static BentStep step_to_play(TrackState *track, const Clip *clip, const WrittenNote *written,
                             Tick at)
{
    const DeckContext *context = track->context;
    const int32_t step = written->step;
    const int32_t shift = track->spec->info.drums ? 0 : track->transpose + context->transpose;
    // A theme's note that has its own sharp or flat is not bent again.
    if (clip->tune && !track->steps_command && !written->pitch.key) {
        return wend_harmony_bend(context, step + shift, at);
    }
    if (clip->follow == FOLLOW_NONE) {
        return (BentStep){.step = step + shift};
    }
    if (clip->follow != FOLLOW_TONES && !clip->voices_closely) {
        return wend_harmony_follow(context, clip, NULL, &track->voicing, step + shift, at);
    }
    // These count or fold the chord's tones, so the shift comes after. A bend fits only its own
    // step.
    const BentStep bent =
        wend_harmony_follow(context, clip, pattern_of(track, clip), &track->voicing, step, at);
    return (BentStep){bent.step + shift,
                      shift % context->scale->length == 0 ? bent.bend : (Pitch){0}};
}

// A cue that has gained on the song follows the chord at which the song stands.
static Tick chord_time(const TrackState *track, const Onset *onset)
{
    return track->spec->info.cue && wend_track_lead(track) > 0 ? track->context->clock.song_now
                                                               : onset->start;
}

static void set_pitch(const TrackState *track, TunedPitch tone, WendNote *note)
{
    DeckContext *context = track->context;
    if (tone.moved && !context->warned_of_range) {
        context->warned_of_range = true;
        wend_context_emit_text(
            context, WEND_EVENT_WARNING, track->index,
            context->scale->cents
                ? "steps that lie outside keys 0..127 are moved by periods until they fit"
                : "steps that lie outside keys 0..127 are moved by octaves until they fit");
    }
    note->key = tone.pitch.key;
    note->hz = tone.hz;
    wend_pitch_name(tone.pitch, note->name);
}

static void set_pitch_of_plain_step(TrackState *track, int32_t step, int32_t octave, WendNote *note)
{
    const DeckContext *context = track->context;
    KnownPitch *known = &track->known_pitches[(uint32_t)step % KNOWN_PITCHES];
    if (known->harmony_version == context->harmony_version && known->step == step &&
        known->octave == octave) {
        note->key = known->key;
        note->hz = known->hz;
        memcpy(note->name, known->name, sizeof note->name);
    } else {
        set_pitch(track, wend_scale_tone(context->scale, step, octave, 0), note);
        *known = (KnownPitch){context->harmony_version, step, octave, note->key, note->hz, ""};
        memcpy(known->name, note->name, sizeof known->name);
    }
}

static void choose_pitch(TrackState *track, const Clip *clip, const Onset *onset, WendNote *note)
{
    const WrittenNote *written = onset->written;
    if (written->fixed) {
        const int32_t octaves =
            written->in_clip_octave ? octave_at(track, clip, onset->start) - NAMED_OCTAVE : 0;
        set_pitch(track, wend_fixed_tone(wend_pitch_add_octaves(written->pitch, octaves)), note);
        return;
    }
    const BentStep bent = step_to_play(track, clip, written, chord_time(track, onset));
    const int32_t octave = octave_at(track, clip, onset->start);
    const int32_t sharps = written->pitch.key;
    note->has_step = true;
    note->step = bent.step;
    if (sharps || bent.bend.key || bent.bend.letters) {
        set_pitch(track, wend_bent_step_tone(track->context->scale, bent, octave, sharps), note);
    } else {
        set_pitch_of_plain_step(track, bent.step, octave, note);
    }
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

WendNote wend_track_thru_note(const TrackState *track, int32_t key)
{
    const WendScale *scale = track->context->scale;
    const Clip *clip = track->front->cursor.clip ? track->front->cursor.clip : track->spec->clips;
    const int32_t octave = track->has_octave ? track->octave : clip->octave;
    const int32_t step = wend_nearest_step(scale, key - scale->root.key - SEMITONES * (octave + 1));
    const TunedPitch in_scale = wend_scale_tone(scale, step, octave, 0);
    const bool has_step =
        !track->spec->info.drums &&
        (track->spec->thru == THRU_IN_SCALE || (!scale->cents && in_scale.pitch.key == key));
    const TunedPitch tone = has_step ? in_scale : wend_fixed_tone(wend_pitch_of_key(key));
    WendNote note = {.key = tone.pitch.key,
                     .channel = track->spec->info.channel,
                     .step = has_step ? step : 0,
                     .has_step = has_step,
                     .hz = tone.hz,
                     .clip = clip->info.name,
                     .side = track->front->side};
    wend_pitch_name(tone.pitch, note.name);
    return note;
}

TunedPitch wend_track_nearest_step(TrackState *track, const Clip *clip, int32_t key, Tick at,
                                   int32_t *step)
{
    const WendScale *scale = track->context->scale;
    const int32_t octave = octave_at(track, clip, at);
    const double height = key - scale->root.key - SEMITONES * (octave + 1);
    WrittenNote written = {.pitch.key = 1}; // so that a tune's clip counts it as it would `steps`
    BentStep best = step_to_play(track, clip, &written, at);
    const int32_t way = wend_bent_step_height(scale, best) < height ? 1 : -1;
    for (*step = 0; *step * way < MAX_STEP; *step += way) {
        written.step = (int16_t)(*step + way);
        const BentStep next = step_to_play(track, clip, &written, at);
        if (fabs(wend_bent_step_height(scale, next) - height) >=
            fabs(wend_bent_step_height(scale, best) - height)) {
            break;
        }
        best = next;
    }
    return wend_bent_step_tone(scale, best, octave, 0);
}

uint32_t wend_track_start_note(TrackState *track, const Clip *clip, int32_t side,
                               const Onset *onset, Tick length)
{
    DeckContext *context = track->context;
    WrittenNote room;
    const WrittenNote *written = wend_onset_note(onset, &room);
    WendEvent event;
    wend_context_init_event(context, &event, WEND_EVENT_NOTE, track->index);
    event.note.velocity = wend_feel_velocity(clip, onset, written);
    event.note.channel = track->spec->info.channel;
    event.note.beats = (double)length / BEAT;
    event.note.clip = clip->info.name;
    event.note.side = side;
    choose_pitch(track, clip, onset, &event.note);
    wend_track_gain_of_note(&track->gain, context->clock.now + length, &event.note);
    if (written->lock_count || track->controllers.lock_count) {
        wend_controllers_lock(&track->controllers, written, context->clock.now + length);
    }
    wend_active_notes_start(&track->active, context, &event, context->clock.now + length,
                            written->slides);
    return event.note.id;
}

void wend_clip_instance_play(void *user, const Onset *onset)
{
    const ClipInstance *instance = user;
    const Clip *clip = instance->cursor.clip;
    const Tick left =
        wend_feel_note_end(clip, instance->cursor.grid, onset) - wend_track_now(instance->track);
    if (onset->start < instance->until && !instance->track->records &&
        wend_onset_plays(onset, instance->track->context)) {
        wend_track_start_note(instance->track, clip, instance->side, onset, MAX(left, 1));
    }
}

// For each key, the last note to have begun on it, which ended any that was sounding there.
typedef struct LatestOnsets {
    ClipInstance *instance;
    Onset latest[KEY_COUNT];
    WrittenNote written[KEY_COUNT]; // copies, since a tune's do not last
} LatestOnsets;

static void keep_latest(void *user, const Onset *onset)
{
    LatestOnsets *onsets = user;
    TrackState *track = onsets->instance->track;
    const Grid *grid = &track->context->grid;
    const Tick due = wend_onset_due(onset, grid);
    if (due > wend_track_now(track) || !wend_onset_plays(onset, track->context)) {
        return;
    }
    WendNote note = {0};
    choose_pitch(track, onsets->instance->cursor.clip, onset, &note);
    Onset *latest = &onsets->latest[note.key];
    if (!latest->written || due > wend_onset_due(latest, grid)) {
        *latest = *onset;
        onsets->written[note.key] = *onset->written;
        latest->written = &onsets->written[note.key];
    }
}

static void play_held_notes(ClipInstance *instance, const WalkHistory *walk_history)
{
    const TrackState *track = instance->track;
    const Tick now = wend_track_now(track);
    LatestOnsets onsets = {.instance = instance};
    if (instance->cursor.clip->source == SOURCE_WALK) {
        wend_walk_history_play_moved(walk_history, &instance->cursor.feel, -NEVER, now, keep_latest,
                                     &onsets);
    }
    wend_clip_cursor_seek(&instance->cursor, now, true);
    wend_clip_cursor_play(&instance->cursor, now, keep_latest, &onsets);
    for (const Onset *onset = onsets.latest; onset < onsets.latest + KEY_COUNT; onset++) {
        if (onset->written && wend_onset_due(onset, &track->context->grid) < now &&
            wend_feel_note_end(instance->cursor.clip, instance->cursor.grid, onset) > now) {
            wend_clip_instance_play(instance, onset);
        }
    }
}

void wend_clip_instance_run(ClipInstance *instance, const WalkHistory *walk_history, OnsetFunc play,
                            void *user)
{
    const TrackState *track = instance->track;
    const PendingSeek seek = instance->seek;
    instance->seek = NO_SEEK; // if it is not running, whatever starts it asks for a seek
    if (!wend_clip_instance_is_running(instance)) {
        return;
    }
    const Tick now = wend_track_now(track);
    if (seek == SEEK_HELD_NOTES && !track->spec->info.drums && !track->spec->info.chart) {
        play_held_notes(instance, walk_history);
    }
    if (seek == SEEK_CLIP_START) {
        wend_clip_cursor_seek(&instance->cursor,
                              wend_grid_swing(&track->context->grid, instance->cursor.origin),
                              false);
    } else if (seek != NO_SEEK) {
        wend_clip_cursor_seek(&instance->cursor, now, false);
    }
    ClipCursor *cursor = &instance->cursor;
    if (cursor->feel.reach && cursor->clip->source == SOURCE_WALK) {
        cursor->due = wend_walk_history_play_moved(walk_history, &cursor->feel,
                                                   cursor->played_until, now, play, user);
        cursor->played_until = now;
    } else if (seek != NO_SEEK || cursor->due <= now ||
               (cursor->plays_tune && wend_tune_cursor_is_stale(cursor->tune))) {
        wend_clip_cursor_play(cursor, now, play, user);
    }
}

static void run_and_look_ahead(ClipInstance *instance, const WalkHistory *walk_history)
{
    wend_clip_instance_run(instance, walk_history, wend_clip_instance_play, instance);
    if (wend_clip_instance_is_running(instance)) {
        instance->track->note_due = MIN(instance->track->note_due, instance->cursor.due);
    }
}

void wend_track_run(TrackState *track, const WalkHistory *walk_history)
{
    // Of two notes that start together on a key only the first sounds, so the louder side leads.
    const Tick now = track->context->clock.now;
    ClipInstance *first = track->instances;
    if (track->spec->info.crossfades && wend_fader_at(&track->gain.sides[1].fader, now) >
                                            wend_fader_at(&track->gain.sides[0].fader, now)) {
        first++;
    }
    track->note_due = NEVER;
    run_and_look_ahead(first, walk_history);
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        if (instance != first) {
            run_and_look_ahead(instance, walk_history);
        }
    }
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
