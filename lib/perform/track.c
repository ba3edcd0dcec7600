#include "perform/track.h"

bool wend_part_init(Part *part, Stage *stage, int32_t index, Arena *arena)
{
    const WendSong *song = stage->song;
    const Track *track = &song->tracks[index];
    const int32_t strand_count = track->info.cue ? MAX_STRANDS : 1 + track->info.crossfades;
    *part = (Part){
        .track = track,
        .index = index,
        .stage = stage,
        .preview = wend_song_ticks(song, track->preview),
        .strands = ARENA_NEW(arena, Strand, strand_count),
        .sides = {{.fader = wend_fader()}, {.fader = wend_fader()}},
        .gain_due = NEVER,
        .note_due = NEVER,
        .voices = {.track = index, .due = NEVER},
        .pass_due = NEVER,
        .dial_due = NEVER,
    };
    part->front = part->strands;
    part->strands_end = part->strands ? part->strands + strand_count : NULL;
    bool ready = part->strands && wend_picker_init(&part->picker, track, arena) &&
                 wend_picker_init(&part->scout, track, arena);
    for (int32_t i = 0; ready && i < strand_count; i++) {
        Strand *strand = &part->strands[i];
        *strand = (Strand){.part = part, .side = track->info.cue ? 0 : i, .until = NEVER};
        ready = wend_reel_init(&strand->reel, song, track, &stage->grid, &stage->venue->watchdog,
                               arena);
    }
    return ready;
}

static void cue_strand(Strand *strand, Cueing cueing)
{
    strand->cueing = MAX(strand->cueing, cueing);
}

void wend_part_cue(Part *part, Cueing cueing)
{
    for (Strand *strand = part->strands; strand < part->strands_end; strand++) {
        cue_strand(strand, cueing);
    }
}

static void end_sound(Part *part)
{
    wend_voices_release(&part->voices, part->stage, NEVER);
    wend_part_end_passes(part);
    wend_part_rest_controls(part);
}

void wend_part_silence(Part *part, bool silenced)
{
    if (silenced) {
        end_sound(part);
    } else if (part->silenced && !part->track->info.chart) {
        wend_part_cue(part, FROM_NEXT_NOTE);
    }
    part->silenced = silenced;
}

void wend_part_break_off(Part *part)
{
    end_sound(part);
    wend_part_cue(part, FROM_NOTES_UNDER_WAY);
}

void wend_part_stop(Part *part)
{
    end_sound(part);
    for (Strand *strand = part->strands; strand < part->strands_end; strand++) {
        strand->live = strand->wanted = false;
    }
}

// A chart's notes are the player's: what was announced is played out.
static void end_notes(const Strand *strand)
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

static bool has_the_draw(const Strand *strand)
{
    const Picker *picker = &strand->part->picker;
    return strand->reel.clip == picker->clip && strand->reel.origin == picker->origin;
}

// A loop that is fading out plays on undisturbed, where notes start again with the section.
static void recount(Strand *strand, Turn turn)
{
    const Clip *clip = strand->reel.clip;
    if (clip && !clip->audio) {
        wend_reel_load(&strand->reel, clip, strand->part->stage->grid.origin);
        cue_strand(strand, turn.restart ? FROM_NOTES_UNDER_WAY : FROM_NEXT_NOTE);
    }
    if (turn.restart) {
        end_notes(strand);
    }
}

static double level_of(const Strand *strand)
{
    const Part *part = strand->part;
    const Ramp *fade = &part->sides[strand->side].fader.fade;
    return strand->live ? wend_ramp_at(fade, part->stage->clock.now) : 0;
}

// A third clip, drawn while two are crossing, takes the quieter one's side and its level. So the
// two levels still add up to the whole.
static Strand *side_for_the_draw(Part *part)
{
    Strand *back = &part->strands[!part->front->side];
    const bool called_back = back->reel.clip == part->picker.clip;
    return called_back || level_of(back) <= level_of(part->front) ? back : part->front;
}

static void change_clip(Part *part, const double *values, Manner manner)
{
    const Picker *picker = &part->picker;
    const bool crosses = part->track->info.crossfades && part->front->live && !manner.at_once &&
                         part->front->reel.clip != picker->clip;
    part->front = crosses ? side_for_the_draw(part) : part->front;
    Strand *front = part->front;
    if (has_the_draw(front)) {
        return;
    }
    if (crosses || !manner.gently) {
        end_notes(front);
    }
    if (crosses && front->reel.clip != picker->clip) { // one that is called back turns round
        front->wanted = false;
        if (!front->live) {
            wend_strand_fade(front, true);
        }
        front->live = false;
    }
    wend_reel_load(&front->reel, picker->clip, picker->origin);
    cue_strand(front, entry(manner));
    wend_strand_take_volume(front, values);
}

// Without a fade the gain stays up, so that a track's last notes ring out as it leaves.
static void steer(Strand *strand, bool wanted, Manner manner)
{
    Part *part = strand->part;
    const bool fades = part->track->fade.amount > 0;
    const bool turned = wanted != strand->wanted;
    strand->wanted = wanted;
    if (fades && (turned || manner.at_once)) {
        wend_strand_fade(strand, manner.at_once);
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

static void tell_of_layer(const Part *part)
{
    WendEvent event = wend_stage_event(part->stage, WEND_EVENT_LAYER, part->index);
    event.text = part->track->info.when;
    event.layer.playing = part->picker.allowed;
    wend_stage_emit(part->stage, &event);
}

static void tell_of_clip(const Part *part, bool drew)
{
    const Picker *picker = &part->picker;
    WendEvent event = wend_stage_event(part->stage, WEND_EVENT_CLIP, part->index);
    event.text = wend_picker_is_heard(picker) ? picker->clip->info.name : NULL;
    event.choice = picker->choice;
    if (!wend_picker_is_wanted(picker)) {
        event.choice =
            (WendChoice){WEND_REASON_LEFT, picker->allowed ? NULL : part->track->info.when, 1};
    } else if (!drew) {
        event.choice.reason = WEND_REASON_START;
    }
    wend_stage_emit(part->stage, &event);
}

void wend_part_arrange(Part *part, const double *values, Turn turn)
{
    const Track *track = part->track;
    Picker *picker = &part->picker;
    const bool drew =
        wend_picker_step(picker, &part->stage->grid, values, turn, wend_part_now(part));
    const bool wanted = wend_picker_is_wanted(picker);
    const bool steady = wanted == part->was_wanted;
    if (track->when && picker->allowed != part->was_allowed) {
        tell_of_layer(part);
    }
    if (track->lists_clips && (!steady || (wanted && (drew || turn.jump)))) {
        tell_of_clip(part, drew);
    }
    part->was_allowed = picker->allowed;
    part->was_wanted = wanted;

    const bool heard = wend_picker_is_heard(picker);
    const bool ended = drew && picker->choice.reason == WEND_REASON_ENDED;
    const Manner manner = {turn.jump, ended && steady && !turn.restart};
    for (Strand *strand = part->strands; strand < part->strands_end; strand++) {
        if (turn.jump || wend_turn_recounts(turn, strand->reel.clip)) {
            recount(strand, turn);
        }
    }
    if (picker->clip && !has_the_draw(part->front) && (heard || !part->front->live || turn.jump)) {
        change_clip(part, values, manner);
    }
    for (Strand *strand = part->strands; strand < part->strands_end; strand++) {
        steer(strand, heard && strand == part->front, manner);
    }
}

void wend_part_start(Part *part, Tick origin, const double *values)
{
    const Clip *clip = part->track->clips;
    Strand *strand = part->front + 1 < part->strands_end ? part->front + 1 : part->strands;
    wend_reel_load(&strand->reel, clip, origin);
    strand->until = origin + wend_clip_length(clip, part->stage->grid.meter);
    strand->live = strand->wanted = true;
    strand->cueing = part->silenced ? FROM_NEXT_NOTE : FROM_ITS_START;
    part->front = strand;
    wend_strand_take_volume(strand, values);
}

bool wend_part_retire(Part *part)
{
    const Stage *stage = part->stage;
    bool any_left = false;
    for (Strand *strand = part->strands; strand < part->strands_end; strand++) {
        strand->live =
            strand->live && stage->clock.song_now < wend_grid_swing(&stage->grid, strand->until);
        any_left = any_left || strand->live;
    }
    return any_left;
}

Tick wend_part_due(const Part *part)
{
    const Clock *clock = &part->stage->clock;
    const Grid *grid = &part->stage->grid;
    const Tick due = MIN(part->gain_due, part->dial_due);
    if (clock->paused) {
        return due;
    }
    Tick own = part->pass_due; // in the part's own time
    for (Strand *strand = part->strands; strand < part->strands_end; strand++) {
        if (part->track->info.chart && wend_strand_is_running(strand)) {
            own = MIN(own, strand->reel.due);
        }
        if (strand->live && strand->until != NEVER) {
            const Tick end = wend_grid_swing(grid, strand->until);
            own = MIN(own, end);
        }
    }
    return MIN(due, own - part->preview + wend_clock_lead(clock));
}
