// The sound card through PulseAudio, or PipeWire in its place. The server says how late the sound
// will be heard, which keeps MIDI ports in time with it even on a slow device such as Bluetooth.
#include "player/driver.h"

#include "platform/clock.h"
#include "platform/thread.h"

#include <pulse/simple.h>

#include <stdlib.h>

enum {
    BLOCK = 256,
    BUFFERED_BLOCKS = 4, // that the server is asked to keep, its device's buffer included
    // Silence before the first sound. The latency is not known until the stream is running.
    SETTLING_BLOCKS = 3 * BUFFERED_BLOCKS,
};

#define SERVERS_CHOICE UINT32_MAX

typedef struct PulseStream {
    Driver driver;
    pa_simple *stream;
    FillFunc fill;
    void *user;
    Thread thread;
    atomic_bool stopping;
    float samples[2 * BLOCK];
} PulseStream;

static void run(void *user)
{
    PulseStream *pulse = user;
    wend_thread_raise_priority();
    for (int64_t block = 0; !atomic_load(&pulse->stopping); block++) {
        if (block >= SETTLING_BLOCKS) {
            const pa_usec_t latency = pa_simple_get_latency(pulse->stream, NULL);
            if (latency != (pa_usec_t)-1) {
                pulse->fill(pulse->user, pulse->samples, BLOCK, wend_now() + (double)latency / 1e6);
            }
        }
        if (pa_simple_write(pulse->stream, pulse->samples, sizeof pulse->samples, NULL) < 0) {
            atomic_store(&pulse->driver.lost, true);
            return;
        }
    }
}

static bool start(Driver *driver, FillFunc fill, void *user)
{
    PulseStream *pulse = (PulseStream *)driver;
    pulse->fill = fill;
    pulse->user = user;
    return wend_thread_start(&pulse->thread, run, pulse);
}

static void close_stream(Driver *driver)
{
    PulseStream *pulse = (PulseStream *)driver;
    atomic_store(&pulse->stopping, true);
    wend_thread_join(&pulse->thread);
    pa_simple_free(pulse->stream);
    free(pulse);
}

Driver *wend_pulse_open(uint32_t sample_rate)
{
    PulseStream *pulse = calloc(1, sizeof *pulse);
    if (!pulse) {
        return NULL;
    }
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, sample_rate, 2};
    const pa_buffer_attr buffer = {.maxlength = SERVERS_CHOICE,
                                   .tlength = BUFFERED_BLOCKS * sizeof pulse->samples,
                                   .prebuf = SERVERS_CHOICE,
                                   .minreq = sizeof pulse->samples};
    pulse->stream = pa_simple_new(NULL, "Wend", PA_STREAM_PLAYBACK, NULL, "Music", &format, NULL,
                                  &buffer, NULL);
    if (!pulse->stream) {
        free(pulse);
        return NULL;
    }
    pulse->driver = (Driver){.name = "PulseAudio",
                             .rate = sample_rate,
                             .is_device = true,
                             .start = start,
                             .close = close_stream};
    return &pulse->driver;
}
