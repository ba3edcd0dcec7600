#include "device/jack.h"

#include "base/macros.h"
#include "device/realtime.h"

#include <jack/jack.h>

#include <stdatomic.h>
#include <stdlib.h>

enum {
    // The next cycle may be under way, uncounted, with a client's turn in it already over. That
    // client takes its queue in the second, which is surely complete once the third is counted.
    DELIVERY_CYCLES = 3,
    // Naps are counted, not time, so that being suspended does not look like a stalled server.
    PATIENCE_MS = 10000,
};

struct JackWatch {
    jack_client_t *client;
    _Atomic uint32_t cycle;
    atomic_bool lost;
};

static void ignore_message(const char *message)
{
    (void)message;
}

static int count_cycle(jack_nframes_t frames, void *user)
{
    (void)frames;
    JackWatch *watch = user;
    atomic_fetch_add(&watch->cycle, 1);
    return 0;
}

static void note_loss(void *user)
{
    JackWatch *watch = user;
    atomic_store(&watch->lost, true);
}

JackWatch *wend_jack_watch_open(void)
{
    JackWatch *watch = calloc(1, sizeof *watch);
    if (!watch) {
        return NULL;
    }
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
    watch->client = jack_client_open("wend-watch", JackNoStartServer, NULL);
    if (watch->client) {
        jack_set_process_callback(watch->client, count_cycle, watch);
        jack_on_shutdown(watch->client, note_loss, watch);
        if (jack_activate(watch->client) == 0) {
            return watch;
        }
    }
    wend_jack_watch_close(watch);
    return NULL;
}

void wend_jack_watch_close(JackWatch *watch)
{
    if (watch && watch->client) {
        jack_client_close(watch->client);
    }
    free(watch);
}

uint32_t wend_jack_sample_rate(const JackWatch *watch)
{
    return jack_get_sample_rate(watch->client);
}

double wend_jack_latency(const JackWatch *watch)
{
    jack_latency_range_t range = {0};
    const char **names = jack_get_ports(watch->client, NULL, JACK_DEFAULT_AUDIO_TYPE,
                                        JackPortIsInput | JackPortIsPhysical);
    jack_port_t *speaker = names ? jack_port_by_name(watch->client, names[0]) : NULL;
    if (speaker) {
        jack_port_get_latency_range(speaker, JackPlaybackLatency, &range);
    }
    jack_free((void *)names);
    const jack_nframes_t period = jack_get_buffer_size(watch->client);
    return (double)MAX(range.max, period) / wend_jack_sample_rate(watch);
}

uint32_t wend_jack_cycle(const JackWatch *watch)
{
    return atomic_load(&watch->cycle);
}

bool wend_jack_await_delivery(JackWatch *watch, uint32_t cycle)
{
    for (int naps = 0; naps < PATIENCE_MS && !wend_jack_is_lost(watch); naps++) {
        if (wend_jack_cycle(watch) - cycle >= DELIVERY_CYCLES) {
            return true;
        }
        wend_sleep(MILLISECOND);
    }
    note_loss(watch);
    return false;
}

bool wend_jack_is_lost(const JackWatch *watch)
{
    return atomic_load(&watch->lost);
}
