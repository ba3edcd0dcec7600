// How loud each side of a part is, and the events that say so.
#include "perform/track.h"

void wend_track_gain_changed(TrackState *track, Tick length)
{
    track->sides[0].jumped |= length == 0;
    track->sides[1].jumped |= length == 0;
    track->gain_due = track->context->clock.now;
}

static void move(ClipInstance *instance, Ramp *ramp, double to, Tick length)
{
    TrackState *track = instance->track;
    const Tick now = track->context->clock.now;
    track->sides[instance->side].jumped |= length == 0;
    track->gain_due = now;
    wend_ramp_move(ramp, now, to, length);
}

// A fade that is turned round part of the way through keeps its slope.
void wend_clip_instance_fade(ClipInstance *instance, bool at_once)
{
    TrackState *track = instance->track;
    const Clock *clock = &track->context->clock;
    Fader *fader = &track->sides[instance->side].fader;
    const double target = instance->wanted;
    const double distance = fabs(target - wend_ramp_at(&fader->fade, clock->now));
    const Tick whole = at_once ? 0 : wend_clock_ticks(clock, track->spec->fade);
    fader->equal_power = instance->cursor.clip && instance->cursor.clip->audio;
    if (distance > 0 || fader->fade.to != target) {
        move(instance, &fader->fade, target, llround((double)whole * distance));
    }
}

static void follow_clip_volume(ClipInstance *instance, const double *values, Tick length)
{
    const Clip *clip = instance->cursor.clip;
    Fader *fader = &instance->track->sides[instance->side].fader;
    const double volume = clip->volume_param.follows
                              ? wend_follower_share(&clip->volume_param, values)
                              : clip->volume;
    if (!instance->track->volume_commanded &&
        (volume != fader->volume.to || clip->has_volume > fader->has_volume)) {
        move(instance, &fader->volume, volume, length);
        fader->has_volume = true;
    }
}

void wend_clip_instance_take_volume(ClipInstance *instance, const double *values)
{
    follow_clip_volume(instance, values, 0);
}

void wend_track_set_volume(TrackState *track, double volume, Tick length)
{
    for (size_t side = 0; side < COUNT_OF(track->sides); side++) {
        wend_ramp_move(&track->sides[side].fader.volume, track->context->clock.now, volume, length);
        track->sides[side].fader.has_volume = true;
    }
    track->volume_commanded = true;
    wend_track_gain_changed(track, length);
}

static double duck(const TrackState *track)
{
    return track->spec->info.cue ? 1 : track->context->duck;
}

static double fade_at(const TrackState *track, int32_t side, Tick tick)
{
    const double master = track->unfaded ? 1 : wend_fader_at(&track->context->master, tick);
    return wend_fader_at(&track->sides[side].fader, tick) * master * duck(track);
}

static void emit_gain(const TrackState *track, int32_t side, Tick reached)
{
    const DeckContext *context = track->context;
    const Fader *own = &track->sides[side].fader;
    const Micros over = wend_tempo_map_micros(context->clock.map, reached) - context->clock.micros;
    WendEvent event = wend_context_event(context, WEND_EVENT_GAIN, track->index);
    event.gain = (WendGain){
        .volume =
            wend_ramp_at(&own->volume, reached) * wend_ramp_at(&context->master.volume, reached),
        .fade = fade_at(track, side, reached),
        .over = (double)over / SECOND,
        .has_volume = own->has_volume || context->master.has_volume,
        .side = side,
    };
    wend_context_emit(context, &event);
}

void wend_track_report_gains(TrackState *track, const double *values)
{
    const DeckContext *context = track->context;
    const Tick now = context->clock.now;
    for (ClipInstance *instance = track->instances; instance < track->instances_end; instance++) {
        if (instance->cursor.clip && instance->cursor.clip->volume_param.follows) {
            follow_clip_volume(instance, values,
                               instance->live ? wend_clock_ticks(&context->clock, GLIDE) : 0);
        }
    }
    if (track->gain_due > now) {
        return;
    }
    const Tick master = wend_fader_next_corner(&context->master, now);
    track->gain_due = NEVER;
    for (int32_t side = 0; side <= track->spec->info.crossfades; side++) {
        const Tick own = wend_fader_next_corner(&track->sides[side].fader, now);
        const Tick corner = MIN(own, master);
        if (track->sides[side].jumped) {
            emit_gain(track, side, now);
        }
        if (corner != NEVER) {
            emit_gain(track, side, corner);
        }
        track->sides[side].jumped = false;
        track->gain_due = MIN(track->gain_due, corner);
    }
}

void wend_track_set_note_gain(const TrackState *track, Tick end, WendNote *note)
{
    const Tick now = track->context->clock.now;
    const Fader *own = &track->sides[note->side].fader;
    const Fader *master = track->unfaded ? &(Fader){.fade.to = 1} : &track->context->master;
    if (own->fade.end <= now && master->fade.end <= now && own->fade.to * master->fade.to == 1) {
        note->gain = note->mean_gain = duck(track);
        return;
    }
    // The end of a fade-out ends the note too.
    end = own->fade.to == 0 ? MIN(end, own->fade.end) : end;
    end = master->fade.to == 0 ? MIN(end, master->fade.end) : end;
    note->gain = fade_at(track, note->side, now);
    note->mean_gain =
        wend_fader_mean(own, now, end) * wend_fader_mean(master, now, end) * duck(track);
}
