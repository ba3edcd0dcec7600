// The sound card where neither JACK nor PulseAudio runs, through FluidSynth's audio drivers.
#include "player/driver.h"

#include "base/diagnostics.h"
#include "platform/clock.h"
#include "player/alsa.h"

#include <fluidsynth.h>

#include <stdlib.h>
#include <string.h>

enum {
    PERIOD = 512,
    PERIODS = 3,
};

// Silence before the first sound, which a connection that is still being made would cut.
#define SETTLING (30 * MILLISECOND)

typedef struct SoundSystem {
    const char *id;
    const char *name;
} SoundSystem;

// FluidSynth's PipeWire and SDL drivers work only if the host has initialised those libraries.
static const SoundSystem SYSTEMS[] = {
    {"alsa", "ALSA"},
    {"coreaudio", "Core Audio"},
    {"wasapi", "WASAPI"},
    {"dsound", "DirectSound"},
};

typedef struct Soundcard {
    Driver driver;
    fluid_settings_t *settings;
    fluid_audio_driver_t *output;
    FillFunc fill;
    void *user;
    atomic_bool playing; // the two above are set
    // For the audio thread alone.
    double settled; // seconds of silence since it was started
    float samples[2 * MAX_FILL];
} Soundcard;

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
        card->settled += (double)length / card->driver.rate;
    }
    for (int done = 0; done < length; done += MAX_FILL) {
        const uint32_t frames = (uint32_t)MIN(length - done, MAX_FILL);
        if (settled) {
            fill_block(card, channels[0] + done, channels[1] + done, frames,
                       now + (double)(PERIOD * PERIODS + done) / card->driver.rate);
        } else {
            memset(channels[0] + done, 0, frames * sizeof(float));
            memset(channels[1] + done, 0, frames * sizeof(float));
        }
    }
    return FLUID_OK;
}

static void try_systems(void *user)
{
    Soundcard *card = user;
    card->settings = new_fluid_settings();
    if (!card->settings) {
        return;
    }
    fluid_settings_setnum(card->settings, "synth.sample-rate", card->driver.rate);
    fluid_settings_setint(card->settings, "audio.period-size", PERIOD);
    fluid_settings_setint(card->settings, "audio.periods", PERIODS);
    for (size_t i = 0; i < COUNT_OF(SYSTEMS) && !card->output; i++) {
        card->driver.name = SYSTEMS[i].name;
        if (fluid_settings_setstr(card->settings, "audio.driver", SYSTEMS[i].id) == FLUID_OK) {
            card->output = new_fluid_audio_driver2(card->settings, supply, card);
        }
    }
}

static bool start(Driver *driver, FillFunc fill, void *user)
{
    Soundcard *card = (Soundcard *)driver;
    card->fill = fill;
    card->user = user;
    atomic_store(&card->playing, true);
    return true;
}

static void close_card(Driver *driver)
{
    Soundcard *card = (Soundcard *)driver;
    delete_fluid_audio_driver(card->output);
    delete_fluid_settings(card->settings);
    free(card);
}

WendStatus wend_soundcard_open(uint32_t sample_rate, Driver **driver, WendDiagnostics *diagnostics)
{
    Soundcard *card = calloc(1, sizeof *card);
    if (!card) {
        return wend_report_no_memory(diagnostics);
    }
    card->driver =
        (Driver){.rate = sample_rate, .is_device = true, .start = start, .close = close_card};
    wend_alsa_quietly(try_systems, card);
    if (!card->output) {
        close_card(&card->driver);
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "no sound device could be opened: render the song to a file, or play "
                           "it on a MIDI port");
    }
    *driver = &card->driver;
    return WEND_OK;
}
