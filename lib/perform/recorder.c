#include "perform/recorder.h"

#include "command/batch.h"
#include "perform/track_pitch.h"

#include <stdlib.h>

static void forget(Recorder *recorder)
{
    if (recorder->track) {
        recorder->track->records = false;
        if (recorder->track->spec->thru == THRU_OFF) {
            wend_controllers_end_passed(&recorder->track->controllers);
        }
        wend_batch_use(&recorder->owner, NULL);
        *recorder = (Recorder){0};
    }
}

void wend_recorder_cancel(Recorder *recorder)
{
    if (recorder->track) {
        wend_context_emit_text(recorder->track->context, WEND_EVENT_WARNING, recorder->track->index,
                               "record was cut short, so the track keeps its steps");
    }
    forget(recorder);
}

// The clip whose rate and octave the steps are written for.
static const Clip *clip_of(const TrackState *track)
{
    return track->front->cursor.clip ? track->front->cursor.clip : track->spec->clips;
}

static Tick origin_of(const TrackState *track)
{
    return track->front->live ? track->front->cursor.origin : track->context->grid.origin;
}

void wend_recorder_arm(Recorder *recorder, TrackState *track, const Command *command)
{
    const DeckContext *context = track->context;
    const Clip *clip = clip_of(track);
    const Tick rate = wend_meter_ticks(context->grid.meter, clip->rate);
    const Tick length = wend_meter_ticks(context->grid.meter, command->duration);
    const Tick bar =
        wend_grid_sync(&context->grid, (Duration){IN_BARS, 1}, context->clock.song_now);
    forget(recorder);
    *recorder = (Recorder){
        .track = track,
        .command = *command,
        .start = bar + wend_floor_mod(origin_of(track) - bar, rate),
        .rate = rate,
        .layout = {.slot_count = (int32_t)((length + rate - 1) / rate),
                   .cells_in_slot = wend_recorded_cells_in_slot(rate),
                   .velocity = clip->velocity_spread ? 0 : clip->velocity},
    };
    wend_batch_use(&recorder->owner, command->batch);
    // Its room was measured for the song that it was read for.
    if ((int64_t)recorder->layout.slot_count * recorder->layout.cells_in_slot >
            command->recording->capacity ||
        wend_track_cannot_record(track->spec)) {
        wend_recorder_cancel(recorder);
    }
}

void wend_recorder_inherit(Recorder *recorder, Recorder *old, TrackState *tracks)
{
    const int32_t match = old->track
                              ? wend_song_match_track(old->track->context->song, old->track->index,
                                                      tracks->context->song)
                              : NOT_FOUND;
    if (match == NOT_FOUND) {
        return;
    }
    TrackState *track = &tracks[match];
    if (!wend_track_cannot_record(track->spec) &&
        wend_meter_ticks(track->context->grid.meter, clip_of(track)->rate) == old->rate) {
        *recorder = *old;
        recorder->track = track;
        *old = (Recorder){0};
    }
}

static Tick cell_length(const Recorder *recorder)
{
    return recorder->rate / recorder->layout.cells_in_slot;
}

static Tick end_of(const Recorder *recorder)
{
    return recorder->start + recorder->layout.slot_count * recorder->rate;
}

// The straight time that was being heard `age` ago.
static Tick heard_time(const Recorder *recorder, Micros age)
{
    const DeckContext *context = recorder->track->context;
    const Tick ago = wend_clock_ticks(&context->clock, (Duration){IN_MICROS, (double)llabs(age)});
    const Tick heard = context->clock.song_now + (age < 0 ? ago : -ago);
    return wend_feel_straighten(clip_of(recorder->track), &context->grid, MAX(heard, 0),
                                cell_length(recorder));
}

// A step if one gives the key, perhaps with a sharp or flat; or else a fixed pitch. A close voicing
// would move any step.
static WrittenNote note_for_key(TrackState *track, int32_t key, Tick at)
{
    const Clip *clip = clip_of(track);
    if (!clip->voices_closely) {
        int32_t step = 0;
        const int32_t sharps = key - wend_track_nearest_step(track, clip, key, at, &step).pitch.key;
        if (abs(sharps) <= 1) {
            return (WrittenNote){.step = (int16_t)step, .pitch.key = sharps, .percent = ALWAYS};
        }
    }
    return (WrittenNote){.fixed = true, .pitch = wend_pitch_of_key(key), .percent = ALWAYS};
}

void wend_recorder_press(Recorder *recorder, int32_t key, uint8_t velocity, Micros age)
{
    if (!recorder->track) {
        return;
    }
    wend_recorder_release(recorder, key, age);
    const Tick cell = cell_length(recorder);
    const Tick heard = heard_time(recorder, age);
    const int64_t index = wend_floor_div(heard - recorder->start + cell / 2, cell);
    const Tick at = recorder->start + index * cell;
    if (index >= 0 && at < end_of(recorder)) {
        TrackState *track = recorder->track;
        const int32_t sounded = wend_track_thru_note(track, key).key;
        recorder->keys[key] = (RecordedKey){&recorder->command.recording->cells[index], heard};
        wend_step_recording_add(recorder->keys[key].cell, note_for_key(track, sounded, at),
                                velocity);
    }
}

void wend_recorder_release(Recorder *recorder, int32_t key, Micros age)
{
    RecordedKey *held = &recorder->keys[key];
    if (held->cell) {
        const Tick length = heard_time(recorder, age) - held->start;
        held->cell->cells = fmax(held->cell->cells, (double)length / (double)cell_length(recorder));
        held->cell = NULL;
    }
}

// Steps count from the clip's origin, so they are rotated to come round where they were played.
static void finish(Recorder *recorder)
{
    TrackState *track = recorder->track;
    for (int32_t key = 0; key < KEY_COUNT; key++) {
        wend_recorder_release(recorder, key, 0);
    }
    recorder->layout.first_slot =
        (int32_t)wend_floor_mod(wend_floor_div(origin_of(track) - recorder->start, recorder->rate),
                                recorder->layout.slot_count);
    StepRecording *recording = recorder->command.recording;
    WendEvent event = wend_context_event(track->context, WEND_EVENT_RECORDED, track->index);
    event.text = wend_step_recording_finish(recording, &recorder->command, recorder->layout);
    if (event.text) {
        wend_track_set_steps(track, &recording->command);
    } else {
        event.type = WEND_EVENT_WARNING;
        event.text = "record heard no key, so the track keeps its steps";
    }
    wend_context_emit_from(track->context, &event, recorder->owner);
    forget(recorder);
}

void wend_recorder_step(Recorder *recorder)
{
    if (recorder->track) {
        const Tick now = recorder->track->context->clock.song_now;
        recorder->track->records = now >= recorder->start;
        if (now >= end_of(recorder)) {
            finish(recorder);
        }
    }
}

Tick wend_recorder_due(const Recorder *recorder)
{
    if (!recorder->track || recorder->track->context->clock.paused) {
        return NEVER;
    }
    return (recorder->track->records ? end_of(recorder) : recorder->start) +
           wend_clock_offset(&recorder->track->context->clock);
}
