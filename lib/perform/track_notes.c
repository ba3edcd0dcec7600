#include "perform/track.h"

// The default gate leaves a tenth of the last slot silent, but no more than this.
#define LONGEST_GAP (BEAT / 4)

static int32_t cycle_value(const Grid *grid, const Cycle *cycle, Tick tick)
{
    if (cycle->count == 0) {
        return 0;
    }
    const int64_t turn =
        wend_floor_div(tick - grid->origin, wend_meter_ticks(grid->meter, cycle->every));
    return cycle->values[wend_floor_mod(turn, cycle->count)];
}

static void choose_pitch(TrackState *part, const Clip *clip, const Onset *onset, WendNote *note)
{
    DeckContext *stage = part->stage;
    const Grid *grid = &stage->grid;
    const Strike *strike = onset->strike;
    TunedPitch tone;
    if (strike->fixed) {
        tone = wend_fixed_tone(strike->pitch);
    } else {
        note->has_step = true;
        note->step = strike->step +
                     (clip->follows_chords ? cycle_value(grid, stage->chords, onset->start) : 0);
        const int32_t octave = (part->has_octave ? part->octave : clip->octave) +
                               cycle_value(grid, &clip->octaves, onset->start);
        tone = wend_scale_tone(stage->scale, note->step, octave, strike->pitch.key);
    }
    if (tone.moved && !stage->warned_of_range) {
        stage->warned_of_range = true;
        wend_context_say(
            stage, WEND_EVENT_WARNING, part->index,
            stage->scale->cents
                ? "steps that lie outside keys 0..127 are moved by periods until they fit"
                : "steps that lie outside keys 0..127 are moved by octaves until they fit");
    }
    note->key = tone.pitch.key;
    note->hz = tone.hz;
    wend_pitch_name(tone.pitch, note->name);
}

static Tick gated_end(const Onset *onset, double gate)
{
    if (gate == 0) {
        return onset->end - MIN((onset->last + 5) / 10, LONGEST_GAP);
    }
    return onset->end - onset->last + llround((double)onset->last * gate);
}

Tick wend_track_note_end(const TrackState *part, const Clip *clip, const Onset *onset)
{
    return wend_grid_swing(&part->stage->grid, gated_end(onset, clip->gate)) + onset->delay;
}

uint32_t wend_track_sound(TrackState *part, const Clip *clip, int32_t side, const Onset *onset,
                          Tick length)
{
    DeckContext *stage = part->stage;
    const Strike *strike = onset->strike;
    const int32_t velocity = (strike->velocity ? strike->velocity : clip->velocity) +
                             (strike->accent || onset->accent ? ACCENT : 0);
    WendEvent event;
    wend_context_stamp(stage, &event, WEND_EVENT_NOTE, part->index);
    event.note.velocity = MIN(velocity, 127);
    event.note.channel = part->track->info.channel;
    event.note.beats = (double)length / BEAT;
    event.note.clip = clip->info.name;
    event.note.side = side;
    choose_pitch(part, clip, onset, &event.note);
    wend_track_weigh_note(part, stage->clock.now + length, &event.note);
    wend_voices_strike(&part->voices, stage, &event, stage->clock.now + length);
    return event.note.id;
}

void wend_clip_instance_play(void *user, const Onset *onset)
{
    const ClipInstance *strand = user;
    const Clip *clip = strand->reel.clip;
    const Tick left = wend_track_note_end(strand->part, clip, onset) - wend_track_now(strand->part);
    if (onset->start < strand->until && wend_onset_plays(onset)) {
        wend_track_sound(strand->part, clip, strand->side, onset, MAX(left, 1));
    }
}

// For each key, the last note to have begun on it, which ended any that was sounding there.
typedef struct Recall {
    ClipInstance *strand;
    Onset latest[KEY_COUNT];
} Recall;

static void recall_onset(void *user, const Onset *onset)
{
    Recall *recall = user;
    TrackState *part = recall->strand->part;
    const Grid *grid = &part->stage->grid;
    const Tick due = wend_onset_due(onset, grid);
    if (due > part->stage->clock.song_now || !wend_onset_plays(onset)) {
        return;
    }
    WendNote note = {0};
    choose_pitch(part, recall->strand->reel.clip, onset, &note);
    Onset *latest = &recall->latest[note.key];
    if (!latest->strike || due > wend_onset_due(latest, grid)) {
        *latest = *onset;
    }
}

static void play_remnants(ClipInstance *strand, const WalkHistory *strides)
{
    const TrackState *part = strand->part;
    const Tick now = wend_track_now(part);
    Recall recall = {.strand = strand};
    if (strand->reel.clip->source == SOURCE_WALK) {
        wend_walk_history_recall(strides, recall_onset, &recall);
    }
    wend_clip_cursor_seek(&strand->reel, now, true);
    wend_clip_cursor_play(&strand->reel, now, recall_onset, &recall);
    for (const Onset *onset = recall.latest; onset < recall.latest + KEY_COUNT; onset++) {
        if (onset->strike && wend_onset_due(onset, &part->stage->grid) < now &&
            wend_track_note_end(part, strand->reel.clip, onset) > now) {
            wend_clip_instance_play(strand, onset);
        }
    }
}

void wend_clip_instance_run(ClipInstance *strand, const WalkHistory *strides, OnsetFunc play,
                            void *user)
{
    const TrackState *part = strand->part;
    const Cueing cueing = strand->cueing;
    strand->cueing = CUED; // if it is not running, whatever starts it will cue it
    if (!wend_clip_instance_is_running(strand)) {
        return;
    }
    const Tick now = wend_track_now(part);
    if (cueing == FROM_NOTES_UNDER_WAY && !part->track->info.drums && !part->track->info.chart) {
        play_remnants(strand, strides);
    }
    if (cueing == FROM_ITS_START) {
        wend_clip_cursor_seek(&strand->reel,
                              wend_grid_swing(&part->stage->grid, strand->reel.origin), false);
    } else if (cueing != CUED) {
        wend_clip_cursor_seek(&strand->reel, now, false);
    }
    if (cueing != CUED || strand->reel.due <= now) {
        wend_clip_cursor_play(&strand->reel, now, play, user);
    }
}

static void run_and_look_ahead(ClipInstance *strand, const WalkHistory *strides)
{
    wend_clip_instance_run(strand, strides, wend_clip_instance_play, strand);
    if (wend_clip_instance_is_running(strand)) {
        strand->part->note_due = MIN(strand->part->note_due, strand->reel.due);
    }
}

void wend_track_run(TrackState *part, const WalkHistory *strides)
{
    // Of two notes that start together on a key only the first sounds, so the louder side leads.
    const Tick now = part->stage->clock.now;
    ClipInstance *first = part->strands;
    if (part->track->info.crossfades &&
        wend_fader_at(&part->sides[1].fader, now) > wend_fader_at(&part->sides[0].fader, now)) {
        first++;
    }
    part->note_due = NEVER;
    run_and_look_ahead(first, strides);
    for (ClipInstance *strand = part->strands; strand < part->strands_end; strand++) {
        if (strand != first) {
            run_and_look_ahead(strand, strides);
        }
    }
}
