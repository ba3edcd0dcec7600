#include "perform/track.h"

bool wend_track_init(TrackState *part, DeckContext *stage, int32_t index, Arena *arena)
{
    const WendSong *song = stage->song;
    const Track *track = &song->tracks[index];
    const int32_t strand_count = track->info.cue ? MAX_CLIP_INSTANCES : 1 + track->info.crossfades;
    *part = (TrackState){
        .track = track,
        .index = index,
        .stage = stage,
        .preview = wend_song_ticks(song, track->preview),
        .strands = ARENA_NEW(arena, ClipInstance, strand_count),
        .sides = {{.fader = wend_fader()}, {.fader = wend_fader()}},
        .gain_due = NEVER,
        .note_due = NEVER,
        .voices = {.track = index, .due = NEVER},
        .pass_due = NEVER,
        .dial_due = NEVER,
    };
    part->front = part->strands;
    part->strands_end = part->strands ? part->strands + strand_count : NULL;
    bool ready = part->strands && wend_clip_picker_init(&part->picker, track, arena) &&
                 wend_clip_picker_init(&part->scout, track, arena);
    for (int32_t i = 0; ready && i < strand_count; i++) {
        ClipInstance *strand = &part->strands[i];
        *strand = (ClipInstance){.part = part, .side = track->info.cue ? 0 : i, .until = NEVER};
        ready = wend_clip_cursor_init(&strand->reel, song, track, &stage->grid,
                                      &stage->venue->watchdog, arena);
    }
    return ready;
}

static void cue_strand(ClipInstance *strand, Cueing cueing)
{
    strand->cueing = MAX(strand->cueing, cueing);
}

void wend_track_cue(TrackState *part, Cueing cueing)
{
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        cue_strand(strand, cueing);
    }
}

static void end_sound(TrackState *part)
{
    wend_voices_release(&part->voices, part->stage, NEVER);
    wend_track_end_passes(part);
    wend_track_rest_controls(part);
}

void wend_track_silence(TrackState *part, bool silenced)
{
    if (silenced) {
        end_sound(part);
    } else if (part->silenced && !part->track->info.chart) {
        wend_track_cue(part, FROM_NEXT_NOTE);
    }
    part->silenced = silenced;
}

void wend_track_break_off(TrackState *part)
{
    end_sound(part);
    wend_track_cue(part, FROM_NOTES_UNDER_WAY);
}

void wend_track_stop(TrackState *part)
{
    end_sound(part);
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        strand->live = strand->wanted = false;
    }
}

// A chart's notes are the player's: what was announced is played out.
static void end_notes(const ClipInstance *strand)
{
    if (!strand->part->track->info.chart) {
        wend_voices_release_side(&strand->part->voices, strand->part->stage, strand->side);
    }
}

// How a change comes about.
typedef struct Manner {
    bool at_once; // without a fade
    bool gently;  // a clip has ended, so its last notes may run over
} Manner;

static Cueing entry(Manner manner)
{
    return manner.gently ? FROM_NEXT_NOTE : FROM_NOTES_UNDER_WAY;
}

static bool has_the_draw(const ClipInstance *strand)
{
    const ClipPicker *picker = &strand->part->picker;
    return strand->reel.clip == picker->clip && strand->reel.origin == picker->origin;
}

// A loop that is fading out plays on undisturbed, where notes start again with the section.
static void recount(ClipInstance *strand, FormChange turn)
{
    const Clip *clip = strand->reel.clip;
    if (clip && !clip->audio) {
        wend_clip_cursor_load(&strand->reel, clip, strand->part->stage->grid.origin);
        cue_strand(strand, turn.restart ? FROM_NOTES_UNDER_WAY : FROM_NEXT_NOTE);
    }
    if (turn.restart) {
        end_notes(strand);
    }
}

static double level_of(const ClipInstance *strand)
{
    const TrackState *part = strand->part;
    const Ramp *fade = &part->sides[strand->side].fader.fade;
    return strand->live ? wend_ramp_at(fade, part->stage->clock.now) : 0;
}

// A third clip, drawn while two are crossing, takes the quieter one's side and its level. So the
// two levels still add up to the whole.
static ClipInstance *side_for_the_draw(TrackState *part)
{
    ClipInstance *back = &part->strands[!part->front->side];
    const bool called_back = back->reel.clip == part->picker.clip;
    return called_back || level_of(back) <= level_of(part->front) ? back : part->front;
}

static void change_clip(TrackState *part, const double *values, Manner manner)
{
    const ClipPicker *picker = &part->picker;
    const bool crosses = part->track->info.crossfades && part->front->live && !manner.at_once &&
                         part->front->reel.clip != picker->clip;
    part->front = crosses ? side_for_the_draw(part) : part->front;
    ClipInstance *front = part->front;
    if (has_the_draw(front)) {
        return;
    }
    if (crosses || !manner.gently) {
        end_notes(front);
    }
    if (crosses && front->reel.clip != picker->clip) { // one that is called back turns round
        front->wanted = false;
        if (!front->live) {
            wend_clip_instance_fade(front, true);
        }
        front->live = false;
    }
    wend_clip_cursor_load(&front->reel, picker->clip, picker->origin);
    cue_strand(front, entry(manner));
    wend_clip_instance_take_volume(front, values);
}

// Without a fade the gain stays up, so that a track's last notes ring out as it leaves.
static void steer(ClipInstance *strand, bool wanted, Manner manner)
{
    TrackState *part = strand->part;
    const bool fades = part->track->fade.amount > 0;
    const bool turned = wanted != strand->wanted;
    strand->wanted = wanted;
    if (fades && (turned || manner.at_once)) {
        wend_clip_instance_fade(strand, manner.at_once);
    }
    if (wanted && !strand->live) {
        strand->live = true;
        cue_strand(strand, entry(manner));
    } else if (strand->live && !wanted &&
               part->stage->clock.now >= part->sides[strand->side].fader.fade.end) {
        strand->live = false;
        if (fades || !manner.gently) {
            end_notes(strand);
        }
    }
}

static void tell_of_layer(const TrackState *part)
{
    WendEvent event = wend_context_event(part->stage, WEND_EVENT_LAYER, part->index);
    event.text = part->track->info.when;
    event.layer.playing = part->picker.allowed;
    wend_context_emit(part->stage, &event);
}

static void tell_of_clip(const TrackState *part, bool drew)
{
    const ClipPicker *picker = &part->picker;
    WendEvent event = wend_context_event(part->stage, WEND_EVENT_CLIP, part->index);
    event.text = wend_clip_picker_is_heard(picker) ? picker->clip->info.name : NULL;
    event.choice = picker->choice;
    if (!wend_clip_picker_is_wanted(picker)) {
        event.choice =
            (WendChoice){WEND_REASON_LEFT, picker->allowed ? NULL : part->track->info.when, 1};
    } else if (!drew) {
        event.choice.reason = WEND_REASON_START;
    }
    wend_context_emit(part->stage, &event);
}

void wend_track_arrange(TrackState *part, const double *values, FormChange turn)
{
    const Track *track = part->track;
    ClipPicker *picker = &part->picker;
    const bool drew =
        wend_clip_picker_step(picker, &part->stage->grid, values, turn, wend_track_now(part));
    const bool wanted = wend_clip_picker_is_wanted(picker);
    const bool steady = wanted == part->was_wanted;
    if (track->when && picker->allowed != part->was_allowed) {
        tell_of_layer(part);
    }
    if (track->lists_clips && (!steady || (wanted && (drew || turn.jump)))) {
        tell_of_clip(part, drew);
    }
    part->was_allowed = picker->allowed;
    part->was_wanted = wanted;

    const bool heard = wend_clip_picker_is_heard(picker);
    const bool ended = drew && picker->choice.reason == WEND_REASON_ENDED;
    const Manner manner = {turn.jump, ended && steady && !turn.restart};
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        if (turn.jump || wend_turn_recounts(turn, strand->reel.clip)) {
            recount(strand, turn);
        }
    }
    if (picker->clip && !has_the_draw(part->front) && (heard || !part->front->live || turn.jump)) {
        change_clip(part, values, manner);
    }
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        steer(strand, heard && strand == part->front, manner);
    }
}

void wend_track_start(TrackState *part, Tick origin, const double *values)
{
    const Clip *clip = part->track->clips;
    ClipInstance *strand = part->front + 1 < part->strands_end ? part->front + 1 : part->strands;
    wend_clip_cursor_load(&strand->reel, clip, origin);
    strand->until = origin + wend_clip_length(clip, part->stage->grid.meter);
    strand->live = strand->wanted = true;
    strand->cueing = part->silenced ? FROM_NEXT_NOTE : FROM_ITS_START;
    part->front = strand;
    wend_clip_instance_take_volume(strand, values);
}

bool wend_track_retire(TrackState *part)
{
    const DeckContext *stage = part->stage;
    bool any_left = false;
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        strand->live =
            strand->live && stage->clock.song_now < wend_grid_swing(&stage->grid, strand->until);
        any_left = any_left || strand->live;
    }
    return any_left;
}

Tick wend_track_due(const TrackState *part)
{
    const Clock *clock = &part->stage->clock;
    const Grid *grid = &part->stage->grid;
    const Tick due = MIN(part->gain_due, part->dial_due);
    if (clock->paused) {
        return due;
    }
    Tick own = part->pass_due; // in the part's own time
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        if (part->track->info.chart && wend_clip_instance_is_running(strand)) {
            own = MIN(own, strand->reel.due);
        }
        if (strand->live && strand->until != NEVER) {
            const Tick end = wend_grid_swing(grid, strand->until);
            own = MIN(own, end);
        }
    }
    return MIN(due, own - part->preview + wend_clock_lead(clock));
}
