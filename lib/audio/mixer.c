// Each song has a SongMixer, which feeds the bus of the mix and those of any stems.
//
// Events are not queued, so no number of them can overflow. When one arrives, the mixer mixes up to
// its block and applies it. Finished blocks wait in the bus until they are asked for.
//
// A note starts with the nearest block, but an audio clip at its exact frame. So an event in the
// second half of a block is applied after the synths have made that block, and before it is mixed.
#include "audio/mixer.h"

#include "audio/font.h"
#include "audio/ring_out.h"
#include "audio/song_mixer.h"
#include "base/diagnostics.h"
#include "platform/thread.h"

#include <wend/engine.h>

#include <stdlib.h>

_Static_assert((LIMITER_DELAY + 1) * BLOCK_FRAMES <= MIXER_LOOKAHEAD,
               "an event must be known before its block is mixed");
_Static_assert(MIXER_MAX_BLOCK + MIXER_LOOKAHEAD + 2 * BLOCK_FRAMES <= BUS_BLOCKS * BLOCK_FRAMES,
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
    int bus_count;
    Bus buses[]; // the mix, then any stems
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
    if (rate < WEND_MIN_SAMPLE_RATE || rate > WEND_MAX_SAMPLE_RATE) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, rate);
    }
    const int bus_count = 1 + (config->stems ? config->stems->count : 0);
    Mixer *mixer = calloc(1, sizeof *mixer + (size_t)bus_count * sizeof(Bus));
    if (!mixer) {
        return wend_report_no_memory(diagnostics);
    }
    mixer->config = *config;
    wend_font_hold(config->font);
    wend_mutex_init(&mixer->lock);
    mixer->streamer = wend_streamer_new(config->streams);
    mixer->bus_count = bus_count;
    mixer->clock.beats_per_frame = song->tempo / 60 / rate;
    wend_ring_out_init(&mixer->ring_out, rate);
    bool has_buses = true;
    for (int i = 0; i < bus_count && has_buses; i++) {
        has_buses = wend_bus_init(&mixer->buses[i], rate);
    }
    const WendStatus status = has_buses && mixer->streamer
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
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_bus_free(&mixer->buses[i]);
    }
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

static void fill_buses(Mixer *mixer)
{
    synthesize(mixer);
    mixer->synthesized = false;
    for (SongMixer **link = &mixer->playing; *link;) {
        SongMixer *song_mixer = *link;
        const bool playing =
            wend_song_mixer_mix(song_mixer, &mixer->clock, mixer->blocks_mixed, mixer->buses);
        if (song_mixer->retired && !playing) {
            *link = song_mixer->next_playing;
            wend_song_mixer_release(song_mixer);
        } else {
            link = &song_mixer->next_playing;
        }
    }
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_reverb_process(mixer->buses[i].reverb, mixer->buses[i].send, &mixer->buses[i].sum);
    }
}

static void apply_ring_out(Mixer *mixer)
{
    const float before = wend_ring_out_gain(&mixer->ring_out);
    wend_ring_out_watch(&mixer->ring_out, &mixer->buses[0].sum);
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_block_ramp(&mixer->buses[i].sum, before, wend_ring_out_gain(&mixer->ring_out));
    }
}

static void mix_until(Mixer *mixer, int64_t block)
{
    for (; mixer->blocks_mixed < block; mixer->blocks_mixed++) {
        if (!wend_ring_out_is_over(&mixer->ring_out)) {
            fill_buses(mixer);
            apply_ring_out(mixer);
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

void wend_mixer_load(Mixer *mixer, const WendEvent *event, SongMixer *song_mixer)
{
    catch_up(mixer, event);
    wend_mixer_retire_previous(mixer);
    atomic_fetch_add(&song_mixer->holds, 1);
    song_mixer->deck = event->deck;
    song_mixer->next_playing = mixer->playing;
    mixer->playing = song_mixer;
}

void wend_mixer_handle(Mixer *mixer, const WendEvent *event)
{
    catch_up(mixer, event);
    if (event->type == WEND_EVENT_END) {
        wend_ring_out_begin(&mixer->ring_out, event->end.ring_out);
    } else if (event->type == WEND_EVENT_TEMPO) {
        mixer->clock = (BeatClock){event->seconds * mixer->config.sample_rate, event->beat,
                                   event->tempo.bpm / 60 / mixer->config.sample_rate};
    } else if (event->track >= 0) {
        for (SongMixer *song_mixer = mixer->playing; song_mixer;
             song_mixer = song_mixer->next_playing) {
            if (song_mixer->deck == event->deck) {
                wend_song_mixer_handle(song_mixer, event, mixer->blocks_mixed);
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

void wend_mixer_read_stem(const Mixer *mixer, int stem, float *samples, uint32_t frames)
{
    wend_bus_read(&mixer->buses[1 + stem], mixer->frames_rendered - frames, frames, samples);
}

bool wend_mixer_finished(const Mixer *mixer)
{
    return wend_ring_out_is_over(&mixer->ring_out) &&
           mixer->frames_rendered >= mixer->blocks_of_sound * BLOCK_FRAMES;
}
