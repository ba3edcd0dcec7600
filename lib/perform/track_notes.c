#include "perform/track_notes.h"

#include "perform/track_pitch.h"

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
    event.note.written = written->span;
    event.note.hit = onset->hit ? onset->hit->span : (WendTextSpan){0};
    wend_track_choose_pitch(track, clip, onset, &event.note);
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
    Tick left =
        wend_feel_note_end(clip, instance->cursor.grid, onset) - wend_track_now(instance->track);
    if (onset->end >= instance->until && wend_onset_note(onset, &(WrittenNote){0})->slides) {
        left -= onset->slide; // a cue does not come round to the note that this allows for
    }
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
    wend_track_choose_pitch(track, onsets->instance->cursor.clip, onset, &note);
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

static inline void run_and_look_ahead(ClipInstance *instance, const WalkHistory *walk_history)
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
