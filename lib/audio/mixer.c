// Each song has a SongMixer, which feeds the outputs: the mix, and any buses and stems.
//
// Events are not queued, so no number of them can overflow. When one arrives, the mixer mixes up to
// its block and applies it. Finished blocks wait in the outputs until they are asked for.
//
// A note starts with the nearest block, but an audio clip at its exact frame. So an event in the
// second half of a block is applied after the synths have made that block, and before it is mixed.
#include "audio/mixer.h"

#include "audio/font.h"
#include "audio/resampler.h"
#include "audio/ring_out.h"
#include "audio/song_mixer.h"
#include "audio/synth_thread.h"
#include "base/sample_rate.h"
#include "platform/thread.h"

#include <stdlib.h>

_Static_assert((LIMITER_DELAY + 1) * BLOCK_FRAMES <= MIXER_LOOKAHEAD,
               "an event must be known before its block is mixed");
_Static_assert(MIXER_MAX_BLOCK + MIXER_LOOKAHEAD + 2 * BLOCK_FRAMES <= OUTPUT_BLOCKS * BLOCK_FRAMES,
               "all that is mixed ahead of time must fit");

struct Mixer {
    MixerConfig config;

    // The control threads'.
    Mutex lock; // over the list below
    SongMixer *prepared;
    Streamer *streamer;

    // The audio thread's.
    SongMixer *playing; // the newest first
    BeatClock clock;
    RingOut ring_out;
    bool synthesized;        // the synths have made the next block
    int64_t blocks_mixed;    // the last LIMITER_DELAY of them are not finished yet
    int64_t blocks_of_sound; // those mixed before the tails had rung out
    int64_t frames_rendered;
    SynthThread synth_thread; // for an offline mixer
    int64_t blocks_ahead;     // the synths may have made those before this one
    Resampler resampler;
    int output_count;
    MixOutput outputs[];
};

static void free_song_mixer(SongMixer *song_mixer)
{
    wend_song_mixer_clear(song_mixer);
    free(song_mixer);
}

WendStatus wend_mixer_prepare(Mixer *mixer, const WendSongInfo *song, SongMixer **result,
                              WendDiagnostics *diagnostics)
{
    *result = NULL;
    SongMixer *song_mixer = calloc(1, sizeof *song_mixer);
    if (!song_mixer) {
        return wend_report_no_memory(diagnostics);
    }
    const WendStatus status =
        wend_song_mixer_init(song_mixer, song, &mixer->config, mixer->streamer, diagnostics);
    if (status) {
        free_song_mixer(song_mixer);
        return status;
    }
    atomic_init(&song_mixer->holds, 1);
    wend_mutex_lock(&mixer->lock);
    song_mixer->next_prepared = mixer->prepared;
    mixer->prepared = *result = song_mixer;
    wend_mutex_unlock(&mixer->lock);
    return WEND_OK;
}

void wend_song_mixer_release(SongMixer *song_mixer)
{
    if (song_mixer) {
        atomic_fetch_sub(&song_mixer->holds, 1);
    }
}

// Takes one out of the list. Null if there is none, or all are held.
static SongMixer *remove_song_mixer(Mixer *mixer, bool even_held)
{
    wend_mutex_lock(&mixer->lock);
    SongMixer **link = &mixer->prepared;
    while (*link && !even_held && atomic_load(&(*link)->holds) > 0) {
        link = &(*link)->next_prepared;
    }
    SongMixer *removed = *link;
    *link = removed ? removed->next_prepared : NULL;
    wend_mutex_unlock(&mixer->lock);
    return removed;
}

void wend_mixer_collect(Mixer *mixer)
{
    for (SongMixer *unused; (unused = remove_song_mixer(mixer, false));) {
        free_song_mixer(unused);
    }
}

bool wend_mixer_failed(const Mixer *mixer)
{
    bool failed = false;
    for (const SongMixer *song = mixer->prepared; song; song = song->next_prepared) {
        for (int i = 0; i < song->synth_count; i++) {
            failed |= wend_synth_failed(song->synths[i]);
        }
    }
    return failed;
}

WendStatus wend_mixer_new(const WendSongInfo *song, const MixerConfig *config, Mixer **result,
                          WendDiagnostics *diagnostics)
{
    *result = NULL;
    const uint32_t rate = config->sample_rate;
    if (!wend_sample_rate_is_valid(rate)) {
        return wend_report_bad_sample_rate(rate, diagnostics);
    }
    const int output_count = 1 + config->bus_count + (config->stems ? config->stems->count : 0);
    Mixer *mixer = calloc(1, sizeof *mixer + (size_t)output_count * sizeof(MixOutput));
    if (!mixer) {
        return wend_report_no_memory(diagnostics);
    }
    mixer->config = *config;
    wend_font_hold(config->font);
    wend_mutex_init(&mixer->lock);
    wend_synth_thread_init(&mixer->synth_thread);
    mixer->streamer = wend_streamer_new(config->streams);
    mixer->output_count = output_count;
    mixer->clock.beats_per_frame = song->tempo / 60 / rate;
    wend_ring_out_init(&mixer->ring_out, rate);
    wend_resampler_init(&mixer->resampler, rate);
    for (MixOutput *output = mixer->outputs; output < mixer->outputs + output_count; output++) {
        wend_limiter_init(&output->limiter, rate);
        output->limiter.ceiling = config->unlimited ? INFINITY : LIMITER_CEILING;
    }
    const WendStatus status = mixer->streamer
                                  ? wend_mixer_prepare(mixer, song, &mixer->playing, diagnostics)
                                  : wend_report_no_memory(diagnostics);
    if (status) {
        wend_mixer_free(mixer);
    } else {
        *result = mixer;
    }
    return status;
}

void wend_mixer_free(Mixer *mixer)
{
    if (!mixer) {
        return;
    }
    for (SongMixer *song_mixer; (song_mixer = remove_song_mixer(mixer, true));) {
        free_song_mixer(song_mixer);
    }
    wend_synth_thread_close(&mixer->synth_thread);
    wend_mutex_destroy(&mixer->lock);
    wend_streamer_free(mixer->streamer);
    wend_font_release(mixer->config.font);
    free(mixer);
}

Streamer *wend_mixer_streamer(const Mixer *mixer)
{
    return mixer->streamer;
}

// The rest runs on the audio thread.

size_t wend_mixer_streams(const Mixer *mixer, uint32_t deck, const StreamedClip **clips)
{
    const SongMixer *song_mixer = mixer->playing;
    while (song_mixer && song_mixer->deck != deck) {
        song_mixer = song_mixer->next_playing;
    }
    *clips = song_mixer ? song_mixer->streams : NULL;
    return song_mixer ? song_mixer->stream_count : 0;
}

static void synthesize(Mixer *mixer)
{
    if (!mixer->synthesized) {
        for (SongMixer *song_mixer = mixer->playing; song_mixer;
             song_mixer = song_mixer->next_playing) {
            wend_song_mixer_synthesize(song_mixer);
        }
        mixer->synthesized = true;
    }
}

// Returns whether any echoes are still to come.
static bool fill_outputs(Mixer *mixer)
{
    bool echoing = false;
    synthesize(mixer);
    mixer->synthesized = false;
    for (SongMixer **link = &mixer->playing; *link;) {
        SongMixer *song_mixer = *link;
        const bool playing =
            wend_song_mixer_mix(song_mixer, &mixer->clock, mixer->blocks_mixed, mixer->outputs);
        const bool will_resume = song_mixer->pause.on && !song_mixer->replaced_in_pause;
        echoing |= song_mixer->echoing;
        if (song_mixer->retired && !playing && !will_resume) {
            *link = song_mixer->next_playing;
            wend_song_mixer_release(song_mixer);
        } else {
            link = &song_mixer->next_playing;
        }
    }
    return echoing;
}

static void mix_block(Mixer *mixer)
{
    const bool echoing = fill_outputs(mixer);
    const float before = wend_ring_out_gain(&mixer->ring_out);
    wend_ring_out_watch(&mixer->ring_out, &mixer->outputs[0].sum, echoing);
    for (int i = 0; i < mixer->output_count; i++) {
        wend_block_ramp(&mixer->outputs[i].sum, before, wend_ring_out_gain(&mixer->ring_out));
    }
    mixer->blocks_of_sound = mixer->blocks_mixed + 1;
}

// No event comes before `block`. In a pause or after the end, the synths may stop sooner than that.
static void synthesize_ahead(Mixer *mixer, int64_t block)
{
    if (mixer->synthesized || mixer->blocks_mixed < mixer->blocks_ahead || mixer->ring_out.begun) {
        return;
    }
    const int blocks = (int)MIN(block - mixer->blocks_mixed, MAX_BLOCKS_AHEAD);
    mixer->blocks_ahead = mixer->blocks_mixed + blocks;
    for (const SongMixer *song = mixer->playing; song; song = song->next_playing) {
        if (!song->pause.on && !song->pause.frozen) {
            wend_synth_thread_render_ahead(&mixer->synth_thread, song->synths, song->synth_count,
                                           blocks);
        }
    }
}

static void mix_until(Mixer *mixer, int64_t block)
{
    for (; mixer->blocks_mixed < block; mixer->blocks_mixed++) {
        if (mixer->config.offline) {
            synthesize_ahead(mixer, block);
        }
        if (!wend_ring_out_is_over(&mixer->ring_out)) {
            mix_block(mixer);
        }
        for (int i = 0; i < mixer->output_count; i++) {
            wend_mix_output_push(&mixer->outputs[i], mixer->blocks_mixed);
        }
    }
}

static void catch_up(Mixer *mixer, const WendEvent *event)
{
    const int64_t room = mixer->frames_rendered / BLOCK_FRAMES + OUTPUT_BLOCKS + LIMITER_DELAY;
    const int64_t nearest = wend_blocks_in(event->seconds, mixer->config.sample_rate);
    const int64_t own = llround(event->seconds * mixer->config.sample_rate) / BLOCK_FRAMES;
    mix_until(mixer, MIN(event->type == WEND_EVENT_END ? nearest : own, room));
    if (nearest > mixer->blocks_mixed) {
        synthesize(mixer);
    }
}

void wend_mixer_retire_previous(Mixer *mixer)
{
    if (mixer->playing->next_playing) {
        mixer->playing->next_playing->retired = true;
    }
}

// After the end, a song that is loaded starts the sound again. Tails that were faded out stay out.
static void start_again(Mixer *mixer)
{
    while (mixer->playing && wend_ring_out_gain(&mixer->ring_out) < 1) {
        SongMixer *song_mixer = mixer->playing;
        mixer->playing = song_mixer->next_playing;
        wend_song_mixer_release(song_mixer);
    }
    mixer->synthesized &= mixer->playing != NULL;
    wend_ring_out_init(&mixer->ring_out, mixer->config.sample_rate);
}

void wend_mixer_load(Mixer *mixer, const WendEvent *event, SongMixer *song_mixer)
{
    catch_up(mixer, event);
    wend_mixer_retire_previous(mixer);
    if (mixer->ring_out.begun) {
        start_again(mixer);
    }
    for (SongMixer *old = mixer->playing; old; old = old->next_playing) {
        old->replaced_in_pause = old->pause.on;
    }
    atomic_fetch_add(&song_mixer->holds, 1);
    song_mixer->deck = event->deck;
    song_mixer->next_playing = mixer->playing;
    mixer->playing = song_mixer;
}

static void resume(const Mixer *mixer, SongMixer *song_mixer)
{
    song_mixer->replaced_in_pause = false;
    wend_song_mixer_resume(song_mixer, &mixer->clock, mixer->blocks_mixed, mixer->synthesized);
}

static void pass_on(const Mixer *mixer, SongMixer *song_mixer, const WendEvent *event)
{
    if (event->type == WEND_EVENT_TRIM) {
        wend_song_mixer_trim(song_mixer, event, mixer->blocks_mixed);
    } else if (event->type == WEND_EVENT_TRANSPORT && event->transport.paused) {
        wend_song_mixer_pause(song_mixer);
    } else if (event->type == WEND_EVENT_TRANSPORT && !song_mixer->replaced_in_pause) {
        resume(mixer, song_mixer);
    } else if (event->track >= 0 && song_mixer->deck == event->deck) {
        // A song that is fading out gets no transport events, so its notes show that it has
        // resumed.
        if (song_mixer->replaced_in_pause && !song_mixer->tracks[event->track].plays_in_pause &&
            (event->type == WEND_EVENT_NOTE || event->type == WEND_EVENT_AUDIO)) {
            resume(mixer, song_mixer);
        }
        wend_song_mixer_handle(song_mixer, event, mixer->blocks_mixed);
    }
}

void wend_mixer_handle(Mixer *mixer, const WendEvent *event)
{
    catch_up(mixer, event);
    if (event->type == WEND_EVENT_END) {
        wend_ring_out_begin(&mixer->ring_out, event->end.ring_out);
    } else if (event->type == WEND_EVENT_TEMPO) {
        mixer->clock = (BeatClock){event->seconds * mixer->config.sample_rate, event->beat,
                                   event->tempo.bpm / 60 / mixer->config.sample_rate};
    } else {
        for (SongMixer *song_mixer = mixer->playing; song_mixer;
             song_mixer = song_mixer->next_playing) {
            pass_on(mixer, song_mixer, event);
        }
    }
}

static void render_until(Mixer *mixer, int64_t frame)
{
    mixer->frames_rendered = MAX(mixer->frames_rendered, frame);
    mix_until(mixer, (frame + BLOCK_FRAMES - 1) / BLOCK_FRAMES + LIMITER_DELAY);
}

void wend_mixer_render(Mixer *mixer, float *samples, uint32_t frames)
{
    render_until(mixer, mixer->frames_rendered + frames);
    wend_mix_output_read(&mixer->outputs[0], mixer->frames_rendered - frames, frames, samples);
}

void wend_mixer_read_stem(const Mixer *mixer, int stem, float *samples, uint32_t frames)
{
    wend_mix_output_read(&mixer->outputs[1 + stem], mixer->frames_rendered - frames, frames,
                         samples);
}

uint32_t wend_mixer_plan(Mixer *mixer, uint32_t rate, uint32_t frames, int64_t *needed)
{
    wend_resampler_set_rate(&mixer->resampler, rate);
    frames = MIN(frames, wend_resampler_most(&mixer->resampler));
    *needed = wend_resampler_needs(&mixer->resampler, frames);
    return frames;
}

int64_t wend_mixer_play(Mixer *mixer, float *mix, float *const *buses, size_t offset,
                        uint32_t frames)
{
    Resampler *resampler = &mixer->resampler;
    render_until(mixer, wend_resampler_needs(resampler, frames));
    for (int i = 0; i <= (buses ? mixer->config.bus_count : 0); i++) {
        float *samples = i == 0 ? mix : buses[i - 1];
        if (samples) {
            wend_resampler_read(resampler, &mixer->outputs[i], frames, samples + 2 * offset);
        }
    }
    wend_resampler_advance(resampler, frames);
    return resampler->frame;
}

bool wend_mixer_finished(const Mixer *mixer)
{
    return wend_ring_out_is_over(&mixer->ring_out) &&
           mixer->frames_rendered >= mixer->blocks_of_sound * BLOCK_FRAMES;
}
