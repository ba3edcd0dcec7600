// synth -> a strip for each track -> a bus for the mix, and one for each stem
//
// Events are not queued, so no number of them can overflow: when one arrives, the chain runs up to
// its time and it is applied at once. The finished blocks wait in the bus until they are asked for.
#include "audio/mixer.h"

#include "audio/ending.h"
#include "audio/strip.h"
#include "audio/synth.h"
#include "base/diagnostics.h"

#include <wend/engine.h>

#include <stdlib.h>

_Static_assert(LIMITER_DELAY *BLOCK_FRAMES + BLOCK_FRAMES / 2 <= MIXER_LOOKAHEAD,
               "an event must be known before the block that it rounds to is mixed");
_Static_assert(MIXER_MAX_BLOCK + MIXER_LOOKAHEAD + 2 * BLOCK_FRAMES <= BUS_BLOCKS * BLOCK_FRAMES,
               "all that is mixed ahead of time must fit");

struct Mixer {
    uint32_t sample_rate;
    Synth *synth;
    Strip strips[WEND_MAX_TRACKS];
    int track_count;
    Ending ending;
    int64_t blocks_mixed;    // the last LIMITER_DELAY of them are not finished yet
    int64_t blocks_of_sound; // those mixed before the ending was over
    int64_t frames_rendered;
    // Stems come from the same synth as the mix. On one of its own a track would sound a little
    // different, because a FluidSynth voice starts from where its last note left it.
    int bus_count;
    Bus buses[]; // the mix, then any stems
};

static WendStatus start(Mixer *mixer, const WendSongInfo *song, WendFont *font,
                        WendDiagnostics *diagnostics)
{
    for (int i = 0; i < mixer->track_count; i++) {
        wend_strip_init(&mixer->strips[i], song->tracks[i], mixer->sample_rate);
    }
    for (int i = 0; i < mixer->bus_count; i++) {
        if (!wend_bus_init(&mixer->buses[i], mixer->sample_rate)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    wend_ending_init(&mixer->ending, mixer->sample_rate);
    return wend_synth_new(song->tracks, mixer->track_count, font, mixer->sample_rate, &mixer->synth,
                          diagnostics);
}

WendStatus wend_mixer_new(const WendSongInfo *song, bool stems, WendFont *font,
                          uint32_t sample_rate, Mixer **mixer, WendDiagnostics *diagnostics)
{
    *mixer = NULL;
    if (sample_rate < WEND_MIN_SAMPLE_RATE || sample_rate > WEND_MAX_SAMPLE_RATE) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, sample_rate);
    }
    const uint32_t bus_count = 1 + (stems ? song->track_count : 0);
    Mixer *made = calloc(1, sizeof *made + bus_count * sizeof(Bus));
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->sample_rate = sample_rate;
    made->track_count = (int)song->track_count;
    made->bus_count = (int)bus_count;
    const WendStatus status = start(made, song, font, diagnostics);
    if (status) {
        wend_mixer_free(made);
    } else {
        *mixer = made;
    }
    return status;
}

void wend_mixer_free(Mixer *mixer)
{
    if (mixer) {
        wend_synth_free(mixer->synth);
        for (int i = 0; i < mixer->bus_count; i++) {
            wend_bus_free(&mixer->buses[i]);
        }
        free(mixer);
    }
}

static void fill_buses(Mixer *mixer)
{
    Block *tracks = wend_synth_render(mixer->synth);
    for (int i = 0; i < mixer->track_count; i++) {
        wend_strip_process(&mixer->strips[i], &tracks[i]);
        wend_strip_feed(&mixer->strips[i], &tracks[i], &mixer->buses[0]);
        if (mixer->bus_count > 1) {
            wend_strip_feed(&mixer->strips[i], &tracks[i], &mixer->buses[1 + i]);
        }
    }
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_reverb_process(mixer->buses[i].reverb, mixer->buses[i].send, &mixer->buses[i].sum);
    }
}

static void apply_ending(Mixer *mixer)
{
    const float before = wend_ending_gain(&mixer->ending);
    wend_ending_watch(&mixer->ending, &mixer->buses[0].sum);
    for (int i = 0; i < mixer->bus_count; i++) {
        wend_block_ramp(&mixer->buses[i].sum, before, wend_ending_gain(&mixer->ending));
    }
}

static void mix_until(Mixer *mixer, int64_t block)
{
    for (; mixer->blocks_mixed < block; mixer->blocks_mixed++) {
        if (!wend_ending_is_over(&mixer->ending)) {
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
    const int64_t block = wend_blocks_in(event->seconds, mixer->sample_rate);
    mix_until(mixer, MIN(block, room));
}

void wend_mixer_handle(Mixer *mixer, const WendEvent *event)
{
    catch_up(mixer, event);
    if (event->type == WEND_EVENT_END) {
        wend_ending_begin(&mixer->ending, event->end.ring_out);
    } else if (event->type == WEND_EVENT_NOTE) {
        wend_synth_note_on(mixer->synth, event->track, event->note.key, event->note.velocity);
    } else if (event->type == WEND_EVENT_NOTE_OFF) {
        wend_synth_note_off(mixer->synth, event->track, event->note.key);
    } else if (event->type == WEND_EVENT_GAIN) {
        const int64_t end = wend_blocks_in(event->seconds + event->gain.over, mixer->sample_rate);
        wend_strip_fade(&mixer->strips[event->track], event->gain.volume * event->gain.fade,
                        MAX(end - mixer->blocks_mixed, 0));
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
    return wend_ending_is_over(&mixer->ending) &&
           mixer->frames_rendered >= mixer->blocks_of_sound * BLOCK_FRAMES;
}
