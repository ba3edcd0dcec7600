// RtMidi's C API needs care. A call that fails clears `ok` and nothing ever sets it again, and
// `msg` points into an exception that is gone.
#include "player/rtmidi.h"

#include "base/macros.h"
#include "platform/clock.h"
#include "platform/thread.h"
#include "player/alsa.h"

#include <rtmidi_c.h>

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

typedef struct RtMidiBackend {
    MidiBackend base;
    enum RtMidiApi api;
    Jack *jack;           // if that is its system
    RtMidiPtr listers[2]; // clients that list the outputs and the inputs, once they are needed
} RtMidiBackend;

typedef struct RtMidiConnection {
    MidiConnection base;
    RtMidiPtr client;
    Mutex lock; // keeps a send from a port that is being opened again
    Ring *inbox;
    const Timeline *timeline;
    Jack *jack;           // if it goes through JACK
    int batch_length;     // of the batch that is being sent
    uint32_t batch_cycle; // in which the one before was complete
    atomic_bool failed;   // only Windows says so when a device is gone
} RtMidiConnection;

static void free_client(RtMidiPtr client, bool is_input)
{
    if (client && is_input) {
        rtmidi_in_free(client);
    } else if (client) {
        rtmidi_out_free(client);
    }
}

static RtMidiPtr create_client(enum RtMidiApi api, const char *name, bool is_input)
{
    RtMidiPtr client =
        is_input ? rtmidi_in_create(api, name, UNUSED_QUEUE) : rtmidi_out_create(api, name);
    if (!client->ptr) {
        free_client(client, is_input);
        return NULL;
    }
    return client;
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

static bool list_ports(MidiBackend *base, PortNames *names)
{
    RtMidiBackend *backend = (RtMidiBackend *)base;
    if (backend->jack) {
        return backend->jack->midi.list(&backend->jack->midi, names);
    }
    RtMidiPtr *lister = &backend->listers[names->are_inputs];
    *lister = *lister ? *lister : create_client(backend->api, "wend-list", names->are_inputs);
    bool ok = true;
    char name[PORT_NAME_SIZE];
    for (unsigned i = 0; ok && *lister && get_name(*lister, i, name); i++) {
        ok = wend_port_names_add(names, name, base->api);
    }
    return ok;
}

// Holds a full batch back until the one before it has been delivered.
static void pace(RtMidiConnection *connection)
{
    if (++connection->batch_length == JACK_BATCH) {
        const uint32_t previous = connection->batch_cycle;
        connection->batch_cycle = atomic_load(&connection->jack->cycle);
        connection->batch_length = 0;
        wend_jack_await_delivery(connection->jack, previous);
    }
}

static bool send(MidiConnection *base, const TimedMessage *timed)
{
    RtMidiConnection *connection = (RtMidiConnection *)base;
    if (connection->jack && atomic_load(&base->server->lost)) {
        return true;
    }
    const MidiMessage message = timed->message;
    wend_mutex_lock(&connection->lock);
    // RtMidi would print a complaint for each one.
    if (!atomic_load(&connection->failed) &&
        rtmidi_out_send_message(connection->client, message.bytes, wend_midi_length(message)) !=
            0) {
        atomic_store(&connection->failed, true);
    }
    wend_mutex_unlock(&connection->lock);
    if (connection->jack) {
        pace(connection);
    }
    return true;
}

// RtMidi's own stamp is the time since the message before, which cannot be placed on our clock.
static void receive(double since_last, const unsigned char *bytes, size_t length, void *user)
{
    (void)since_last;
    const RtMidiConnection *connection = user;
    const double origin = atomic_load(&connection->timeline->origin);
    if (origin != 0) {
        wend_midi_connection_receive(connection->inbox, wend_now() - origin, bytes, length);
    }
}

static bool is_connected(MidiConnection *base, const char *name)
{
    (void)name;
    return !atomic_load(&((RtMidiConnection *)base)->failed);
}

static bool open_by_name(RtMidiConnection *connection, const char *wanted)
{
    char name[PORT_NAME_SIZE];
    for (unsigned i = 0; get_name(connection->client, i, name); i++) {
        if (strcmp(name, wanted) == 0) {
            rtmidi_open_port(connection->client, i, connection->inbox ? "in" : "out");
            return connection->client->ok;
        }
    }
    return false;
}

static bool connect(MidiConnection *base, const char *name)
{
    RtMidiConnection *connection = (RtMidiConnection *)base;
    wend_mutex_lock(&connection->lock);
    rtmidi_close_port(connection->client);
    const bool opened = open_by_name(connection, name);
    atomic_store(&connection->failed, !opened);
    wend_mutex_unlock(&connection->lock);
    // A connection takes effect in a later cycle, and what is sent before is lost.
    return opened && (!connection->jack || wend_jack_flush(connection->jack));
}

static void close_connection(MidiConnection *base)
{
    RtMidiConnection *connection = (RtMidiConnection *)base;
    if (connection->inbox) {
        rtmidi_close_port(connection->client); // freeing takes the callback's data away first
    } else if (connection->jack) {
        wend_jack_flush(connection->jack);
    } else {
        wend_sleep(LINGER);
    }
    free_client(connection->client, connection->inbox != NULL);
    wend_mutex_destroy(&connection->lock);
    free(connection);
}

static bool open_virtual(RtMidiConnection *connection, const char *name)
{
    rtmidi_open_virtual_port(connection->client, name);
    return connection->client->ok;
}

static MidiConnection *open_connection(MidiBackend *base, const MidiConnectionConfig *config)
{
    const RtMidiBackend *backend = (RtMidiBackend *)base;
    Jack *jack = backend->jack;
    RtMidiPtr client = create_client(backend->api, "wend", config->inbox != NULL);
    RtMidiConnection *connection = client ? calloc(1, sizeof *connection) : NULL;
    if (!connection) {
        free_client(client, config->inbox != NULL);
        return NULL;
    }
    connection->base = (MidiConnection){.server = jack ? &jack->driver : NULL,
                                        .send = send,
                                        .is_connected = is_connected,
                                        .connect = connect,
                                        .close = close_connection};
    connection->client = client;
    connection->inbox = config->inbox;
    connection->timeline = config->timeline;
    connection->jack = jack;
    connection->batch_cycle = jack ? atomic_load(&jack->cycle) : 0;
    wend_mutex_init(&connection->lock);
    if (config->inbox) {
        rtmidi_in_ignore_types(client, true, false, true); // by default it drops clock too
        rtmidi_in_set_callback(client, receive, connection);
    }
    const char *name = config->name->text;
    if (config->is_virtual ? !open_virtual(connection, name) : !connect(&connection->base, name)) {
        close_connection(&connection->base);
        return NULL;
    }
    return &connection->base;
}

static void close_backend(MidiBackend *base)
{
    RtMidiBackend *backend = (RtMidiBackend *)base;
    free_client(backend->listers[false], false);
    free_client(backend->listers[true], true);
    free(backend);
}

// A system that does not work prints to stderr, so each is checked before RtMidi sees it.
static bool works(enum RtMidiApi api, const Jack *jack, bool with_alsa)
{
    return api == RTMIDI_API_UNIX_JACK    ? jack != NULL
           : api == RTMIDI_API_LINUX_ALSA ? with_alsa && wend_alsa_has_sequencer()
                                          : api != RTMIDI_API_RTMIDI_DUMMY;
}

int wend_rtmidi_open(Jack *jack, bool with_alsa, MidiBackend *backends[MIDI_API_COUNT])
{
    enum RtMidiApi apis[MIDI_API_COUNT];
    const int compiled = rtmidi_get_compiled_api(apis, COUNT_OF(apis));
    int count = 0;
    for (int i = 0; i < compiled; i++) {
        const MidiApi api = apis[i] == RTMIDI_API_LINUX_ALSA   ? MIDI_API_ALSA
                            : apis[i] == RTMIDI_API_UNIX_JACK  ? MIDI_API_JACK
                            : apis[i] == RTMIDI_API_WINDOWS_MM ? MIDI_API_WINDOWS
                                                               : MIDI_API_OTHER;
        RtMidiBackend *backend = works(apis[i], jack, with_alsa) ? malloc(sizeof *backend) : NULL;
        if (backend) {
            *backend = (RtMidiBackend){.base = {api, list_ports, open_connection, close_backend},
                                       .api = apis[i],
                                       .jack = api == MIDI_API_JACK ? jack : NULL};
            backends[count++] = &backend->base;
        }
    }
    return count;
}
