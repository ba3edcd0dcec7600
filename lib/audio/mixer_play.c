// an ensemble for each song -> a bus for the mix, and one for each stem
//
// Events are not queued, so no number of them can overflow: when one arrives, the chain runs up to
// its block and it is applied at once. The finished blocks wait in the bus until they are asked
// for.
//
// A note goes to the nearest block, but a pass of audio to its own frame. So for an event in the
// second half of a block the synths have made that block already, and the rest have not.
#include "audio/mixer_state.h"

_Static_assert((LIMITER_DELAY + 1) * BLOCK_FRAMES <= MIXER_LOOKAHEAD,
               "an event must be known before its block is mixed");
_Static_assert(MIXER_MAX_BLOCK + MIXER_LOOKAHEAD + 2 * BLOCK_FRAMES <= BUS_BLOCKS * BLOCK_FRAMES,
               "all that is mixed ahead of time must fit");

static void synthesize(Mixer *mixer)
{
    if (!mixer->synthesized) {
        for (SongMixer *ensemble = mixer->playing; ensemble; ensemble = ensemble->next_playing) {
            wend_song_mixer_synthesize(ensemble);
        }
        mixer->synthesized = true;
    }
}

static void fill_buses(Mixer *mixer)
{
    synthesize(mixer);
    mixer->synthesized = false;
    for (SongMixer **link = &mixer->playing; *link;) {
        SongMixer *ensemble = *link;
        const bool playing =
            wend_song_mixer_mix(ensemble, &mixer->line, mixer->blocks_mixed, mixer->buses);
        if (ensemble->dismissed && !playing) {
            *link = ensemble->next_playing;
            wend_song_mixer_release(ensemble);
        } else {
            link = &ensemble->next_playing;
        }
    }
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_reverb_process(mixer->buses[i].reverb, mixer->buses[i].send, &mixer->buses[i].sum);
    }
}

static void apply_ending(Mixer *mixer)
{
    const float before = wend_ring_out_gain(&mixer->ending);
    wend_ring_out_watch(&mixer->ending, &mixer->buses[0].sum);
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_block_ramp(&mixer->buses[i].sum, before, wend_ring_out_gain(&mixer->ending));
    }
}

static void mix_until(Mixer *mixer, int64_t block)
{
    for (; mixer->blocks_mixed < block; mixer->blocks_mixed++) {
        if (!wend_ring_out_is_over(&mixer->ending)) {
            fill_buses(mixer);
            apply_ending(mixer);
            mixer->blocks_of_sound++;
        }
        for (int i = 0; i < mixer->bus_count; i++) {
            wend_bus_push(&mixer->buses[i], mixer->blocks_mixed);
        }
    }
}

static void catch_up(Mixer *mixer, const WendEvent *event)
{
    const int64_t room = mixer->frames_rendered / BLOCK_FRAMES + BUS_BLOCKS + LIMITER_DELAY;
    const int64_t nearest = wend_blocks_in(event->seconds, mixer->sample_rate);
    const int64_t own = llround(event->seconds * mixer->sample_rate) / BLOCK_FRAMES;
    mix_until(mixer, MIN(event->type == WEND_EVENT_END ? nearest : own, room));
    if (nearest > mixer->blocks_mixed) {
        synthesize(mixer);
    }
}

void wend_mixer_dismiss(Mixer *mixer)
{
    if (mixer->playing->next_playing) {
        mixer->playing->next_playing->dismissed = true;
    }
}

void wend_mixer_load(Mixer *mixer, const WendEvent *event, SongMixer *ensemble)
{
    catch_up(mixer, event);
    wend_mixer_dismiss(mixer);
    atomic_fetch_add(&ensemble->holds, 1);
    ensemble->deck = event->deck;
    ensemble->next_playing = mixer->playing;
    mixer->playing = ensemble;
}

void wend_mixer_handle(Mixer *mixer, const WendEvent *event)
{
    catch_up(mixer, event);
    if (event->type == WEND_EVENT_END) {
        wend_ring_out_begin(&mixer->ending, event->end.ring_out);
    } else if (event->type == WEND_EVENT_TEMPO) {
        mixer->line = (BeatLine){event->seconds * mixer->sample_rate, event->beat,
                                 event->tempo.bpm / 60 / mixer->sample_rate};
    } else if (event->track >= 0) {
        for (SongMixer *ensemble = mixer->playing; ensemble; ensemble = ensemble->next_playing) {
            if (ensemble->deck == event->deck) {
                wend_song_mixer_handle(ensemble, event, mixer->blocks_mixed);
            }
        }
    }
}

void wend_mixer_render(Mixer *mixer, float *samples, uint32_t frames)
{
    mixer->frames_rendered += frames;
    mix_until(mixer, (mixer->frames_rendered + BLOCK_FRAMES - 1) / BLOCK_FRAMES + LIMITER_DELAY);
    wend_bus_read(&mixer->buses[0], mixer->frames_rendered - frames, frames, samples);
}

void wend_mixer_read_stem(const Mixer *mixer, int track, float *samples, uint32_t frames)
{
    wend_bus_read(&mixer->buses[1 + track], mixer->frames_rendered - frames, frames, samples);
}

bool wend_mixer_finished(const Mixer *mixer)
{
    return wend_ring_out_is_over(&mixer->ending) &&
           mixer->frames_rendered >= mixer->blocks_of_sound * BLOCK_FRAMES;
}
