#include "perform/track_gain.h"

void wend_track_gain_changed(TrackGain *gain, Tick length)
{
    gain->sides[0].jumped |= length == 0;
    gain->sides[1].jumped |= length == 0;
    gain->due = gain->context->clock.now;
}

static void move(TrackGain *gain, int32_t side, Ramp *ramp, double to, Tick length)
{
    gain->sides[side].jumped |= length == 0;
    gain->due = gain->context->clock.now;
    wend_ramp_move(ramp, gain->due, to, length);
}

// A fade that is reversed part of the way through takes that share of its length.
void wend_track_gain_fade(TrackGain *gain, int32_t side, const Clip *clip, bool in, bool at_once)
{
    const Clock *clock = &gain->context->clock;
    Fader *fader = &gain->sides[side].fader;
    const Track *track = &gain->context->song->tracks[gain->track];
    const double level = wend_ramp_at(&fader->fade, clock->now);
    const bool rings_out = !in && !at_once && track->fade_out.amount == 0;
    const double target = rings_out ? level : in;
    const double distance = fabs(target - level);
    const Tick whole = at_once ? 0 : wend_clock_ticks(clock, in ? track->fade_in : track->fade_out);
    fader->equal_power = clip && clip->audio;
    if (distance > 0 || fader->fade.to != target) {
        move(gain, side, &fader->fade, target, llround((double)whole * distance));
    }
}

void wend_track_gain_follow_clip(TrackGain *gain, int32_t side, const Clip *clip,
                                 const double *values, Tick length)
{
    Fader *fader = &gain->sides[side].fader;
    const double volume = clip->volume_param.follows
                              ? wend_follower_share(&clip->volume_param, values)
                              : clip->volume;
    if (!gain->commanded && (volume != fader->volume.to || clip->has_volume > fader->has_volume)) {
        move(gain, side, &fader->volume, volume, length);
        fader->has_volume = true;
    }
}

void wend_track_gain_follow_wave(TrackGain *gain, int32_t side, Ramp piece)
{
    Ramp *volume = &gain->sides[side].fader.volume;
    const Tick now = gain->context->clock.now;
    if (gain->commanded || (volume->end == piece.end && volume->to == piece.to)) {
        return;
    }
    gain->sides[side].jumped |= fabs(wend_ramp_at(volume, now) - wend_ramp_at(&piece, now)) > 1e-9;
    gain->due = now;
    *volume = piece;
}

void wend_track_gain_set(TrackGain *gain, double volume, Tick length)
{
    for (size_t side = 0; side < COUNT_OF(gain->sides); side++) {
        wend_ramp_move(&gain->sides[side].fader.volume, gain->context->clock.now, volume, length);
        gain->sides[side].fader.has_volume = true;
    }
    gain->commanded = true;
    wend_track_gain_changed(gain, length);
}

static double duck(const TrackGain *gain)
{
    return gain->context->song->tracks[gain->track].info.cue ? 1 : gain->context->duck;
}

static double fade_at(const TrackGain *gain, int32_t side, Tick tick)
{
    const double master = gain->unfaded ? 1 : wend_fader_at(&gain->context->master, tick);
    return wend_fader_at(&gain->sides[side].fader, tick) * master * duck(gain);
}

static TrackTrim trim_at(const TrackGain *gain, Micros micros)
{
    const DeckContext *context = gain->context;
    return wend_trims_of_track(&context->shared->trims, &context->song->tracks[gain->track].info,
                               micros);
}

// The end of the next straight piece of what the track shares with others, or NEVER.
static Tick next_shared_corner(const TrackGain *gain)
{
    const Clock *clock = &gain->context->clock;
    const Tick master = wend_fader_next_corner(&gain->context->master, clock->now);
    const Micros trim_end = trim_at(gain, clock->micros).next_end;
    if (trim_end == NEVER) {
        return master;
    }
    const Tick end = wend_tempo_map_tick(clock->map, trim_end);
    return MIN(master, CLAMP(end, clock->now + 1, clock->now + RAMP_STEP));
}

static void emit_gain(const TrackGain *gain, int32_t side, Tick reached)
{
    const DeckContext *context = gain->context;
    const Fader *own = &gain->sides[side].fader;
    const Micros micros = wend_tempo_map_micros(context->clock.map, reached);
    const TrackTrim trim = trim_at(gain, micros);
    const double volume =
        wend_ramp_at(&own->volume, reached) * wend_ramp_at(&context->master.volume, reached);
    WendEvent event = wend_context_event(context, WEND_EVENT_GAIN, gain->track);
    event.gain = (WendGain){
        .volume = volume * trim.level,
        .fade = fade_at(gain, side, reached),
        .over = (double)(micros - context->clock.micros) / SECOND,
        .has_volume = own->has_volume || context->master.has_volume || trim.any,
        .side = side,
        .untrimmed = volume,
    };
    wend_context_emit(context, &event);
    const TrackGain *old = gain->predecessor;
    if (old) {
        WendEvent copy = wend_context_event(old->context, WEND_EVENT_GAIN, old->track);
        copy.gain = event.gain;
        wend_context_emit(old->context, &copy);
    }
}

void wend_track_gain_emit(TrackGain *gain)
{
    const DeckContext *context = gain->context;
    const Tick now = context->clock.now;
    gain->due = gain->has_successor ? NEVER : gain->due;
    if (gain->due > now) {
        return;
    }
    const Tick shared = next_shared_corner(gain);
    gain->due = NEVER;
    for (int32_t side = 0; side <= context->song->tracks[gain->track].info.crossfades; side++) {
        const Tick own = wend_fader_next_corner(&gain->sides[side].fader, now);
        const Tick corner = MIN(own, shared);
        if (gain->sides[side].jumped) {
            emit_gain(gain, side, now);
        }
        if (corner != NEVER) {
            emit_gain(gain, side, corner);
        }
        gain->sides[side].jumped = false;
        gain->due = MIN(gain->due, corner);
    }
}

void wend_track_gain_of_note(const TrackGain *gain, Tick end, WendNote *note)
{
    const Tick now = gain->context->clock.now;
    const Fader *own = &gain->sides[note->side].fader;
    const Fader *master = gain->unfaded ? &(Fader){.fade.to = 1} : &gain->context->master;
    if (own->fade.end <= now && master->fade.end <= now && own->fade.to * master->fade.to == 1) {
        note->gain = note->mean_gain = duck(gain);
        return;
    }
    // The end of a fade-out ends the note too.
    end = own->fade.to == 0 ? MIN(end, own->fade.end) : end;
    end = master->fade.to == 0 ? MIN(end, master->fade.end) : end;
    note->gain = fade_at(gain, note->side, now);
    note->mean_gain =
        wend_fader_mean(own, now, end) * wend_fader_mean(master, now, end) * duck(gain);
}
