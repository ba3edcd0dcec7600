#include "perform/track.h"

// The default gate leaves a tenth of the last slot silent, but no more than this.
#define LONGEST_GAP (BEAT / 4)

static int32_t cycle_value(const Grid *grid, const Cycle *cycle, Tick tick)
{
    if (cycle->count == 0) {
        return 0;
    }
    const int64_t index =
        wend_floor_div(tick - grid->origin, wend_meter_ticks(grid->meter, cycle->every));
    return cycle->values[wend_floor_mod(index, cycle->count)];
}

static void choose_pitch(TrackState *track, const Clip *clip, const Onset *onset, WendNote *note)
{
    DeckContext *context = track->context;
    const Grid *grid = &context->grid;
    const Strike *strike = onset->strike;
    TunedPitch tone;
    if (strike->fixed) {
        tone = wend_fixed_tone(strike->pitch);
    } else {
        note->has_step = true;
        note->step = strike->step +
                     (clip->follows_chords ? cycle_value(grid, context->chords, onset->start) : 0);
        const int32_t octave = (track->has_octave ? track->octave : clip->octave) +
                               cycle_value(grid, &clip->octaves, onset->start);
        tone = wend_scale_tone(context->scale, note->step, octave, strike->pitch.key);
    }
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

static Tick gated_end(const Onset *onset, double gate)
{
    if (gate == 0) {
        return onset->end - MIN((onset->last + 5) / 10, LONGEST_GAP);
    }
    return onset->end - onset->last + llround((double)onset->last * gate);
}

Tick wend_track_note_end(const TrackState *track, const Clip *clip, const Onset *onset)
{
    return wend_grid_swing(&track->context->grid, gated_end(onset, clip->gate)) + onset->delay;
}

uint32_t wend_track_start_note(TrackState *track, const Clip *clip, int32_t side,
                               const Onset *onset, Tick length)
{
    DeckContext *context = track->context;
    const Strike *strike = onset->strike;
    const int32_t velocity = (strike->velocity ? strike->velocity : clip->velocity) +
                             (strike->accent || onset->accent ? ACCENT : 0);
    WendEvent event;
    wend_context_init_event(context, &event, WEND_EVENT_NOTE, track->index);
    event.note.velocity = MIN(velocity, 127);
    event.note.channel = track->spec->info.channel;
    event.note.beats = (double)length / BEAT;
    event.note.clip = clip->info.name;
    event.note.side = side;
    choose_pitch(track, clip, onset, &event.note);
    wend_track_set_note_gain(track, context->clock.now + length, &event.note);
    wend_active_notes_start(&track->active, context, &event, context->clock.now + length);
    return event.note.id;
}

void wend_clip_instance_play(void *user, const Onset *onset)
{
    const ClipInstance *instance = user;
    const Clip *clip = instance->cursor.clip;
    const Tick left =
        wend_track_note_end(instance->track, clip, onset) - wend_track_now(instance->track);
    if (onset->start < instance->until && wend_onset_plays(onset)) {
        wend_track_start_note(instance->track, clip, instance->side, onset, MAX(left, 1));
    }
}

// For each key, the last note to have begun on it, which ended any that was sounding there.
typedef struct LatestOnsets {
    ClipInstance *instance;
    Onset latest[KEY_COUNT];
} LatestOnsets;

static void keep_latest(void *user, const Onset *onset)
{
    LatestOnsets *onsets = user;
    TrackState *track = onsets->instance->track;
    const Grid *grid = &track->context->grid;
    const Tick due = wend_onset_due(onset, grid);
    if (due > track->context->clock.song_now || !wend_onset_plays(onset)) {
        return;
    }
    WendNote note = {0};
    choose_pitch(track, onsets->instance->cursor.clip, onset, &note);
    Onset *latest = &onsets->latest[note.key];
    if (!latest->strike || due > wend_onset_due(latest, grid)) {
        *latest = *onset;
    }
}

static void play_held_notes(ClipInstance *instance, const WalkHistory *walk_history)
{
    const TrackState *track = instance->track;
    const Tick now = wend_track_now(track);
    LatestOnsets onsets = {.instance = instance};
    if (instance->cursor.clip->source == SOURCE_WALK) {
        wend_walk_history_each_note(walk_history, keep_latest, &onsets);
    }
    wend_clip_cursor_seek(&instance->cursor, now, true);
    wend_clip_cursor_play(&instance->cursor, now, keep_latest, &onsets);
    for (const Onset *onset = onsets.latest; onset < onsets.latest + KEY_COUNT; onset++) {
        if (onset->strike && wend_onset_due(onset, &track->context->grid) < now &&
            wend_track_note_end(track, instance->cursor.clip, onset) > now) {
            wend_clip_instance_play(instance, onset);
        }
    }
}

void wend_clip_instance_run(ClipInstance *instance, const WalkHistory *walk_history, OnsetFunc play,
                            void *user)
{
    const TrackState *track = instance->track;
    const PendingSeek seek = instance->seek;
    instance->seek = NO_SEEK; // if it is not running, whatever starts it will cue it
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
    if (seek != NO_SEEK || instance->cursor.due <= now) {
        wend_clip_cursor_play(&instance->cursor, now, play, user);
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
    if (track->spec->info.crossfades &&
        wend_fader_at(&track->sides[1].fader, now) > wend_fader_at(&track->sides[0].fader, now)) {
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
