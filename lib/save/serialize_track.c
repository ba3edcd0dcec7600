// One track or cue: what commands have said to it, its draw, and its strands.
#include "save/serialize.h"

static const Clip *serialize_clip(const Archive *archive, const Track *track, const Clip *clip)
{
    const int32_t index = wend_serialize_index(
        archive, clip ? (int32_t)(clip - track->clips) : NOT_FOUND, track->clip_count);
    return index == NOT_FOUND ? NULL : &track->clips[index];
}

static void serialize_commands(const Archive *archive, Deck *deck, TrackState *track)
{
    const ClipCursor *cursor = &track->instances->cursor;
    track->muted = wend_serialize_flag(archive, track->muted);
    track->gain.commanded = wend_serialize_flag(archive, track->gain.commanded);
    track->has_octave = wend_serialize_flag(archive, track->has_octave);
    track->octave = wend_serialize_int(archive, track->octave, MIN_OCTAVE, MAX_OCTAVE);
    const int32_t direction = wend_serialize_index(
        archive, cursor->has_direction ? (int32_t)cursor->direction : NOT_FOUND,
        DIRECTION_RANDOM + 1);
    const Command *steps = wend_serialize_command(archive, track->steps_command, VERB_STEPS);
    if (!archive->restores) {
        return;
    }
    const bool is_its_own = steps && steps->target == track->index;
    wend_serialize_require(archive, !steps || is_its_own);
    track->silenced = deck->solo == EVERY_TRACK ? track->muted : deck->solo != track->index;
    track->steps_command = is_its_own ? steps : NULL;
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        instance->cursor.has_direction = direction != NOT_FOUND;
        instance->cursor.direction = (Direction)MAX(direction, 0);
        instance->cursor.steps = is_its_own ? steps->steps : NULL;
    }
}

static void serialize_picker(const Archive *archive, ClipPicker *picker)
{
    const Track *track = picker->track;
    picker->allowed = wend_serialize_flag(archive, picker->allowed);
    for (int32_t i = 0; i < track->clip_count; i++) {
        picker->holds[i] =
            wend_serialize_flag(archive, picker->holds[i]) && track->clips[i].weight > 0;
        picker->any_holds |= picker->holds[i];
    }
    picker->clip = serialize_clip(archive, track, picker->clip);
    if (picker->clip) {
        picker->silent = wend_serialize_flag(archive, picker->silent);
        picker->origin = wend_serialize_tick(archive, picker->origin);
        picker->end = wend_serialize_tick_or_never(archive, picker->end);
    }
    if (picker->clip && archive->restores) {
        picker->choice = (WendChoice){WEND_REASON_START, picker->clip->info.when, 1};
    }
}

static void serialize_instance(const Archive *archive, ClipInstance *instance)
{
    ClipCursor *cursor = &instance->cursor;
    const Clip *clip = serialize_clip(archive, cursor->track, cursor->clip);
    if (!clip) {
        return;
    }
    const Tick origin = wend_serialize_tick(archive, cursor->origin);
    instance->wanted = wend_serialize_flag(archive, instance->wanted);
    instance->live = wend_serialize_flag(archive, instance->live);
    const Meter *meter = cursor->grid->meter;
    if (cursor->track->info.cue) {
        const WendSong *song = cursor->song;
        instance->until = wend_serialize_tick(archive, instance->until);
        meter = &song->meters[wend_serialize_int(archive, cursor->meter->index, 0,
                                                 song->meter_count - 1)];
    }
    if (archive->restores) {
        wend_clip_cursor_load_in(cursor, meter, clip, origin);
        instance->seek = SEEK_HELD_NOTES;
    }
    for (PatternCursor *line = cursor->lines; line < cursor->lines + cursor->line_count; line++) {
        line->phase = wend_serialize_tick(archive, line->phase);
    }
}

void wend_serialize_track(const Archive *archive, Deck *deck, TrackState *track)
{
    wend_serialize_heading(archive, track->spec->info.cue ? "cue" : "track");
    serialize_commands(archive, deck, track);
    wend_serialize_heading(archive, "plays");
    if (!track->spec->info.cue) {
        serialize_picker(archive, &track->picker);
    }
    const int32_t last = (int32_t)(track->instances_end - track->instances) - 1;
    track->front = track->instances +
                   wend_serialize_int(archive, (int32_t)(track->front - track->instances), 0, last);
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        serialize_instance(archive, instance);
    }
    for (int32_t side = 0; side <= track->spec->info.crossfades; side++) {
        Fader *fader = &track->gain.sides[side].fader;
        fader->has_volume = wend_serialize_flag(archive, fader->has_volume);
        fader->equal_power = wend_serialize_flag(archive, fader->equal_power);
        wend_serialize_ramp(archive, &fader->volume);
        wend_serialize_ramp(archive, &fader->fade);
    }
    if (archive->restores) {
        wend_track_gain_changed(&track->gain, 0);
    }
}
