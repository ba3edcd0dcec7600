// The engine's part in streams: predicting where they will be wanted, and reporting their gaps.
#include "engine/state.h"

void wend_engine_fill_streams(WendEngine *engine)
{
    wend_mutex_lock(&engine->control);
    const Mixer *mixer = engine->mixer;
    wend_mutex_unlock(&engine->control);
    if (WEND_HAVE_AUDIO && mixer) {
        wend_streamer_fill(wend_mixer_streamer(mixer));
    }
}

// A loop that is out comes in where it would have been, without notice. So its stream keeps up.
static void expect_entry(const WendEngine *engine, const TrackState *track,
                         const StreamedClip *clip, Tick ahead)
{
    const Clip *spec = &track->spec->clips[clip->clip];
    const bool is_drawn = track->picker.clip == spec;
    if (track->spec->info.cue || !(is_drawn || track->spec->conditional)) {
        return;
    }
    const DeckContext *context = track->context;
    const Tick origin = is_drawn ? track->picker.origin : context->grid.origin;
    const Tick now = context->clock.song_now + ahead;
    const AudioPass pass = wend_audio_pass_at(&context->grid, spec, origin, 0, now);
    const double beats =
        wend_audio_pass_offset(&track->passes, &pass, now) + (double)spec->audio->pickup / BEAT;
    const double seconds = beats * 60 * ONE_BPM / spec->audio->tempo;
    if (WEND_HAVE_AUDIO) {
        wend_sample_stream_expect(clip->stream, llround(seconds * engine->sample_rate));
    }
}

static void update_deck_streams(WendEngine *engine, const Deck *deck)
{
    const DeckContext *context = &deck->context;
    const StreamedClip *clips = NULL;
    const size_t count =
        WEND_HAVE_AUDIO ? wend_mixer_streams(engine->mixer, context->number, &clips) : 0;
    const Tick ahead = context->clock.paused ? 0 : engine->performer.horizon - context->clock.now;
    for (size_t i = 0; i < count; i++) {
        const TrackState *track = &deck->tracks[clips[i].track];
        const AudioFile *file = track->spec->clips[clips[i].clip].audio;
        const StreamGap gap =
            WEND_HAVE_AUDIO ? wend_sample_stream_take_gap(clips[i].stream) : GAP_NONE;
        if (gap != GAP_NONE) {
            wend_context_emit_text(context, WEND_EVENT_WARNING, track->index,
                                   gap == GAP_LATE ? file->late_warning : file->unreadable_warning);
        }
        if (engine->stream_mode != WEND_STREAMS_IN_RENDER && !deck->leaving) {
            expect_entry(engine, track, &clips[i], ahead);
        }
    }
}

void wend_engine_update_streams(WendEngine *engine)
{
    const Performer *performer = &engine->performer;
    if (performer->ending.finished) {
        return;
    }
    update_deck_streams(engine, performer->deck);
    if (performer->leaving) {
        update_deck_streams(engine, performer->leaving);
    }
}
