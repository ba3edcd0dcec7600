// How loud each side of a part is, and the events that say so.
#include "perform/track.h"

void wend_track_touch_gain(TrackState *part, Tick length)
{
    part->sides[0].jumped |= length == 0;
    part->sides[1].jumped |= length == 0;
    part->gain_due = part->stage->clock.now;
}

static void move(ClipInstance *strand, Ramp *ramp, double to, Tick length)
{
    TrackState *part = strand->part;
    const Tick now = part->stage->clock.now;
    part->sides[strand->side].jumped |= length == 0;
    part->gain_due = now;
    wend_ramp_move(ramp, now, to, length);
}

// A fade that is turned round part of the way through keeps its slope.
void wend_clip_instance_fade(ClipInstance *strand, bool at_once)
{
    TrackState *part = strand->part;
    const Clock *clock = &part->stage->clock;
    Fader *fader = &part->sides[strand->side].fader;
    const double target = strand->wanted;
    const double distance = fabs(target - wend_ramp_at(&fader->fade, clock->now));
    const Tick whole = at_once ? 0 : wend_clock_ticks(clock, part->track->fade);
    fader->equal_power = strand->reel.clip && strand->reel.clip->audio;
    if (distance > 0 || fader->fade.to != target) {
        move(strand, &fader->fade, target, llround((double)whole * distance));
    }
}

static void follow_clip_volume(ClipInstance *strand, const double *values, Tick length)
{
    const Clip *clip = strand->reel.clip;
    Fader *fader = &strand->part->sides[strand->side].fader;
    const double volume = clip->volume_param.follows
                              ? wend_follower_share(&clip->volume_param, values)
                              : clip->volume;
    if (!strand->part->volume_commanded &&
        (volume != fader->volume.to || clip->has_volume > fader->has_volume)) {
        move(strand, &fader->volume, volume, length);
        fader->has_volume = true;
    }
}

void wend_clip_instance_take_volume(ClipInstance *strand, const double *values)
{
    follow_clip_volume(strand, values, 0);
}

void wend_track_set_volume(TrackState *part, double volume, Tick length)
{
    for (size_t side = 0; side < COUNT_OF(part->sides); side++) {
        wend_ramp_move(&part->sides[side].fader.volume, part->stage->clock.now, volume, length);
        part->sides[side].fader.has_volume = true;
    }
    part->volume_commanded = true;
    wend_track_touch_gain(part, length);
}

static double duck(const TrackState *part)
{
    return part->track->info.cue ? 1 : part->stage->duck;
}

static double fade_at(const TrackState *part, int32_t side, Tick tick)
{
    const double master = part->unfaded ? 1 : wend_fader_at(&part->stage->master, tick);
    return wend_fader_at(&part->sides[side].fader, tick) * master * duck(part);
}

static void emit_gain(const TrackState *part, int32_t side, Tick reached)
{
    const DeckContext *stage = part->stage;
    const Fader *own = &part->sides[side].fader;
    const Micros over = wend_tempo_map_micros(stage->clock.map, reached) - stage->clock.micros;
    WendEvent event = wend_context_event(stage, WEND_EVENT_GAIN, part->index);
    event.gain = (WendGain){
        .volume =
            wend_ramp_at(&own->volume, reached) * wend_ramp_at(&stage->master.volume, reached),
        .fade = fade_at(part, side, reached),
        .over = (double)over / SECOND,
        .has_volume = own->has_volume || stage->master.has_volume,
        .side = side,
    };
    wend_context_emit(stage, &event);
}

void wend_track_report_gains(TrackState *part, const double *values)
{
    const DeckContext *stage = part->stage;
    const Tick now = stage->clock.now;
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        if (strand->reel.clip && strand->reel.clip->volume_param.follows) {
            follow_clip_volume(strand, values,
                               strand->live ? wend_clock_ticks(&stage->clock, GLIDE) : 0);
        }
    }
    if (part->gain_due > now) {
        return;
    }
    const Tick master = wend_fader_next_corner(&stage->master, now);
    part->gain_due = NEVER;
    for (int32_t side = 0; side <= part->track->info.crossfades; side++) {
        const Tick own = wend_fader_next_corner(&part->sides[side].fader, now);
        const Tick corner = MIN(own, master);
        if (part->sides[side].jumped) {
            emit_gain(part, side, now);
        }
        if (corner != NEVER) {
            emit_gain(part, side, corner);
        }
        part->sides[side].jumped = false;
        part->gain_due = MIN(part->gain_due, corner);
    }
}

void wend_track_weigh_note(const TrackState *part, Tick end, WendNote *note)
{
    const Tick now = part->stage->clock.now;
    const Fader *own = &part->sides[note->side].fader;
    const Fader *master = part->unfaded ? &(Fader){.fade.to = 1} : &part->stage->master;
    if (own->fade.end <= now && master->fade.end <= now && own->fade.to * master->fade.to == 1) {
        note->gain = note->mean_gain = duck(part);
        return;
    }
    // The end of a fade-out ends the note too.
    end = own->fade.to == 0 ? MIN(end, own->fade.end) : end;
    end = master->fade.to == 0 ? MIN(end, master->fade.end) : end;
    note->gain = fade_at(part, note->side, now);
    note->mean_gain =
        wend_fader_mean(own, now, end) * wend_fader_mean(master, now, end) * duck(part);
}
