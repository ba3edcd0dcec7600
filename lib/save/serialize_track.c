// One track or cue: what commands have said to it, its draw, and its strands.
#include "save/serialize.h"

static const Clip *tour_clip(const Archive *tour, const Track *track, const Clip *clip)
{
    const int32_t index = wend_serialize_index(
        tour, clip ? (int32_t)(clip - track->clips) : NOT_FOUND, track->clip_count);
    return index == NOT_FOUND ? NULL : &track->clips[index];
}

static void tour_commands(const Archive *tour, Deck *deck, TrackState *part)
{
    const ClipCursor *reel = &part->strands->reel;
    part->muted = wend_serialize_flag(tour, part->muted);
    part->volume_commanded = wend_serialize_flag(tour, part->volume_commanded);
    part->has_octave = wend_serialize_flag(tour, part->has_octave);
    part->octave = wend_serialize_int(tour, part->octave, MIN_OCTAVE, MAX_OCTAVE);
    const int32_t direction = wend_serialize_index(
        tour, reel->has_direction ? (int32_t)reel->direction : NOT_FOUND, DIRECTION_RANDOM + 1);
    const Command *steps = wend_serialize_command(tour, part->steps_command, VERB_STEPS);
    if (!tour->restores) {
        return;
    }
    const bool is_its_own = steps && steps->target == part->index;
    wend_serialize_require(tour, !steps || is_its_own);
    part->silenced = deck->solo == EVERY_TRACK ? part->muted : deck->solo != part->index;
    part->steps_command = is_its_own ? steps : NULL;
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        strand->reel.has_direction = direction != NOT_FOUND;
        strand->reel.direction = (Direction)MAX(direction, 0);
        strand->reel.steps = is_its_own ? steps->steps : NULL;
    }
}

static void tour_picker(const Archive *tour, ClipPicker *picker)
{
    const Track *track = picker->track;
    picker->allowed = wend_serialize_flag(tour, picker->allowed);
    for (int32_t i = 0; i < track->clip_count; i++) {
        picker->holds[i] =
            wend_serialize_flag(tour, picker->holds[i]) && track->clips[i].weight > 0;
        picker->any_holds |= picker->holds[i];
    }
    picker->clip = tour_clip(tour, track, picker->clip);
    if (picker->clip) {
        picker->silent = wend_serialize_flag(tour, picker->silent);
        picker->origin = wend_serialize_tick(tour, picker->origin);
        picker->end = wend_serialize_tick_or_never(tour, picker->end);
    }
    if (picker->clip && tour->restores) {
        picker->choice = (WendChoice){WEND_REASON_START, picker->clip->info.when, 1};
    }
}

static void tour_strand(const Archive *tour, ClipInstance *strand)
{
    ClipCursor *reel = &strand->reel;
    const Clip *clip = tour_clip(tour, reel->track, reel->clip);
    if (!clip) {
        return;
    }
    const Tick origin = wend_serialize_tick(tour, reel->origin);
    strand->wanted = wend_serialize_flag(tour, strand->wanted);
    strand->live = wend_serialize_flag(tour, strand->live);
    const Meter *meter = reel->grid->meter;
    if (reel->track->info.cue) {
        const WendSong *song = reel->song;
        strand->until = wend_serialize_tick(tour, strand->until);
        meter =
            &song->meters[wend_serialize_int(tour, reel->meter->index, 0, song->meter_count - 1)];
    }
    if (tour->restores) {
        wend_clip_cursor_load_in(reel, meter, clip, origin);
        strand->cueing = FROM_NOTES_UNDER_WAY;
    }
    for (PatternCursor *line = reel->lines; line < reel->lines + reel->line_count; line++) {
        line->phase = wend_serialize_tick(tour, line->phase);
    }
}

void wend_serialize_track(const Archive *tour, Deck *deck, TrackState *part)
{
    wend_serialize_heading(tour, part->track->info.cue ? "cue" : "track");
    tour_commands(tour, deck, part);
    wend_serialize_heading(tour, "plays");
    if (!part->track->info.cue) {
        tour_picker(tour, &part->picker);
    }
    const int32_t last = (int32_t)(part->strands_end - part->strands) - 1;
    part->front =
        part->strands + wend_serialize_int(tour, (int32_t)(part->front - part->strands), 0, last);
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        tour_strand(tour, strand);
    }
    for (int32_t side = 0; side <= part->track->info.crossfades; side++) {
        Fader *fader = &part->sides[side].fader;
        fader->has_volume = wend_serialize_flag(tour, fader->has_volume);
        fader->equal_power = wend_serialize_flag(tour, fader->equal_power);
        wend_serialize_ramp(tour, &fader->volume);
        wend_serialize_ramp(tour, &fader->fade);
    }
    if (tour->restores) {
        wend_track_touch_gain(part, 0);
    }
}
