#include "perform/part.h"

#include <string.h>

// The default gate leaves a tenth of the last slot silent, but no more than this.
#define LONGEST_GAP (BEAT / 4)

bool wend_part_init(Part *part, Stage *stage, const Fader *master, int32_t index, Arena *arena)
{
    const WendSong *song = stage->song;
    const Track *track = &song->tracks[index];
    const Clip *clip = &track->clip;
    *part = (Part){
        .track = track,
        .index = index,
        .stage = stage,
        .master = master,
        .lines = ARENA_NEW(arena, Line, clip->line_count),
        .octave = clip->octave,
        .sync = wend_song_ticks(song, track->sync),
        .fader = wend_fader(clip->volume, clip->has_volume),
        .gain = {.jumped = clip->has_volume},
        .voices = {.track = index, .due = NEVER},
    };
    const uint64_t dice =
        wend_hash_text(song->info.seed, track->info.name, strlen(track->info.name));
    for (int32_t i = 0; part->lines && i < clip->line_count; i++) {
        part->lines[i] = wend_line(clip, clip->lines[i], wend_song_ticks(song, clip->rate),
                                   wend_hash(dice, (uint64_t)i));
    }
    return part->lines != NULL;
}

void wend_part_cue(Part *part, Cueing cueing)
{
    part->cueing = MAX(part->cueing, cueing);
}

void wend_part_silence(Part *part, bool silenced)
{
    if (silenced) {
        wend_voices_release(&part->voices, part->stage, NEVER);
    } else if (part->silenced) {
        wend_part_cue(part, FROM_NEXT_NOTE);
    }
    part->silenced = silenced;
}

void wend_part_touch_gain(Part *part, Tick length)
{
    part->gain.jumped |= length == 0;
    part->gain.due = part->stage->clock.now;
}

// A fade that is turned round part of the way through keeps its slope.
static void start_fade(Part *part, bool at_once)
{
    const Clock *clock = &part->stage->clock;
    const double target = part->wanted;
    const double distance = fabs(target - wend_ramp_at(&part->fader.fade, clock->now));
    const Tick whole = at_once ? 0 : wend_clock_ticks(clock, part->track->fade);
    const Tick length = llround((double)whole * distance);
    wend_ramp_move(&part->fader.fade, clock->now, target, length);
    wend_part_touch_gain(part, length);
}

static void read_condition(Part *part, const double *values, bool fresh_start)
{
    const Track *track = part->track;
    const bool was_wanted = part->wanted;
    part->wanted = wend_condition_holds(track->when, values);
    if (track->when && part->wanted != was_wanted) {
        WendEvent event = wend_stage_event(part->stage, WEND_EVENT_LAYER, part->index);
        event.text = track->when_text;
        event.layer.playing = part->wanted;
        wend_stage_emit(part->stage, &event);
    }
    // Without a fade the gain stays up, so that a track's last notes ring out as it leaves.
    if (track->when && track->fade.amount > 0 && (fresh_start || part->wanted != was_wanted)) {
        start_fade(part, fresh_start);
    }
    if (part->wanted && !part->playing) {
        part->playing = true;
        wend_part_cue(part, FROM_NOTES_UNDER_WAY);
    }
}

void wend_part_arrange(Part *part, const double *values, bool fresh_start)
{
    const Stage *stage = part->stage;
    const Tick now = stage->clock.song_now;
    if (fresh_start ||
        (part->track->when && wend_grid_sync(&stage->grid, part->sync, now) == now)) {
        read_condition(part, values, fresh_start);
    }
    if (part->playing && !part->wanted && stage->clock.now >= part->fader.fade.end) {
        part->playing = false;
        wend_voices_release(&part->voices, stage, NEVER);
    }
}

static int32_t cycle_value(const WendSong *song, const Cycle *cycle, Tick tick)
{
    return cycle->count ? cycle->values[tick / wend_song_ticks(song, cycle->every) % cycle->count]
                        : 0;
}

static void choose_pitch(Part *part, const Onset *onset, WendNote *note)
{
    Stage *stage = part->stage;
    const WendSong *song = stage->song;
    const Clip *clip = &part->track->clip;
    const Strike *strike = onset->strike;
    Pitch pitch = strike->pitch;
    if (!strike->fixed) {
        note->has_step = true;
        note->step = strike->step +
                     (clip->follows_chords ? cycle_value(song, &song->chords, onset->start) : 0);
        const int32_t octave = part->octave + cycle_value(song, &clip->octaves, onset->start);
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

void wend_part_play(Part *part, const Onset *onset)
{
    Stage *stage = part->stage;
    const Track *track = part->track;
    const Tick now = stage->clock.song_now;
    const Tick end =
        wend_grid_swing(&stage->grid, gated_end(onset, track->clip.gate)) + onset->delay;
    const bool under_way = wend_onset_due(onset, &stage->grid) < now;
    if (!wend_onset_plays(onset) || (under_way && (end <= now || track->info.drums))) {
        return;
    }
    const Tick length = MAX(end - now, 1);
    const Strike *strike = onset->strike;
    const int32_t velocity = (strike->velocity ? strike->velocity : track->clip.velocity) +
                             (strike->accent || onset->accent ? ACCENT : 0);
    WendEvent event = wend_stage_event(stage, WEND_EVENT_NOTE, part->index);
    event.note.velocity = MIN(velocity, 127);
    event.note.channel = track->info.channel;
    event.note.beats = (double)length / BEAT;
    event.note.clip = track->clip.name;
    choose_pitch(part, onset, &event.note);
    choose_gain(part, stage->clock.now + length, &event.note);
    wend_voices_strike(&part->voices, stage, &event, stage->clock.now + length);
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
    choose_pitch(recall->part, onset, &note);
    Onset *latest = &recall->latest[note.key];
    if (!latest->strike || due > wend_onset_due(latest, &stage->grid)) {
        *latest = *onset;
    }
}

void wend_part_play_remnants(Part *part, const Strides *strides)
{
    const Grid *grid = &part->stage->grid;
    const Tick now = part->stage->clock.song_now;
    Recall recall = {.part = part};
    if (part->track->info.walks) {
        wend_strides_recall(strides, recall_onset, &recall);
    }
    for (Line *line = part->lines; line < part->lines + part->track->clip.line_count; line++) {
        for (wend_line_seek(line, grid, now, true); line->due <= now;
             wend_line_advance(line, grid)) {
            recall_onset(&recall, &line->next);
        }
    }
    for (const Onset *onset = recall.latest; onset < recall.latest + KEY_COUNT; onset++) {
        if (onset->strike && wend_onset_due(onset, grid) < now) {
            wend_part_play(part, onset);
        }
    }
}

void wend_part_play_lines(Part *part)
{
    const Grid *grid = &part->stage->grid;
    const Tick now = part->stage->clock.song_now;
    if (part->cueing == CUED && part->note_due > now) {
        return;
    }
    part->note_due = NEVER;
    for (Line *line = part->lines; line < part->lines + part->track->clip.line_count; line++) {
        if (part->cueing != CUED) {
            wend_line_seek(line, grid, now, false);
        }
        for (; line->due <= now; wend_line_advance(line, grid)) {
            wend_part_play(part, &line->next);
        }
        part->note_due = MIN(part->note_due, line->due);
    }
    part->cueing = CUED;
}

// When its condition is next read, on the performance's clock.
static Tick reading_due(const Part *part, const double *values)
{
    const Clock *clock = &part->stage->clock;
    if (part->sync > 0) {
        return wend_grid_sync(&part->stage->grid, part->sync, clock->song_now + 1) +
               wend_clock_lead(clock);
    }
    // With `sync: now` it is read whenever anything happens. Only `seconds` changes in between.
    const Micros change = wend_condition_next_change(part->track->when, values, clock->song_micros);
    return change == NEVER
               ? NEVER
               : wend_tempo_map_tick(&clock->map, change + clock->micros - clock->song_micros);
}

Tick wend_part_due(const Part *part, const double *values)
{
    const Clock *clock = &part->stage->clock;
    Tick due = MIN(part->voices.due, part->gain.due);
    if (!clock->paused && wend_part_is_heard(part)) {
        due = MIN(due, part->note_due + wend_clock_lead(clock));
    }
    if (!clock->paused && part->track->when) {
        const Tick reading = reading_due(part, values);
        due = MIN(due, reading);
    }
    return due;
}
