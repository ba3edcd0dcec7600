// RtMidi's C API needs care. A call that fails clears `ok` and nothing ever sets it again, and
// `msg` points into an exception that is gone.
#include "player/rtmidi.h"

#include "platform/clock.h"
#include "platform/thread.h"

#include <stdlib.h>
#include <string.h>

enum {
    // RtMidi's JACK queue holds 2,340 messages, and a send to a full one spins until the server
    // takes some: for ever, if it has died. So no more than two batches are ever in it.
    JACK_BATCH = 512,
    UNUSED_QUEUE = 1, // input comes by a callback
};

// Time for a system that sends in the background to pass the last messages on.
#define LINGER (20 * MILLISECOND)

typedef struct PortableWire {
    MidiConnection wire;
    RtMidiPtr client;
    Mutex lock; // keeps a send from a port that is being opened again
    Ring *inbox;
    const Timeline *timeline;
    Jack *jack;           // if it goes through JACK
    int batch_length;     // of the batch that is being sent
    uint32_t batch_cycle; // in which the one before was complete
    atomic_bool refused;  // only Windows says so when a device is gone
} PortableWire;

static void free_client(RtMidiPtr client, bool is_input)
{
    if (client && is_input) {
        rtmidi_in_free(client);
    } else if (client) {
        rtmidi_out_free(client);
    }
}

static RtMidiPtr create_client(int api, const char *name, bool is_input)
{
    RtMidiPtr client = is_input ? rtmidi_in_create((enum RtMidiApi)api, name, UNUSED_QUEUE)
                                : rtmidi_out_create((enum RtMidiApi)api, name);
    if (!client->ptr) {
        free_client(client, is_input);
        return NULL;
    }
    return client;
}

RtMidiPtr wend_rtmidi_lister_open(int api, bool inputs)
{
    return create_client(api, "wend-list", inputs);
}

void wend_rtmidi_lister_close(RtMidiPtr lister, bool inputs)
{
    free_client(lister, inputs);
}

// False past the last port. They are counted each time, since they come and go and RtMidi's JACK
// back end does not check the index.
static bool get_name(RtMidiPtr client, unsigned index, char name[PORT_NAME_SIZE])
{
    int size = PORT_NAME_SIZE;
    client->ok = true;
    return index < rtmidi_get_port_count(client) && client->ok &&
           rtmidi_get_port_name(client, index, name, &size) >= 0;
}

bool wend_rtmidi_list(RtMidiPtr lister, int api, PortNames *names)
{
    bool ok = true;
    char name[PORT_NAME_SIZE];
    for (unsigned i = 0; ok && get_name(lister, i, name); i++) {
        ok = wend_port_names_add(names, name, api);
    }
    return ok;
}

// Holds a full batch back until the one before it has been delivered.
static void pace(PortableWire *wire)
{
    if (++wire->batch_length == JACK_BATCH) {
        const uint32_t previous = wire->batch_cycle;
        wire->batch_cycle = wend_jack_cycle(wire->jack);
        wire->batch_length = 0;
        wend_jack_await_delivery(wire->jack, previous);
    }
}

static bool send(MidiConnection *base, const TimedMessage *timed)
{
    PortableWire *wire = (PortableWire *)base;
    if (wire->jack && wend_jack_is_lost(wire->jack)) {
        return true;
    }
    const MidiMessage message = timed->message;
    wend_mutex_lock(&wire->lock);
    // RtMidi would print a complaint for each one.
    if (!atomic_load(&wire->refused) &&
        rtmidi_out_send_message(wire->client, message.bytes, wend_midi_length(message)) != 0) {
        atomic_store(&wire->refused, true);
    }
    wend_mutex_unlock(&wire->lock);
    if (wire->jack) {
        pace(wire);
    }
    return true;
}

// RtMidi's own stamp is the time since the message before, which cannot be placed on our clock.
static void receive(double since_last, const unsigned char *bytes, size_t length, void *user)
{
    (void)since_last;
    const PortableWire *wire = user;
    const double origin = atomic_load(&wire->timeline->origin);
    if (origin != 0) {
        wend_midi_connection_receive(wire->inbox, wend_now() - origin, bytes, length);
    }
}

static bool is_connected(MidiConnection *base, const char *name)
{
    (void)name;
    return !atomic_load(&((PortableWire *)base)->refused);
}

static bool open_by_name(PortableWire *wire, const char *wanted)
{
    char name[PORT_NAME_SIZE];
    for (unsigned i = 0; get_name(wire->client, i, name); i++) {
        if (strcmp(name, wanted) == 0) {
            rtmidi_open_port(wire->client, i, wire->inbox ? "in" : "out");
            return wire->client->ok;
        }
    }
    return false;
}

static bool connect(MidiConnection *base, const char *name)
{
    PortableWire *wire = (PortableWire *)base;
    wend_mutex_lock(&wire->lock);
    rtmidi_close_port(wire->client);
    const bool opened = open_by_name(wire, name);
    atomic_store(&wire->refused, !opened);
    wend_mutex_unlock(&wire->lock);
    // A connection takes effect in a later cycle, and what is sent before is lost.
    return opened &&
           (!wire->jack || wend_jack_await_delivery(wire->jack, wend_jack_cycle(wire->jack)));
}

static void close_wire(MidiConnection *base)
{
    PortableWire *wire = (PortableWire *)base;
    if (wire->inbox) {
        rtmidi_close_port(wire->client); // freeing takes the callback's data away first
    } else if (wire->jack) {
        wend_jack_await_delivery(wire->jack, wend_jack_cycle(wire->jack));
    } else {
        wend_sleep(LINGER);
    }
    free_client(wire->client, wire->inbox != NULL);
    wend_mutex_destroy(&wire->lock);
    free(wire);
}

static bool offer(PortableWire *wire, const char *name)
{
    rtmidi_open_virtual_port(wire->client, name);
    return wire->client->ok;
}

MidiConnection *wend_rtmidi_open(const MidiConnectionConfig *plan, Jack *jack)
{
    RtMidiPtr client = create_client(plan->name->api, "wend", plan->inbox != NULL);
    PortableWire *wire = client ? calloc(1, sizeof *wire) : NULL;
    if (!wire) {
        free_client(client, plan->inbox != NULL);
        return NULL;
    }
    wire->wire = (MidiConnection){false, send, is_connected, connect, close_wire};
    wire->client = client;
    wire->inbox = plan->inbox;
    wire->timeline = plan->timeline;
    wire->jack = jack;
    wire->batch_cycle = jack ? wend_jack_cycle(jack) : 0;
    wend_mutex_init(&wire->lock);
    if (plan->inbox) {
        rtmidi_in_ignore_types(client, true, false, true); // unasked, it drops clock too
        rtmidi_in_set_callback(client, receive, wire);
    }
    const char *name = plan->name->text;
    if (plan->is_virtual ? !offer(wire, name) : !connect(&wire->wire, name)) {
        close_wire(&wire->wire);
        return NULL;
    }
    return &wire->wire;
}
