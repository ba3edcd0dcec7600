#include "device/card.h"

#include "base/diagnostics.h"
#include "device/alsa.h"
#include "device/jack.h"
#include "device/realtime.h"

#include <fluidsynth.h>

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PERIOD = 512,
    PERIODS = 3,
    BLOCK = 1024, // the most that is filled at a time
    GRACE_MS = 500,
};

// Silence before the first sound, which a connection that is still being made would cut.
#define SETTLING (30 * MILLISECOND)

// Callbacks come unevenly, so each moves the estimate of when sound is heard by only a share of its
// error, unless that is so large that there must have been a dropout.
#define CORRECTION 0.02
#define DROPOUT (50 * MILLISECOND)

// A device that has asked for nothing for this many seconds is gone.
#define STALLED 10.0

typedef struct Driver {
    const char *id;
    const char *name;
} Driver;

static const Driver JACK_DRIVER = {"jack", "JACK"};

// FluidSynth's PipeWire and SDL drivers work only if the host has initialised those libraries.
// PipeWire answers as PulseAudio too.
static const Driver DRIVERS[] = {
    {"pulseaudio", "PulseAudio"}, {"alsa", "ALSA"},          {"coreaudio", "Core Audio"},
    {"wasapi", "WASAPI"},         {"dsound", "DirectSound"},
};

struct Card {
    JackWatch *jack; // if it plays through JACK
    fluid_settings_t *settings;
    fluid_audio_driver_t *output;
    const char *name;
    uint32_t sample_rate;
    double latency;
    CardFunc fill;
    void *user;
    atomic_bool playing; // the two above are set
    _Atomic double asked_at;
    // For the audio thread alone.
    double heard_at; // of the next frame
    double settled;  // seconds of silence since it was told to play
    float samples[2 * BLOCK];
};

static void follow_clock(Card *card)
{
    const double now = wend_now();
    const double error = now + card->latency - card->heard_at;
    card->heard_at += fabs(error) > DROPOUT ? error : CORRECTION * error;
    atomic_store(&card->asked_at, now);
}

static void fill_block(Card *card, float *left, float *right, uint32_t frames)
{
    card->fill(card->user, card->samples, frames, card->heard_at);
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
    Card *card = user;
    follow_clock(card);

    const bool settled = card->settled >= SETTLING;
    if (!settled && atomic_load(&card->playing)) {
        card->settled += (double)length / card->sample_rate;
    }
    for (int done = 0; done < length; done += BLOCK) {
        const uint32_t frames = (uint32_t)MIN(length - done, BLOCK);
        if (settled) {
            fill_block(card, channels[0] + done, channels[1] + done, frames);
        } else {
            memset(channels[0] + done, 0, frames * sizeof(float));
            memset(channels[1] + done, 0, frames * sizeof(float));
        }
        card->heard_at += (double)frames / card->sample_rate;
    }
    return FLUID_OK;
}

static bool try_driver(Card *card, const Driver *driver, uint32_t sample_rate, double latency)
{
    card->name = driver->name;
    card->sample_rate = sample_rate;
    card->latency = latency;
    fluid_settings_setnum(card->settings, "synth.sample-rate", sample_rate);
    if (fluid_settings_setstr(card->settings, "audio.driver", driver->id) == FLUID_OK) {
        card->output = new_fluid_audio_driver2(card->settings, supply, card);
    }
    return card->output != NULL;
}

// FluidSynth would start a server if there were none, and would not tell its rate.
static bool try_jack(Card *card)
{
    card->jack = wend_jack_watch_open();
    if (!card->jack) {
        return false;
    }
    fluid_settings_setstr(card->settings, "audio.jack.id", "wend");
    fluid_settings_setint(card->settings, "audio.jack.autoconnect", 1);
    if (!try_driver(card, &JACK_DRIVER, wend_jack_sample_rate(card->jack),
                    wend_jack_latency(card->jack))) {
        wend_jack_watch_close(card->jack);
        card->jack = NULL;
    }
    return card->jack != NULL;
}

static void try_drivers(void *user)
{
    Card *card = user;
    const uint32_t rate = card->sample_rate;
    card->settings = new_fluid_settings();
    if (!card->settings || try_jack(card)) {
        return;
    }
    fluid_settings_setint(card->settings, "audio.period-size", PERIOD);
    fluid_settings_setint(card->settings, "audio.periods", PERIODS);
    for (size_t i = 0; i < COUNT_OF(DRIVERS) && !card->output; i++) {
        try_driver(card, &DRIVERS[i], rate, (double)(PERIOD * PERIODS) / rate);
    }
}

WendStatus wend_card_open(uint32_t sample_rate, Card **card, WendDiagnostics *diagnostics)
{
    Card *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->sample_rate = sample_rate;
    atomic_init(&made->asked_at, wend_now());
    for (int level = 0; level < LAST_LOG_LEVEL; level++) {
        fluid_set_log_function(level, NULL, NULL);
    }
    wend_alsa_quietly(try_drivers, made);
    if (!made->output) {
        wend_card_close(made);
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "no sound device could be opened: render the song to a file, or play "
                           "it on a MIDI port");
    }
    *card = made;
    return WEND_OK;
}

void wend_card_close(Card *card)
{
    if (card) {
        delete_fluid_audio_driver(card->output);
        delete_fluid_settings(card->settings);
        wend_jack_watch_close(card->jack);
        free(card);
    }
}

uint32_t wend_card_sample_rate(const Card *card)
{
    return card->sample_rate;
}

const char *wend_card_name(const Card *card)
{
    return card->name;
}

void wend_card_play(Card *card, CardFunc fill, void *user)
{
    card->fill = fill;
    card->user = user;
    atomic_store(&card->playing, true);
}

// If the whole process was suspended, the audio thread needs a moment to show that it lives.
static bool has_stalled(const Card *card)
{
    for (int naps = 0; naps < GRACE_MS; naps++) {
        if (wend_now() - atomic_load(&card->asked_at) < STALLED) {
            return false;
        }
        wend_sleep(MILLISECOND);
    }
    return true;
}

WendStatus wend_card_status(const Card *card, WendDiagnostics *diagnostics)
{
    if (card->jack && wend_jack_is_lost(card->jack)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "lost the sound device: the JACK server has stopped");
    }
    if (has_stalled(card)) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "lost the sound device: %s asks for no more sound", card->name);
    }
    return WEND_OK;
}
