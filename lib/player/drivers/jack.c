#include "player/drivers/jack_state.h"

#include "base/macros.h"
#include "platform/clock.h"

#include <stdlib.h>

enum {
    // The next cycle may be under way, uncounted, with a client's turn in it already over. That
    // client takes its queue in the second, which is surely complete once the third is counted.
    DELIVERY_CYCLES = 3,
    // Naps are counted, not time, so that being suspended does not look like a stalled server.
    PATIENCE_MS = 10000,
};

static void ignore_message(const char *message)
{
    (void)message;
}

static jack_nframes_t output_latency(const Jack *jack)
{
    jack_latency_range_t range = {0};
    if (jack->speakers[0]) {
        jack_port_get_latency_range(jack->speakers[0], JackPlaybackLatency, &range);
    }
    return MAX(range.max, jack->period);
}

static void fill_block(Jack *jack, jack_nframes_t from, double began_at)
{
    const uint32_t frames = MIN(jack->period - from, MAX_FILL);
    const double heard_at = began_at + (double)(jack->latency + from) / jack->sample_rate;
    jack->fill(jack->user, jack->samples, frames, heard_at);
    for (size_t side = 0; side < 2 && jack->speakers[side]; side++) {
        float *out = jack_port_get_buffer(jack->speakers[side], jack->period);
        for (size_t i = 0; i < frames; i++) {
            out[from + i] = jack->samples[2 * i + side];
        }
    }
}

static int process(jack_nframes_t period, void *user)
{
    Jack *jack = user;
    if (atomic_load(&jack->playing)) {
        const double now = wend_now();
        jack->period = period;
        jack->latency = output_latency(jack);
        for (JackMidiPort *connection = jack->connections; connection;
             connection = connection->next) {
            wend_jack_midi_begin_cycle(connection);
        }
        for (jack_nframes_t from = 0; from < period; from += MAX_FILL) {
            fill_block(jack, from, now);
        }
        jack->frame += period;
    }
    atomic_fetch_add(&jack->cycle, 1);
    return 0;
}

static void note_loss(void *user)
{
    Jack *jack = user;
    atomic_store(&jack->lost, true);
}

Jack *wend_jack_open(const char *name)
{
    Jack *jack = calloc(1, sizeof *jack);
    if (!jack) {
        return NULL;
    }
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
    jack->client = jack_client_open(name, JackNoStartServer, NULL);
    if (jack->client) {
        jack->sample_rate = jack_get_sample_rate(jack->client);
        jack_set_process_callback(jack->client, process, jack);
        jack_on_shutdown(jack->client, note_loss, jack);
        if (jack_activate(jack->client) == 0) {
            return jack;
        }
    }
    wend_jack_close(jack);
    return NULL;
}

void wend_jack_close(Jack *jack)
{
    if (!jack) {
        return;
    }
    if (jack->client) {
        jack_client_close(jack->client);
    }
    while (jack->connections) {
        JackMidiPort *connection = jack->connections;
        jack->connections = connection->next;
        free(connection);
    }
    free(jack);
}

uint32_t wend_jack_sample_rate(const Jack *jack)
{
    return jack->sample_rate;
}

bool wend_jack_list(const Jack *jack, int api, PortNames *names)
{
    const char **found = jack_get_ports(jack->client, NULL, JACK_DEFAULT_MIDI_TYPE,
                                        names->are_inputs ? JackPortIsOutput : JackPortIsInput);
    bool ok = true;
    for (size_t i = 0; ok && found && found[i]; i++) {
        ok = wend_port_names_add(names, found[i], api);
    }
    jack_free((void *)found);
    return ok;
}

bool wend_jack_add_speakers(Jack *jack)
{
    static const char *const sides[] = {"left", "right"};
    for (size_t side = 0; side < 2; side++) {
        jack->speakers[side] = jack_port_register(jack->client, sides[side],
                                                  JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
        if (!jack->speakers[side]) {
            jack->speakers[0] = NULL;
            return false;
        }
    }
    const char **found = jack_get_ports(jack->client, NULL, JACK_DEFAULT_AUDIO_TYPE,
                                        JackPortIsInput | JackPortIsPhysical);
    for (size_t side = 0; found && side < 2; side++) {
        jack_connect(jack->client, jack_port_name(jack->speakers[side]),
                     found[found[1] ? side : 0]);
    }
    jack_free((void *)found);
    jack->speakers_cycle = wend_jack_cycle(jack);
    return true;
}

void wend_jack_play(Jack *jack, FillFunc fill, void *user)
{
    // A connection takes effect in a later cycle, and what is sent before is lost.
    wend_jack_await_delivery(jack,
                             jack->connections ? wend_jack_cycle(jack) : jack->speakers_cycle);
    jack->fill = fill;
    jack->user = user;
    atomic_store(&jack->playing, true);
}

uint32_t wend_jack_cycle(const Jack *jack)
{
    return atomic_load(&jack->cycle);
}

bool wend_jack_await_delivery(Jack *jack, uint32_t cycle)
{
    for (int naps = 0; naps < PATIENCE_MS && !wend_jack_is_lost(jack); naps++) {
        if (wend_jack_cycle(jack) - cycle >= DELIVERY_CYCLES) {
            return true;
        }
        wend_sleep(MILLISECOND);
    }
    note_loss(jack);
    return false;
}

bool wend_jack_is_lost(const Jack *jack)
{
    return atomic_load(&jack->lost);
}
