#include "perform/part.h"

// The default gate leaves a tenth of the last slot silent, but no more than this.
#define LONGEST_GAP (BEAT / 4)

static int32_t cycle_value(const WendSong *song, const Cycle *cycle, Tick tick)
{
    return cycle->count ? cycle->values[tick / wend_song_ticks(song, cycle->every) % cycle->count]
                        : 0;
}

static void choose_pitch(Part *part, const Clip *clip, const Onset *onset, WendNote *note)
{
    Stage *stage = part->stage;
    const WendSong *song = stage->song;
    const Strike *strike = onset->strike;
    Pitch pitch = strike->pitch;
    if (!strike->fixed) {
        note->has_step = true;
        note->step = strike->step +
                     (clip->follows_chords ? cycle_value(song, &song->chords, onset->start) : 0);
        const int32_t octave = (part->has_octave ? part->octave : clip->octave) +
                               cycle_value(song, &clip->octaves, onset->start);
        pitch = wend_scale_pitch(stage->scale, note->step, octave);
        pitch.key += strike->pitch.key;
    }
    const Pitch folded = wend_pitch_fold(pitch);
    if (folded.key != pitch.key && !stage->warned_of_range) {
        stage->warned_of_range = true;
        wend_stage_say(stage, WEND_EVENT_WARNING, part->index,
                       "steps that lie outside keys 0..127 are moved by octaves until they fit");
    }
    note->key = folded.key;
    note->hz = wend_key_hz(folded.key);
    wend_pitch_name(folded, note->name);
}

static Tick gated_end(const Onset *onset, double gate)
{
    if (gate == 0) {
        return onset->end - MIN((onset->last + 5) / 10, LONGEST_GAP);
    }
    return onset->end - onset->last + llround((double)onset->last * gate);
}

static void choose_gain(const Part *part, Tick end, WendNote *note)
{
    const Tick now = part->stage->clock.now;
    const Ramp *own = &part->fader.fade;
    const Ramp *master = &part->master->fade;
    // The end of a fade-out ends the note too.
    end = own->to == 0 ? MIN(end, own->end) : end;
    end = master->to == 0 ? MIN(end, master->end) : end;
    note->gain = wend_ramp_at(own, now) * wend_ramp_at(master, now);
    note->mean_gain = wend_ramp_mean(own, now, end) * wend_ramp_mean(master, now, end);
}

Tick wend_part_note_end(const Part *part, const Clip *clip, const Onset *onset)
{
    return wend_grid_swing(&part->stage->grid, gated_end(onset, clip->gate)) + onset->delay;
}

uint32_t wend_part_sound(Part *part, const Clip *clip, const Onset *onset, Tick length)
{
    Stage *stage = part->stage;
    const Strike *strike = onset->strike;
    const int32_t velocity = (strike->velocity ? strike->velocity : clip->velocity) +
                             (strike->accent || onset->accent ? ACCENT : 0);
    WendEvent event = wend_stage_event(stage, WEND_EVENT_NOTE, part->index);
    event.note.velocity = MIN(velocity, 127);
    event.note.channel = part->track->info.channel;
    event.note.beats = (double)length / BEAT;
    event.note.clip = clip->name;
    choose_pitch(part, clip, onset, &event.note);
    choose_gain(part, stage->clock.now + length, &event.note);
    wend_voices_strike(&part->voices, stage, &event, stage->clock.now + length);
    return event.note.id;
}

void wend_part_play(void *part, const Onset *onset)
{
    const Clip *clip = ((Part *)part)->reel.clip;
    const Tick left = wend_part_note_end(part, clip, onset) - wend_part_now(part);
    if (wend_onset_plays(onset)) {
        wend_part_sound(part, clip, onset, MAX(left, 1));
    }
}

// For each key, the last note to have begun on it, which ended any that was sounding there.
typedef struct Recall {
    Part *part;
    Onset latest[KEY_COUNT];
} Recall;

static void recall_onset(void *user, const Onset *onset)
{
    Recall *recall = user;
    const Stage *stage = recall->part->stage;
    const Tick due = wend_onset_due(onset, &stage->grid);
    if (due > stage->clock.song_now || !wend_onset_plays(onset)) {
        return;
    }
    WendNote note = {0};
    choose_pitch(recall->part, recall->part->reel.clip, onset, &note);
    Onset *latest = &recall->latest[note.key];
    if (!latest->strike || due > wend_onset_due(latest, &stage->grid)) {
        *latest = *onset;
    }
}

static void play_remnants(Part *part, const Strides *strides)
{
    const Tick now = wend_part_now(part);
    Recall recall = {.part = part};
    if (wend_part_is_walking(part)) {
        wend_strides_recall(strides, recall_onset, &recall);
    }
    wend_reel_seek(&part->reel, now, true);
    wend_reel_play(&part->reel, now, recall_onset, &recall);
    for (const Onset *onset = recall.latest; onset < recall.latest + KEY_COUNT; onset++) {
        if (onset->strike && wend_onset_due(onset, &part->stage->grid) < now &&
            wend_part_note_end(part, part->reel.clip, onset) > now) {
            wend_part_play(part, onset);
        }
    }
}

void wend_part_run(Part *part, const Strides *strides, OnsetFunc play, void *user)
{
    const Tick now = wend_part_now(part);
    const WendTrackInfo *info = &part->track->info;
    if (part->cueing == FROM_NOTES_UNDER_WAY && !info->drums && !info->chart) {
        play_remnants(part, strides);
    }
    if (part->cueing != CUED) {
        wend_reel_seek(&part->reel, now, false);
    }
    if (part->cueing != CUED || part->reel.due <= now) {
        wend_reel_play(&part->reel, now, play, user);
    }
}
