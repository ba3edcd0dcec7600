// The audio thread's side of an ensemble.
#include "audio/song_mixer.h"

static void take_control(Source *source, const WendControl *control)
{
    const float share = (float)control->value / 127;
    if (control->kind == WEND_CONTROL_CC && control->number == CC_CUTOFF) {
        source->strip.tone.cutoff = share;
    } else if (control->kind == WEND_CONTROL_CC && control->number == CC_RESONANCE) {
        source->strip.tone.resonance = share;
    } else if (source->synth) {
        wend_synth_control(source->synth, source->channel, control);
    }
}

static void take_note(const Source *source, const WendEvent *event)
{
    if (event->type == WEND_EVENT_NOTE_OFF) { // a track has a key on only one of its sides
        wend_synth_note_off(source->synth, source->channel, event->note.key);
    } else if (event->type == WEND_EVENT_NOTE && event->note.side == source->side) {
        wend_synth_note_on(source->synth, source->channel, &event->note);
    }
}

static void take_pass(const TrackSources *member, const Source *source, const WendEvent *event,
                      uint32_t sample_rate, int64_t block)
{
    const int64_t first = block * BLOCK_FRAMES;
    const int64_t frame =
        CLAMP(llround(event->seconds * sample_rate), first, first + BLOCK_FRAMES - 1);
    if (event->type == WEND_EVENT_AUDIO_OFF) {
        wend_sampler_stop(source->sampler, &event->audio, frame);
    } else if (event->type == WEND_EVENT_AUDIO && event->audio.side == source->side) {
        wend_sampler_start(source->sampler, &member->samples[event->audio.clip], event, frame,
                           first);
    }
}

static void take_gain(Source *source, const WendEvent *event, uint32_t sample_rate, int64_t block)
{
    const WendGain *gain = &event->gain;
    if (gain->side == source->side) {
        const int64_t end = wend_blocks_in(event->seconds + gain->over, sample_rate);
        wend_strip_fade(&source->strip, gain->volume * gain->fade,
                        gain->over > 0 ? MAX(end - block, 0) : 0);
    }
}

void wend_song_mixer_handle(SongMixer *ensemble, const WendEvent *event, int64_t block)
{
    const TrackSources *member = &ensemble->members[event->track];
    for (int i = 0; i < member->source_count; i++) {
        Source *source = &member->sources[i];
        if (event->type == WEND_EVENT_GAIN) {
            take_gain(source, event, ensemble->sample_rate, block);
        } else if (event->type == WEND_EVENT_CONTROL) {
            take_control(source, &event->control);
        } else if (source->synth) {
            take_note(source, event);
        } else {
            take_pass(member, source, event, ensemble->sample_rate, block);
        }
    }
}

void wend_song_mixer_synthesize(SongMixer *ensemble)
{
    for (int i = 0; i < ensemble->synth_count; i++) {
        wend_synth_render(ensemble->synths[i]);
    }
}

static bool mix_source(Source *source, int stem, const BeatLine *line, int64_t index, Bus *buses)
{
    Block own;
    Block *block = source->synth ? wend_synth_output(source->synth, source->channel) : NULL;
    const bool has_sound =
        source->synth ? block != NULL
                      : wend_sampler_render(source->sampler, line, index * BLOCK_FRAMES, &own);
    block = block ? block : &own;
    if (wend_strip_process(&source->strip, block, has_sound)) {
        wend_strip_feed(&source->strip, block, &buses[0]);
        if (stem != NO_STEM) {
            wend_strip_feed(&source->strip, block, &buses[1 + stem]);
        }
    }
    return source->strip.sounding;
}

bool wend_song_mixer_mix(SongMixer *ensemble, const BeatLine *line, int64_t block, Bus *buses)
{
    bool playing = false;
    for (int i = 0; i < ensemble->member_count; i++) {
        const TrackSources *member = &ensemble->members[i];
        for (int k = 0; k < member->source_count; k++) {
            playing |= mix_source(&member->sources[k], member->stem, line, block, buses);
        }
    }
    return playing;
}
