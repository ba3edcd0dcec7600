// synth -> a strip for each track -> reverb -> ending -> limiter -> `ready`
//
// Events are not queued, so no number of them can overflow: when one arrives, the chain runs up to
// its time and it is applied at once. The finished blocks wait in `ready` until they are asked for.
#include "audio/mixer.h"

#include "audio/ending.h"
#include "audio/limiter.h"
#include "audio/reverb.h"
#include "audio/strip.h"
#include "audio/synth.h"
#include "base/diagnostics.h"
#include "base/writer.h"

#include <wend/engine.h>

#include <stdlib.h>

enum {
    READY_BLOCKS = 32,
};

_Static_assert(LIMITER_DELAY *BLOCK_FRAMES + BLOCK_FRAMES / 2 <= MIXER_LOOKAHEAD,
               "an event must be known before the block that it rounds to is mixed");
_Static_assert(MIXER_MAX_BLOCK + MIXER_LOOKAHEAD + 2 * BLOCK_FRAMES <= READY_BLOCKS * BLOCK_FRAMES,
               "all that is mixed ahead of time must fit");

struct Mixer {
    uint32_t sample_rate;
    int first_track;
    int track_count;
    Synth *synth;
    Reverb *reverb;
    Ending ending;
    Limiter limiter;
    int64_t blocks_mixed;    // the last LIMITER_DELAY of them are still in the limiter
    int64_t blocks_of_sound; // those mixed before the ending was over
    int64_t frames_rendered;
    Block ready[READY_BLOCKS];
    Strip strips[];
};

static WendStatus start(Mixer *mixer, const WendSongInfo *song, WendFont *font,
                        WendDiagnostics *diagnostics)
{
    const WendTrackInfo *const *tracks = song->tracks + mixer->first_track;
    for (int i = 0; i < mixer->track_count; i++) {
        wend_strip_init(&mixer->strips[i], tracks[i], mixer->sample_rate);
    }
    wend_ending_init(&mixer->ending, mixer->sample_rate);
    wend_limiter_init(&mixer->limiter, mixer->sample_rate);
    mixer->reverb = wend_reverb_new(mixer->sample_rate);
    if (!mixer->reverb) {
        return wend_report_no_memory(diagnostics);
    }
    return wend_synth_new(tracks, mixer->track_count, font, mixer->sample_rate, &mixer->synth,
                          diagnostics);
}

WendStatus wend_mixer_new(const WendSongInfo *song, int only_track, WendFont *font,
                          uint32_t sample_rate, Mixer **mixer, WendDiagnostics *diagnostics)
{
    *mixer = NULL;
    if (sample_rate < WEND_MIN_SAMPLE_RATE || sample_rate > WEND_MAX_SAMPLE_RATE) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "the sample rate must be from %d to %d, not %u", WEND_MIN_SAMPLE_RATE,
                           WEND_MAX_SAMPLE_RATE, sample_rate);
    }
    const uint32_t track_count = only_track == ALL_TRACKS ? song->track_count : 1;
    Mixer *made = calloc(1, sizeof *made + track_count * sizeof(Strip));
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->sample_rate = sample_rate;
    made->first_track = only_track == ALL_TRACKS ? 0 : only_track;
    made->track_count = (int)track_count;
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
        wend_reverb_free(mixer->reverb);
        free(mixer);
    }
}

static void mix_tracks(Mixer *mixer, Block *mix)
{
    float send[BLOCK_FRAMES] = {0};
    Block *tracks = wend_synth_render(mixer->synth);
    for (int i = 0; i < mixer->track_count; i++) {
        wend_strip_process(&mixer->strips[i], &tracks[i], mix, send);
    }
    wend_reverb_process(mixer->reverb, send, mix);
}

static void mix_until(Mixer *mixer, int64_t block)
{
    for (; mixer->blocks_mixed < block; mixer->blocks_mixed++) {
        Block mix = {0};
        if (!wend_ending_is_over(&mixer->ending)) {
            mix_tracks(mixer, &mix);
            wend_ending_process(&mixer->ending, &mix);
            mixer->blocks_of_sound++;
        }
        wend_limiter_process(&mixer->limiter, &mix);
        if (mixer->blocks_mixed >= LIMITER_DELAY) {
            mixer->ready[(mixer->blocks_mixed - LIMITER_DELAY) % READY_BLOCKS] = mix;
        }
    }
}

static void catch_up(Mixer *mixer, const WendEvent *event)
{
    const int64_t room = mixer->frames_rendered / BLOCK_FRAMES + READY_BLOCKS + LIMITER_DELAY;
    const int64_t block = wend_blocks_in(event->seconds, mixer->sample_rate);
    mix_until(mixer, MIN(block, room));
}

void wend_mixer_handle(Mixer *mixer, const WendEvent *event)
{
    const int channel = event->track - mixer->first_track;
    const bool ours = channel >= 0 && channel < mixer->track_count;
    catch_up(mixer, event);
    if (event->type == WEND_EVENT_END) {
        wend_ending_begin(&mixer->ending, event->end.ring_out);
    } else if (ours && event->type == WEND_EVENT_NOTE) {
        wend_synth_note_on(mixer->synth, channel, event->note.key, event->note.velocity);
    } else if (ours && event->type == WEND_EVENT_NOTE_OFF) {
        wend_synth_note_off(mixer->synth, channel, event->note.key);
    } else if (ours && event->type == WEND_EVENT_GAIN) {
        const int64_t end = wend_blocks_in(event->seconds + event->gain.over, mixer->sample_rate);
        wend_strip_fade(&mixer->strips[channel], event->gain.volume * event->gain.fade,
                        MAX(end - mixer->blocks_mixed, 0));
    }
}

void wend_mixer_render(Mixer *mixer, float *samples, uint32_t frames)
{
    while (frames > 0) {
        const int64_t index = mixer->frames_rendered / BLOCK_FRAMES;
        mix_until(mixer, index + 1 + LIMITER_DELAY);
        const Block *block = &mixer->ready[index % READY_BLOCKS];
        const uint32_t first = (uint32_t)(mixer->frames_rendered % BLOCK_FRAMES);
        const uint32_t count = MIN(frames, BLOCK_FRAMES - first);
        for (uint32_t i = first; i < first + count; i++) {
            *samples++ = block->left[i];
            *samples++ = block->right[i];
        }
        mixer->frames_rendered += count;
        frames -= count;
    }
}

bool wend_mixer_finished(const Mixer *mixer)
{
    return wend_ending_is_over(&mixer->ending) &&
           mixer->frames_rendered >= mixer->blocks_of_sound * BLOCK_FRAMES;
}
