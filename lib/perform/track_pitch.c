#include "perform/track_pitch.h"

#include <string.h>

static int32_t sequence_value(const Grid *grid, const Sequence *sequence, Tick tick)
{
    if (sequence->count == 0) {
        return 0;
    }
    const int64_t index =
        wend_floor_div(tick - grid->origin, wend_meter_ticks(grid->meter, sequence->every));
    return sequence->values[wend_floor_mod(index, sequence->count)];
}

// The steps that a clip is playing, or null if they come from the walker.
static const Pattern *pattern_of(const TrackState *track, const Clip *clip)
{
    if (track->steps_command) {
        return track->steps_command->steps->pattern;
    }
    return clip->line_count > 0 ? clip->lines[0] : NULL;
}

static int32_t octave_at(const TrackState *track, const Clip *clip, Tick tick)
{
    return (track->has_octave ? track->octave : clip->octave) +
           sequence_value(&track->context->grid, &clip->octaves, tick);
}

// A written step under the chord and `transpose`.
static inline BentStep step_to_play(TrackState *track, const Clip *clip, const WrittenNote *written,
                                    Tick at)
{
    const DeckContext *context = track->context;
    const int32_t step = written->step;
    const int32_t shift = track->spec->info.drums ? 0 : track->transpose + context->transpose;
    // A theme's note that has its own sharp or flat is not bent again.
    if (clip->tune && !track->steps_command && !written->pitch.key) {
        return wend_harmony_bend(context, step + shift, at);
    }
    if (clip->follow == FOLLOW_NONE) {
        return (BentStep){.step = step + shift};
    }
    if (clip->follow != FOLLOW_TONES && !clip->voices_closely) {
        return wend_harmony_follow(context, clip, NULL, &track->voicing, step + shift, at);
    }
    // These count or fold the chord's tones, so the shift comes after. A bend fits only its own
    // step.
    const BentStep bent =
        wend_harmony_follow(context, clip, pattern_of(track, clip), &track->voicing, step, at);
    return (BentStep){bent.step + shift,
                      shift % context->scale->length == 0 ? bent.bend : (Pitch){0}};
}

// A cue that has gained on the song follows the chord at which the song stands.
static Tick chord_time(const TrackState *track, const Onset *onset)
{
    return track->spec->info.cue && wend_track_lead(track) > 0 ? track->context->clock.song_now
                                                               : onset->start;
}

static void set_pitch(const TrackState *track, TunedPitch tone, WendNote *note)
{
    DeckContext *context = track->context;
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

static void set_pitch_of_plain_step(TrackState *track, int32_t step, int32_t octave, WendNote *note)
{
    const DeckContext *context = track->context;
    KnownPitch *known = &track->known_pitches[(uint32_t)step % KNOWN_PITCHES];
    if (known->harmony_version == context->harmony_version && known->step == step &&
        known->octave == octave) {
        note->key = known->key;
        note->hz = known->hz;
        memcpy(note->name, known->name, sizeof note->name);
    } else {
        set_pitch(track, wend_scale_tone(context->scale, step, octave, 0), note);
        *known = (KnownPitch){context->harmony_version, step, octave, note->key, note->hz, ""};
        memcpy(known->name, note->name, sizeof known->name);
    }
}

void wend_track_choose_pitch(TrackState *track, const Clip *clip, const Onset *onset,
                             WendNote *note)
{
    const WrittenNote *written = onset->written;
    if (written->fixed) {
        const int32_t octaves =
            written->in_clip_octave ? octave_at(track, clip, onset->start) - NAMED_OCTAVE : 0;
        set_pitch(track, wend_fixed_tone(wend_pitch_add_octaves(written->pitch, octaves)), note);
        return;
    }
    const BentStep bent = step_to_play(track, clip, written, chord_time(track, onset));
    const int32_t octave = octave_at(track, clip, onset->start);
    const int32_t sharps = written->pitch.key;
    note->has_step = true;
    note->step = bent.step;
    if (sharps || bent.bend.key || bent.bend.letters) {
        set_pitch(track, wend_bent_step_tone(track->context->scale, bent, octave, sharps), note);
    } else {
        set_pitch_of_plain_step(track, bent.step, octave, note);
    }
}

WendNote wend_track_thru_note(const TrackState *track, int32_t key)
{
    const WendScale *scale = track->context->scale;
    const Clip *clip = track->front->cursor.clip ? track->front->cursor.clip : track->spec->clips;
    const int32_t octave = track->has_octave ? track->octave : clip->octave;
    const int32_t step = wend_nearest_step(scale, key - scale->root.key - SEMITONES * (octave + 1));
    const TunedPitch in_scale = wend_scale_tone(scale, step, octave, 0);
    const bool has_step =
        !track->spec->info.drums &&
        (track->spec->thru == THRU_IN_SCALE || (!scale->cents && in_scale.pitch.key == key));
    const TunedPitch tone = has_step ? in_scale : wend_fixed_tone(wend_pitch_of_key(key));
    WendNote note = {.key = tone.pitch.key,
                     .channel = track->spec->info.channel,
                     .step = has_step ? step : 0,
                     .has_step = has_step,
                     .hz = tone.hz,
                     .clip = clip->info.name,
                     .side = track->front->side};
    wend_pitch_name(tone.pitch, note.name);
    return note;
}

TunedPitch wend_track_nearest_step(TrackState *track, const Clip *clip, int32_t key, Tick at,
                                   int32_t *step)
{
    const WendScale *scale = track->context->scale;
    const int32_t octave = octave_at(track, clip, at);
    const double height = key - scale->root.key - SEMITONES * (octave + 1);
    WrittenNote written = {.pitch.key = 1}; // so that a tune's clip counts it as it would `steps`
    BentStep best = step_to_play(track, clip, &written, at);
    const int32_t way = wend_bent_step_height(scale, best) < height ? 1 : -1;
    for (*step = 0; *step * way < MAX_STEP; *step += way) {
        written.step = (int16_t)(*step + way);
        const BentStep next = step_to_play(track, clip, &written, at);
        if (fabs(wend_bent_step_height(scale, next) - height) >=
            fabs(wend_bent_step_height(scale, best) - height)) {
            break;
        }
        best = next;
    }
    return wend_bent_step_tone(scale, best, octave, 0);
}
