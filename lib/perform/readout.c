#include "perform/readout.h"

#define PUBLISH(readout, value) atomic_store_explicit(&(readout), value, memory_order_relaxed)

static int32_t clip_index(const ClipInstance *instance)
{
    return (int32_t)(instance->cursor.clip - instance->track->spec->clips);
}

static int32_t fading_clip(const TrackState *track)
{
    for (const ClipInstance *each = track->instances; each < track->instances_end; each++) {
        if (each->live && !each->wanted) {
            return clip_index(each);
        }
    }
    return NOT_FOUND;
}

static void publish_track(const Deck *deck, const TrackState *track)
{
    const ClipInstance *front = track->front;
    const Clip *clip = front->cursor.clip ? front->cursor.clip : track->spec->clips;
    TrackReadout *readout = &deck->track_readout[track->index];
    PUBLISH(readout->clip, front->live && front->wanted ? clip_index(front) : NOT_FOUND);
    PUBLISH(readout->muted, track->muted);
    PUBLISH(readout->soloed, track->soloed);
    PUBLISH(readout->volume, track->gain.sides[front->side].fader.volume.to);
    PUBLISH(readout->fading_clip, fading_clip(track));
    PUBLISH(readout->drew_silence,
            wend_clip_picker_is_wanted(&track->picker) && track->picker.silent);
    PUBLISH(readout->volume_commanded, track->gain.commanded);
    PUBLISH(readout->volume_value,
            clip->volume_param.follows ? clip->volume_param.value : NOT_FOUND);
    PUBLISH(readout->next_start,
            track->spec->info.cue ? wend_cues_next_start(&deck->cues, track->index) : NEVER);
}

void wend_deck_publish(Deck *deck)
{
    PUBLISH(deck->armed_readout, deck->keyboard.recorder.track != NULL);
    const int32_t param_count = deck->context.song->param_names.count;
    for (int32_t i = 0; i < BUILT_IN_COUNT + param_count; i++) {
        PUBLISH(deck->value_readout[i], deck->params.values[i]);
    }
    for (int32_t i = 0; i < param_count; i++) {
        PUBLISH(deck->timer_readout[i],
                wend_params_timer_end(&deck->params, &deck->context.clock, i));
    }
    for (const TrackState *track = deck->tracks; track < deck->tracks_end; track++) {
        publish_track(deck, track);
    }
}
