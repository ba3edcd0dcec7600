#include "perform/reload.h"

#include "perform/harmony.h"

#include <string.h>

// What an edit has changed in any clip of a track.
typedef struct TrackEdits {
    bool volume;
    bool octave;
    bool direction;
    bool steps;
    bool timing;
    bool voicing;
    bool follows_chords; // not an edit: one of its clips does
} TrackEdits;

static bool same_duration(Duration a, Duration b)
{
    return a.unit == b.unit && a.amount == b.amount;
}

static bool same_volume_motion(const Clip *a, const Clip *b)
{
    return a->volume_param.follows == b->volume_param.follows &&
           a->volume_param.from == b->volume_param.from &&
           a->volume_param.to == b->volume_param.to && a->volume_wave.to == b->volume_wave.to &&
           a->volume_wave.shape == b->volume_wave.shape &&
           same_duration(a->volume_wave.every, b->volume_wave.every);
}

static bool same_steps(const Clip *a, const Clip *b)
{
    bool same = a->source == b->source && a->line_count == b->line_count && a->part == b->part &&
                (!a->tune || (wend_tune_rules_equal(a->tune, b->tune) && a->energy == b->energy));
    for (int32_t i = 0; same && i < a->line_count; i++) {
        same = wend_pattern_equal(a->lines[i], b->lines[i]);
    }
    return same;
}

static TrackEdits find_edits(const Track *track, const Track *old)
{
    TrackEdits edits = {.steps = track->info.chart != old->info.chart ||
                                 track->has_drums != old->has_drums ||
                                 track->info.walks != old->info.walks};
    for (const Clip *clip = track->clips; clip < track->clips + track->clip_count; clip++) {
        const Clip *was = wend_track_match_clip(old, clip);
        if (was) {
            edits.volume |= clip->volume != was->volume || !same_volume_motion(clip, was);
            edits.octave |= clip->octave != was->octave;
            edits.direction |= clip->direction != was->direction;
            edits.steps |= !same_steps(clip, was);
            edits.timing |= !same_duration(clip->rate, was->rate) || clip->gate != was->gate ||
                            !same_duration(clip->length, was->length);
            edits.follows_chords |=
                clip->tune || clip->follow != FOLLOW_NONE || was->follow != FOLLOW_NONE;
            edits.voicing |=
                clip->follow != was->follow || clip->voices_closely != was->voices_closely;
        }
    }
    return edits;
}

// A command stays in force unless the file's own value for the same thing has changed.
static void inherit_commands(TrackState *track, const TrackState *old, TrackEdits edits)
{
    const ClipCursor *was = &old->instances->cursor;
    if (old->gain.commanded && !edits.volume) {
        track->gain.commanded = true;
        for (size_t side = 0; side < COUNT_OF(track->gain.sides); side++) {
            track->gain.sides[side].fader.volume = old->gain.sides[side].fader.volume;
            track->gain.sides[side].fader.has_volume = true;
        }
        wend_track_gain_changed(&track->gain, 0);
    }
    track->transpose = old->transpose;
    memcpy(track->controllers.passed, old->controllers.passed, sizeof old->controllers.passed);
    if (old->has_octave && !edits.octave) {
        track->has_octave = true;
        track->octave = old->octave;
    }

    const bool keeps_steps = old->steps_command && !edits.steps &&
                             wend_song_has_flags_of(track->context->song, was->steps->pattern);
    if (keeps_steps) {
        track->steps_command = old->steps_command;
        wend_batch_use(&track->steps_owner, old->steps_command->batch);
    }
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        instance->cursor.steps = keeps_steps ? was->steps : instance->cursor.steps;
        if (was->has_direction && !edits.direction) {
            instance->cursor.has_direction = true;
            instance->cursor.direction = was->direction;
        }
    }
}

static bool same_chords(const DeckContext *a, const DeckContext *b)
{
    const Command *one = a->chord_command;
    const Command *other = b->chord_command;
    return (one && other ? memcmp(one->chord, other->chord, sizeof *one->chord) == 0
                         : one == other) &&
           wend_chord_sequence_equal(a->chords, b->chords);
}

static bool same_controllers(const Track *a, const Track *b)
{
    bool same = a->controller_count == b->controller_count;
    for (int32_t i = 0; same && i < a->controller_count; i++) {
        same = a->controllers[i].kind == b->controllers[i].kind &&
               a->controllers[i].number == b->controllers[i].number;
    }
    return same;
}

// Whether the notes that are sounding are still the right ones, on the right instrument.
static bool keeps_notes(const TrackState *track, const TrackState *old, TrackEdits edits)
{
    const WendTrackInfo *info = &track->spec->info;
    const WendTrackInfo *was = &old->spec->info;
    return !edits.steps && !edits.octave && !edits.direction && !edits.timing && !edits.voicing &&
           info->instrument == was->instrument && info->bank == was->bank &&
           info->channel == was->channel && same_controllers(track->spec, old->spec) &&
           strcmp(track->context->scale->name, old->context->scale->name) == 0 &&
           (!edits.follows_chords || same_chords(track->context, old->context));
}

static bool can_continue(const TrackState *track, const TrackState *old)
{
    bool can = track->spec->info.crossfades == old->spec->info.crossfades &&
               track->spec->fades == old->spec->fades &&
               track->spec->info.plays_in_pause == old->spec->info.plays_in_pause;
    for (const ClipInstance *instance = old->instances; instance < old->instances_end; instance++) {
        can = can && (!instance->live || wend_track_match_clip(track->spec, instance->cursor.clip));
    }
    return can;
}

static void continue_instance(ClipInstance *instance, const ClipInstance *old, const double *values)
{
    TrackState *track = instance->track;
    ClipCursor *cursor = &instance->cursor;
    const Clip *clip = wend_track_match_clip(track->spec, old->cursor.clip);
    if (!clip) {
        return;
    }
    const Meter *meter =
        track->spec->info.cue ? wend_song_match_meter(cursor->song, old->cursor.meter) : NULL;
    wend_clip_cursor_load_in(cursor, meter ? meter : cursor->grid->meter, clip, old->cursor.origin);
    for (int32_t i = 0;
         cursor->has_direction && i < MIN(cursor->line_count, old->cursor.line_count); i++) {
        cursor->lines[i].phase = old->cursor.lines[i].phase;
    }
    cursor->feel.entry = old->cursor.feel.entry;
    cursor->feel.exit = old->cursor.feel.exit;
    if (cursor->plays_tune && old->cursor.plays_tune && same_steps(clip, old->cursor.clip)) {
        cursor->tune->energy = old->cursor.tune->energy;
    }
    instance->wanted = old->wanted;
    instance->live = old->live;
    instance->until =
        old->until == NEVER ? NEVER : cursor->origin + wend_clip_length(clip, cursor->meter);
    instance->seek = MAX(old->seek, SEEK_NEXT_NOTE);
    wend_track_gain_follow_clip(&track->gain, instance->side, clip, values, 0);
}

// Inherited notes sound on the old deck, so the track's gain and controllers are emitted there too.
static void inherit_notes(TrackState *track, TrackState *old)
{
    if (old->active.count > 0) {
        track->gain.predecessor = &old->gain;
        old->gain.has_successor = true;
        wend_controllers_inherit(&track->controllers, &old->controllers);
    }
    wend_active_notes_inherit(&track->active, &old->active, old->context);
}

void wend_reload_unlink(TrackState *track)
{
    if (track->controllers.predecessor) {
        track->controllers.predecessor->has_successor = false; // so that it is reset
    }
    track->gain.predecessor = NULL;
    track->controllers.predecessor = NULL;
}

// Takes over the clips that are playing, with their fades and perhaps their notes.
static void continue_track(TrackState *track, TrackState *old, TrackEdits edits,
                           const double *values)
{
    for (size_t side = 0; side < COUNT_OF(track->gain.sides); side++) {
        Fader *fader = &track->gain.sides[side].fader;
        const Fader *was = &old->gain.sides[side].fader;
        *fader = track->gain.commanded ? (Fader){fader->volume, was->fade, was->equal_power, true}
                                       : *was;
    }
    for (ptrdiff_t i = 0; i < track->instances_end - track->instances; i++) {
        continue_instance(&track->instances[i], &old->instances[i], values);
    }
    track->front = track->instances + (old->front - old->instances);
    track->pauses_before = old->pauses_before;
    track->starts_afresh = false;
    wend_track_gain_changed(&track->gain, 0);
    if (keeps_notes(track, old, edits)) {
        inherit_notes(track, old);
    } else {
        wend_track_request_seek(track, SEEK_HELD_NOTES);
    }
}

// With `same_place` the old track's times are valid in the new song.
static void inherit_track(Deck *deck, TrackState *track, Deck *old_deck, bool same_place)
{
    const double *values = deck->params.values;
    const int32_t match =
        wend_song_match_track(deck->context.song, track->index, old_deck->context.song);
    track->starts_afresh = true;
    wend_clip_picker_read(&track->picker, values);
    if (match == NOT_FOUND) {
        return;
    }
    TrackState *old = &old_deck->tracks[match];
    const TrackEdits edits = find_edits(track->spec, old->spec);
    inherit_commands(track, old, edits);
    if (same_place && track->preview == old->preview) {
        wend_clip_picker_inherit(&track->picker, &old->picker, &deck->context.grid,
                                 wend_track_now(track));
        if (can_continue(track, old)) {
            continue_track(track, old, edits, values);
        }
    }
}

// What has been announced to the player stays, if its clip is still a chart's.
static void inherit_chart(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->context.song;
    for (const ChartNote *was = old->chart.notes; was < old->chart.notes + old->chart.count;
         was++) {
        const int32_t match = wend_song_match_track(old->context.song, was->track->index, song);
        if (match == NOT_FOUND || !song->tracks[match].info.chart) {
            continue;
        }
        ChartNote note = *was;
        note.track = &deck->tracks[match];
        note.clip = wend_track_match_clip(note.track->spec, was->clip);
        if (note.clip) {
            deck->chart.notes[deck->chart.count++] = note;
        }
    }
    for (size_t lane = 0; lane < COUNT_OF(old->chart.held); lane++) {
        const HeldNote *held = &old->chart.held[lane];
        const int32_t match =
            held->track ? wend_song_match_track(old->context.song, held->track->index, song)
                        : NOT_FOUND;
        deck->chart.held[lane] =
            (HeldNote){match == NOT_FOUND ? NULL : &deck->tracks[match], held->id};
    }
}

static void inherit_walk_history(Deck *deck, const Deck *old)
{
    const DeckContext *context = &deck->context;
    const WendSong *song = context->song;
    if (song->map.path_names.count > 0 &&
        song->map.fingerprint == old->context.song->map.fingerprint) {
        wend_walk_history_inherit(&deck->walk_history, &old->walk_history, song, &context->grid,
                                  context->clock.song_now);
    }
}

static void inherit_hits(Judge *judge, const Judge *old)
{
    if (judge->grid == old->grid) {
        judge->newest_hit = old->newest_hit;
        judge->hits = old->hits;
    }
}

static void inherit_gameplay_times(Deck *deck, const Deck *old)
{
    const WendSong *song = deck->context.song;
    if (same_duration(song->judge.idle, old->judge.rules->idle)) {
        deck->judge.idle_at = old->judge.idle_at;
    }
    inherit_chart(deck, old);
}

void wend_deck_reload(Deck *deck, Deck *old)
{
    Clock *clock = &deck->context.clock;
    const Tick now = old->context.clock.song_now;
    if (now > 0) {
        clock->song_now = wend_conductor_inherit(&deck->conductor, &old->conductor, now);
        clock->song_micros = old->context.clock.song_micros;
        clock->in_pauses = old->context.clock.in_pauses;
        clock->bar = deck->context.grid.bar;
        deck->jumped = old->jumped;
    }
    const bool same_place =
        now > 0 && clock->song_now == now && clock->bar == old->context.grid.bar;
    deck->transport_jumped = clock->song_now != now || old->transport_jumped;
    wend_tempo_scale_inherit(&deck->tempo_scale, &old->tempo_scale,
                             wend_conductor_section(&deck->conductor));
    if (old->context.chord_command && !wend_key_chords_in_force(&old->keyboard.chords) &&
        wend_chord_sequence_equal(&deck->context.song->chords, &old->context.song->chords)) {
        wend_harmony_command(&deck->context, old->context.chord_command);
    }
    deck->reloaded = true;
    deck->context.transpose = old->context.transpose;
    wend_judge_restart(&deck->judge, clock);
    wend_deck_read_built_ins(deck);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        inherit_track(deck, track, old, same_place);
    }
    if (same_place) {
        inherit_gameplay_times(deck, old);
    }
    if (same_place || now == 0) { // after `seek 0` it still counts the slots, which chances read
        inherit_walk_history(deck, old);
        inherit_hits(&deck->judge, &old->judge);
        wend_recorder_inherit(&deck->keyboard.recorder, &old->keyboard.recorder, deck->tracks);
    }
    wend_cues_inherit(&deck->cues, &old->cues);
}

// The fader of a side follows the clip's volume, and rests where the track's `fade` would leave it.
static void refit_instance(ClipInstance *instance, const double *values)
{
    TrackState *track = instance->track;
    const ClipCursor *cursor = &instance->cursor;
    Fader *fader = &track->gain.sides[instance->side].fader;
    const bool fades = track->spec->fades;
    if (track->spec->info.cue && cursor->clip) {
        instance->until = cursor->origin + wend_clip_length(cursor->clip, cursor->meter);
    } else if (!track->spec->info.cue && (!fades || !instance->live)) {
        instance->live = instance->live && instance->wanted;
        fader->fade = (Ramp){.from = !fades, .to = !fades};
    }
    const Clip *clip = cursor->clip;
    if (clip && clip->volume_wave.every.amount == 0 && !clip->volume_param.follows) {
        wend_track_gain_follow_clip(&track->gain, instance->side, clip, values, 0);
    }
}

static void refit_track(TrackState *track, const double *values, bool same_place)
{
    if (!same_place) {
        wend_track_stop(track);
        wend_clip_picker_forget(&track->picker);
        track->starts_afresh = !track->spec->info.cue;
    }
    if (track->starts_afresh) {
        wend_clip_picker_read(&track->picker, values);
    }
    wend_clip_picker_refit(&track->picker, &track->context->grid, wend_track_now(track));
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        refit_instance(instance, values);
    }
}

// The tempo map is the clock thread's, so a new tempo goes in as the save's last change.
static void refit_tempo(Deck *deck)
{
    const TempoScale *state = &deck->tempo_scale;
    const bool commanded = state->tempo == &state->base_tempo && state->tempo_commanded != NEVER;
    if (state->tempo && !commanded && state->tempo->every.amount == 0) {
        deck->saved_position.tempos.tempos[0] = state->tempo->from;
        deck->context.clock.ramp.next_step = NEVER;
    }
}

bool wend_deck_refit(Deck *deck)
{
    const WendSong *song = deck->context.song;
    const Grid *grid = &deck->context.grid;
    Clock *clock = &deck->context.clock;
    SavedPosition *position = &deck->saved_position;
    const bool same_place = grid->bar == grid->meter->bar;
    position->song_now =
        wend_conductor_refit_meter(&deck->conductor, same_place, position->song_now);
    clock->song_now = position->song_now;
    clock->song_micros = position->song_micros;
    clock->bar = grid->bar;
    refit_tempo(deck);
    wend_deck_read_built_ins(deck);
    for (TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        refit_track(track, deck->params.values, same_place);
        // A trigger that an edit has made true does not fire.
        deck->cues.held[track->index] |=
            wend_condition_holds(track->spec->when, deck->params.values);
    }
    wend_deck_update_silences(deck);
    if (!same_place) {
        deck->cues.pending_count = deck->chart.count = 0;
        deck->judge.newest_hit = 0;
        deck->judge.hits = 0;
        wend_walk_history_clear(&deck->walk_history);
    }
    if (!same_place || song->judge.idle.amount == 0) {
        deck->judge.idle_at = NEVER; // until the next tap
    }
    return same_place;
}
