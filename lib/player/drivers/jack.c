#include "player/drivers/jack.h"

#include "base/diagnostics.h"
#include "base/macros.h"
#include "player/drivers/jack_transport.h"

#include <jack/jack.h>
#include <jack/midiport.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_INTERVAL 0.2 // seconds

typedef struct JackClient JackClient;

typedef struct JackMidiPort {
    MidiConnection base;
    struct JackMidiPort *next;
    JackClient *jack;
    jack_port_t *handle;
    Ring *inbox;               // null for an output
    atomic_bool from_hardware; // of an input
    void *buffer;              // of this cycle
    jack_nframes_t last_frame; // that was written in it
} JackMidiPort;

struct JackClient {
    Jack base;
    jack_client_t *client;
    bool flushed; // on closing

    // Set before it starts.
    JackMidiPort *midi_ports;
    JackTransport transport;
    jack_port_t *speakers[2];
    uint32_t speakers_cycle; // in which they were connected
    FillFunc fill;
    void *user;
    atomic_bool playing;

    _Atomic uint32_t server_rate; // which the driver takes on between cycles

    // For the thread that opened it: the port that the left output was last connected to.
    char sink[PORT_NAME_SIZE]; // "" if there is none
    jack_uuid_t sink_id;
    bool sink_lack_reported;
    double next_check;

    // For the cycle's thread.
    int64_t frame; // the first of this cycle, on the timeline
    jack_nframes_t period;
    jack_nframes_t latency; // from the start of a cycle until its sound is heard
    float samples[2 * MAX_FILL];
};

static JackClient *client_of(MidiBackend *backend)
{
    return (JackClient *)((char *)backend - offsetof(Jack, midi));
}

// The MIDI back end.

// A message arrived during the last cycle, when the user heard sound from `latency` before that, so
// it is dated back by both. Clock from another JACK client is not: it is meant for this cycle's
// frames.
static void receive(JackMidiPort *port, const jack_midi_event_t *event)
{
    const JackClient *jack = port->jack;
    const bool is_clock = event->size > 0 && event->buffer[0] >= MIDI_SYSTEM;
    const bool on_its_frame = is_clock && !atomic_load(&port->from_hardware);
    const int64_t age = on_its_frame ? 0 : jack->period + jack->latency;
    const double time = (double)(jack->frame + event->time - age) / jack->base.driver.rate;
    wend_midi_connection_receive(port->inbox, time, event->buffer, event->size);
}

// Takes in what an input has received, or empties an output.
static void begin_cycle(JackMidiPort *port)
{
    port->buffer = jack_port_get_buffer(port->handle, port->jack->period);
    if (!port->inbox) {
        jack_midi_clear_buffer(port->buffer);
        port->last_frame = 0;
        return;
    }
    const uint32_t count = jack_midi_get_event_count(port->buffer);
    for (uint32_t i = 0; i < count; i++) {
        jack_midi_event_t event;
        if (jack_midi_event_get(&event, port->buffer, i) == 0) {
            receive(port, &event);
        }
    }
}

static bool send(MidiConnection *base, const TimedMessage *timed)
{
    JackMidiPort *port = (JackMidiPort *)base;
    const JackClient *jack = port->jack;
    const int64_t frame = llround(timed->time * jack->base.driver.rate) - jack->frame;
    const size_t length = (size_t)wend_midi_length(timed->message);
    if (frame >= jack->period || jack_midi_max_event_size(port->buffer) < length) {
        return false;
    }
    port->last_frame = (jack_nframes_t)MAX(frame, port->last_frame); // JACK takes them in order
    return jack_midi_event_write(port->buffer, port->last_frame, timed->message.bytes, length) == 0;
}

static bool is_connected(MidiConnection *base, const char *name)
{
    return jack_port_connected_to(((JackMidiPort *)base)->handle, name);
}

static bool join(JackMidiPort *port, const char *name)
{
    jack_client_t *client = port->jack->client;
    const jack_port_t *other = jack_port_by_name(client, name);
    const char *own = jack_port_name(port->handle);
    atomic_store(&port->from_hardware, other && jack_port_flags(other) & JackPortIsPhysical);
    return is_connected(&port->base, name) ||
           jack_connect(client, port->inbox ? name : own, port->inbox ? own : name) == 0;
}

static bool connect(MidiConnection *base, const char *name)
{
    JackMidiPort *port = (JackMidiPort *)base;
    return join(port, name) && wend_jack_flush(&port->jack->base);
}

// Ports close together, so one wait serves them all. They are freed with their client.
static void close_port(MidiConnection *base)
{
    JackClient *jack = ((JackMidiPort *)base)->jack;
    jack->flushed = jack->flushed || wend_jack_flush(&jack->base);
}

static jack_port_t *register_port(JackClient *jack, const MidiConnectionConfig *config)
{
    int number = 1;
    for (const JackMidiPort *port = jack->midi_ports; port; port = port->next) {
        number += !port->inbox == !config->inbox;
    }
    char name[32];
    snprintf(name, sizeof name, "midi-%s-%d", config->inbox ? "in" : "out", number);
    return jack_port_register(jack->client, config->is_virtual ? config->name->text : name,
                              JACK_DEFAULT_MIDI_TYPE,
                              config->inbox ? JackPortIsInput : JackPortIsOutput, 0);
}

static MidiConnection *open_port(MidiBackend *backend, const MidiConnectionConfig *config)
{
    JackClient *jack = client_of(backend);
    jack_port_t *handle = register_port(jack, config);
    JackMidiPort *port = handle ? malloc(sizeof *port) : NULL;
    if (!port) {
        return NULL;
    }
    *port = (JackMidiPort){
        .base = {.server = &jack->base.driver,
                 .in_cycle = true,
                 .send = send,
                 .is_connected = is_connected,
                 .connect = connect,
                 .close = close_port},
        .next = jack->midi_ports,
        .jack = jack,
        .handle = handle,
        .inbox = config->inbox,
    };
    jack->midi_ports = port;
    return config->is_virtual || join(port, config->name->text) ? &port->base : NULL;
}

static bool list_ports(MidiBackend *backend, PortNames *names)
{
    const char **found = jack_get_ports(client_of(backend)->client, NULL, JACK_DEFAULT_MIDI_TYPE,
                                        names->are_inputs ? JackPortIsOutput : JackPortIsInput);
    bool ok = true;
    for (size_t i = 0; ok && found && found[i]; i++) {
        ok = wend_port_names_add(names, found[i], backend->api);
    }
    jack_free((void *)found);
    return ok;
}

// The driver.

static jack_nframes_t output_latency(const JackClient *jack)
{
    jack_latency_range_t range = {0};
    if (jack->speakers[0]) {
        jack_port_get_latency_range(jack->speakers[0], JackPlaybackLatency, &range);
    }
    return MAX(range.max, jack->period);
}

static void fill_block(JackClient *jack, jack_nframes_t from, double began_at)
{
    const uint32_t frames = MIN(jack->period - from, MAX_FILL);
    const double heard_at = began_at + (double)(jack->latency + from) / jack->base.driver.rate;
    jack->fill(jack->user, jack->samples, frames, heard_at);
    for (size_t side = 0; side < 2 && jack->speakers[side]; side++) {
        float *out = jack_port_get_buffer(jack->speakers[side], jack->period);
        for (size_t i = 0; i < frames; i++) {
            out[from + i] = jack->samples[2 * i + side];
        }
    }
}

static int on_rate(jack_nframes_t rate, void *user)
{
    atomic_store(&((JackClient *)user)->server_rate, rate);
    return 0;
}

static void follow_rate(JackClient *jack)
{
    const uint32_t rate = atomic_load(&jack->server_rate);
    if (rate != 0 && rate != jack->base.driver.rate) {
        jack->frame = jack->frame * rate / jack->base.driver.rate;
        jack->base.driver.rate = jack->transport.base.rate = rate;
    }
}

static int process(jack_nframes_t period, void *user)
{
    JackClient *jack = user;
    if (atomic_load(&jack->playing)) {
        const double now = wend_now();
        follow_rate(jack);
        jack->period = period;
        jack->latency = output_latency(jack);
        if (jack->transport.client) {
            wend_jack_transport_read(&jack->transport, jack->frame, period);
        }
        for (JackMidiPort *port = jack->midi_ports; port; port = port->next) {
            begin_cycle(port);
        }
        for (jack_nframes_t from = 0; from < period; from += MAX_FILL) {
            fill_block(jack, from, now);
        }
        jack->frame += period;
    }
    atomic_fetch_add(&jack->base.cycle, 1);
    return 0;
}

static bool start(Driver *driver, FillFunc fill, void *user)
{
    JackClient *jack = (JackClient *)driver;
    // A connection takes effect in a later cycle, and what is sent before is lost.
    wend_jack_await_delivery(&jack->base, jack->midi_ports ? atomic_load(&jack->base.cycle)
                                                           : jack->speakers_cycle);
    jack->fill = fill;
    jack->user = user;
    atomic_store(&jack->playing, true);
    return true;
}

static void remember_sink(JackClient *jack, const char *name)
{
    const jack_port_t *port = jack_port_by_name(jack->client, name);
    snprintf(jack->sink, sizeof jack->sink, "%s", name);
    jack->sink_id = port ? jack_port_uuid(port) : 0;
}

// PipeWire lists the default device's ports first. False if there are none.
static bool connect_speakers(JackClient *jack)
{
    const char **found = jack_get_ports(jack->client, NULL, JACK_DEFAULT_AUDIO_TYPE,
                                        JackPortIsInput | JackPortIsPhysical);
    jack->sink[0] = '\0';
    if (found && found[0]) {
        for (size_t side = 0; side < 2; side++) {
            jack_connect(jack->client, jack_port_name(jack->speakers[side]),
                         found[found[1] ? side : 0]);
        }
        remember_sink(jack, found[0]);
    }
    jack_free((void *)found);
    return jack->sink[0] != '\0';
}

// Outputs that were disconnected by hand, from a device that is still there, are left as they are.
static bool has_sink(JackClient *jack)
{
    const char **connected = jack_port_get_connections(jack->speakers[0]);
    if (connected && connected[0]) {
        remember_sink(jack, connected[0]);
    }
    jack_free((void *)connected);
    const jack_port_t *port = *jack->sink ? jack_port_by_name(jack->client, jack->sink) : NULL;
    return port && jack_port_uuid(port) == jack->sink_id;
}

// PipeWire keeps a client running when its device goes, and does not move it to another.
static void watch_speakers(Driver *driver, WendDiagnostics *diagnostics)
{
    JackClient *jack = (JackClient *)driver;
    if (wend_now() < jack->next_check) {
        return;
    }
    jack->next_check = wend_now() + CHECK_INTERVAL;
    if (has_sink(jack)) {
        jack->sink_lack_reported = false;
    } else if (connect_speakers(jack)) {
        wend_report(diagnostics, WEND_OK, NULL, "the sound has moved to \"%.*s\"",
                    (int)strcspn(jack->sink, ":"), jack->sink);
    } else if (!jack->sink_lack_reported) {
        jack->sink_lack_reported = true;
        wend_report(diagnostics, WEND_OK, NULL,
                    "there is no sound device to play on; the next that appears will be used");
    }
}

WendStatus wend_jack_add_speakers(Jack *base, WendDiagnostics *diagnostics)
{
    JackClient *jack = (JackClient *)base;
    static const char *const sides[] = {"left", "right"};
    for (size_t side = 0; side < 2; side++) {
        jack->speakers[side] = jack_port_register(jack->client, sides[side],
                                                  JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
        if (!jack->speakers[side]) {
            jack->speakers[0] = NULL;
            return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                               "JACK cannot make the ports \"left\" and \"right\" for the sound");
        }
    }
    connect_speakers(jack);
    base->driver.update = watch_speakers;
    jack->speakers_cycle = atomic_load(&base->cycle);
    return WEND_OK;
}

Transport *wend_jack_use_transport(Jack *base, bool leads)
{
    JackClient *jack = (JackClient *)base;
    return wend_jack_transport_open(&jack->transport, jack->client, leads) ? &jack->transport.base
                                                                           : NULL;
}

// The client.

static void ignore_message(const char *message)
{
    (void)message;
}

static void on_shutdown(void *user)
{
    Driver *driver = user;
    atomic_store(&driver->lost, true);
}

static void close_client(MidiBackend *backend)
{
    JackClient *jack = client_of(backend);
    if (jack->transport.leads && !atomic_load(&jack->base.driver.lost)) {
        jack_transport_stop(jack->client);
    }
    if (jack->client) {
        jack_client_close(jack->client);
    }
    while (jack->midi_ports) {
        JackMidiPort *port = jack->midi_ports;
        jack->midi_ports = port->next;
        free(port);
    }
    free(jack);
}

Jack *wend_jack_open(const char *name)
{
    JackClient *jack = calloc(1, sizeof *jack);
    if (!jack) {
        return NULL;
    }
    jack->base.driver = (Driver){.name = "JACK", .is_device = true, .start = start};
    jack->base.midi = (MidiBackend){MIDI_API_JACK, list_ports, open_port, close_client};
    jack_set_error_function(ignore_message);
    jack_set_info_function(ignore_message);
    jack->client = jack_client_open(name, JackNoStartServer, NULL);
    if (jack->client) {
        jack->base.driver.rate = jack_get_sample_rate(jack->client);
        jack_set_process_callback(jack->client, process, jack);
        jack_set_sample_rate_callback(jack->client, on_rate, jack);
        jack_on_shutdown(jack->client, on_shutdown, &jack->base.driver);
        if (jack_activate(jack->client) == 0) {
            return &jack->base;
        }
    }
    close_client(&jack->base.midi);
    return NULL;
}
