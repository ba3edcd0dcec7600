#include "player/drivers/soundcard.h"

#include "base/diagnostics.h"
#include "platform/clock.h"
#include "player/alsa.h"

#include <fluidsynth.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PERIOD = 512,
    PERIODS = 3,
};

// Silence before the first sound, which a connection that is still being made would cut.
#define SETTLING (30 * MILLISECOND)

typedef struct Driver {
    const char *id;
    const char *name;
} Driver;

// FluidSynth's PipeWire and SDL drivers work only if the host has initialised those libraries.
// PipeWire answers as PulseAudio too.
static const Driver DRIVERS[] = {
    {"pulseaudio", "PulseAudio"}, {"alsa", "ALSA"},          {"coreaudio", "Core Audio"},
    {"wasapi", "WASAPI"},         {"dsound", "DirectSound"},
};

struct Soundcard {
    fluid_settings_t *settings;
    fluid_audio_driver_t *output;
    const char *name;
    uint32_t sample_rate;
    FillFunc fill;
    void *user;
    atomic_bool playing; // the two above are set
    // For the audio thread alone.
    double settled; // seconds of silence since it was told to play
    float samples[2 * MAX_FILL];
};

static void fill_block(Soundcard *card, float *left, float *right, uint32_t frames, double heard_at)
{
    card->fill(card->user, card->samples, frames, heard_at);
    for (uint32_t i = 0; i < frames; i++) {
        left[i] = card->samples[2 * i];
        right[i] = card->samples[2 * i + 1];
    }
}

static int supply(void *user, int length, int effect_count, float *effects[], int channel_count,
                  float *channels[])
{
    (void)effect_count;
    (void)effects;
    (void)channel_count;
    Soundcard *card = user;
    const double now = wend_now();
    const bool settled = card->settled >= SETTLING;
    if (!settled && atomic_load(&card->playing)) {
        card->settled += (double)length / card->sample_rate;
    }
    for (int done = 0; done < length; done += MAX_FILL) {
        const uint32_t frames = (uint32_t)MIN(length - done, MAX_FILL);
        if (settled) {
            fill_block(card, channels[0] + done, channels[1] + done, frames,
                       now + (double)(PERIOD * PERIODS + done) / card->sample_rate);
        } else {
            memset(channels[0] + done, 0, frames * sizeof(float));
            memset(channels[1] + done, 0, frames * sizeof(float));
        }
    }
    return FLUID_OK;
}

static void try_drivers(void *user)
{
    Soundcard *card = user;
    card->settings = new_fluid_settings();
    if (!card->settings) {
        return;
    }
    fluid_settings_setnum(card->settings, "synth.sample-rate", card->sample_rate);
    fluid_settings_setint(card->settings, "audio.period-size", PERIOD);
    fluid_settings_setint(card->settings, "audio.periods", PERIODS);
    for (size_t i = 0; i < COUNT_OF(DRIVERS) && !card->output; i++) {
        card->name = DRIVERS[i].name;
        if (fluid_settings_setstr(card->settings, "audio.driver", DRIVERS[i].id) == FLUID_OK) {
            card->output = new_fluid_audio_driver2(card->settings, supply, card);
        }
    }
}

WendStatus wend_soundcard_open(uint32_t sample_rate, Soundcard **card, WendDiagnostics *diagnostics)
{
    Soundcard *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->sample_rate = sample_rate;
    for (int level = 0; level < LAST_LOG_LEVEL; level++) {
        fluid_set_log_function(level, NULL, NULL);
    }
    wend_alsa_quietly(try_drivers, made);
    if (!made->output) {
        wend_soundcard_close(made);
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "no sound device could be opened: render the song to a file, or play "
                           "it on a MIDI port");
    }
    *card = made;
    return WEND_OK;
}

void wend_soundcard_close(Soundcard *card)
{
    if (card) {
        delete_fluid_audio_driver(card->output);
        delete_fluid_settings(card->settings);
        free(card);
    }
}

const char *wend_soundcard_name(const Soundcard *card)
{
    return card->name;
}

void wend_soundcard_play(Soundcard *card, FillFunc fill, void *user)
{
    card->fill = fill;
    card->user = user;
    atomic_store(&card->playing, true);
}
