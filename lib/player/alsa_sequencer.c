// One client has all the ports. Its thread reads what comes in: the inputs' messages, and the
// kernel's reports of messages that a listener had no room for.
#include "player/alsa_sequencer.h"

#include "base/macros.h"
#include "platform/clock.h"
#include "platform/thread.h"
#include "player/alsa.h"

#include <alsa/asoundlib.h>

#include <alloca.h>
#include <math.h>

enum {
    MAX_PORTS = 256,    // a port's number is one byte
    QUEUE_RATE = 2000,  // how many times a second the kernel looks for messages that are due
    POLL_MS = 10,       // between two tries of a listener that has stalled
    RELEASE_BATCH = 10, // messages that it gets at each, which a cable could carry
    CLOSING_POLLS = 30, // that closing waits for it
    MAX_STALLED = 32,
    KERNEL_ERROR_EVENT = 150, // the kernel defines it, but alsa-lib does not
};

// Messages are queued up to this many seconds early.
#define QUEUE_AHEAD (20 * MILLISECOND)

#define NANOS 1e9
#define MIDI_PORT_TYPES \
    (SND_SEQ_PORT_TYPE_MIDI_GENERIC | SND_SEQ_PORT_TYPE_SYNTH | SND_SEQ_PORT_TYPE_APPLICATION)
#define READABLE (SND_SEQ_PORT_CAP_READ | SND_SEQ_PORT_CAP_SUBS_READ)
#define WRITABLE (SND_SEQ_PORT_CAP_WRITE | SND_SEQ_PORT_CAP_SUBS_WRITE)

// A note can be held by its key or by a pedal. Each of these has a number, and a release.
static const uint8_t PEDALS[] = {MIDI_CONTROL_SUSTAIN, MIDI_CONTROL_SOSTENUTO, MIDI_CONTROL_HOLD};
#define RELEASE_COUNT (MIDI_VOICES + MIDI_CHANNELS * (int)COUNT_OF(PEDALS))

typedef struct AlsaSequencer AlsaSequencer;

typedef struct AlsaPort {
    MidiConnection base;
    AlsaSequencer *sequencer;
    snd_seq_addr_t address;
    Ring *inbox; // null for an output
    const Timeline *timeline;
    atomic_bool pressed[RELEASE_COUNT]; // at any time so far

    // For the thread that sends.
    snd_midi_event_t *encoder;
    double last_due; // on the queue's clock
} AlsaPort;

// A listener whose buffer has overflowed. ALSA then empties it, note-offs included, so once it
// reads again it gets a release for all that was ever pressed. Other listeners get none of those.
typedef struct StalledListener {
    AlsaPort *port;
    snd_seq_addr_t address;
    int next_release;
} StalledListener;

struct AlsaSequencer {
    MidiBackend base;
    snd_seq_t *client;
    int queue;
    _Atomic(AlsaPort *) ports[MAX_PORTS]; // by number; they are freed with the client
    Thread thread;                        // it starts with the first port
    atomic_bool stopping;

    // For that thread.
    snd_midi_event_t *decoder;
    StalledListener stalled[MAX_STALLED];
    int stalled_count;
};

// Sending.

static void note_pressed(AlsaPort *port, MidiMessage message)
{
    const int kind = wend_midi_kind(message);
    if (kind == MIDI_NOTE_ON) {
        atomic_store(&port->pressed[wend_midi_voice(message)], true);
    }
    for (int pedal = 0; kind == MIDI_CONTROL && pedal < (int)COUNT_OF(PEDALS); pedal++) {
        if (message.bytes[1] == PEDALS[pedal]) {
            const int channel = message.bytes[0] - kind;
            atomic_store(&port->pressed[MIDI_VOICES + pedal * MIDI_CHANNELS + channel], true);
        }
    }
}

// The queue's clock is read each time, so the two cannot drift apart. A message leaves on the first
// tick after its time, and so is queued half a tick early.
static snd_seq_real_time_t queue_time(AlsaPort *port, double time)
{
    snd_seq_queue_status_t *status = NULL;
    snd_seq_queue_status_alloca(&status);
    snd_seq_get_queue_status(port->sequencer->client, port->sequencer->queue, status);
    const snd_seq_real_time_t *now = snd_seq_queue_status_get_real_time(status);
    const double wait =
        port->timeline ? atomic_load(&port->timeline->origin) + time - wend_now() : 0;
    const double due =
        now->tv_sec + now->tv_nsec / NANOS + CLAMP(wait, 0, 2 * QUEUE_AHEAD) - 0.5 / QUEUE_RATE;
    port->last_due = fmax(port->last_due, due); // the queue keeps the order of equal times
    return (snd_seq_real_time_t){(unsigned)port->last_due,
                                 (unsigned)(fmod(port->last_due, 1) * NANOS)};
}

static bool send_message(MidiConnection *base, const TimedMessage *timed)
{
    AlsaPort *port = (AlsaPort *)base;
    const MidiMessage message = timed->message;
    snd_seq_event_t event = {.source = port->address};
    snd_midi_event_encode(port->encoder, message.bytes, wend_midi_length(message), &event);
    snd_seq_ev_set_subs(&event);
    const snd_seq_real_time_t due = queue_time(port, timed->time);
    snd_seq_ev_schedule_real(&event, port->sequencer->queue, false, &due);
    note_pressed(port, message);
    while (snd_seq_event_output_direct(port->sequencer->client, &event) == -EINTR) {
    }
    return true;
}

// The client's thread.

static bool is_stalled(const AlsaPort *port)
{
    return atomic_load(&port->base.stall_changes) % 2 != 0;
}

static void add_stalled(AlsaSequencer *sequencer, AlsaPort *port, snd_seq_addr_t address)
{
    StalledListener *listener = sequencer->stalled;
    const StalledListener *end = listener + sequencer->stalled_count;
    while (listener < end &&
           (listener->port != port || memcmp(&listener->address, &address, sizeof address) != 0)) {
        listener++;
    }
    if (listener < sequencer->stalled + MAX_STALLED) {
        sequencer->stalled_count += listener == end;
        *listener = (StalledListener){port, address, 0};
        atomic_fetch_add(&port->base.stall_changes, !is_stalled(port));
    }
}

static void remove_stalled(AlsaSequencer *sequencer, StalledListener *listener)
{
    AlsaPort *port = listener->port;
    *listener = sequencer->stalled[--sequencer->stalled_count];
    for (int i = 0; i < sequencer->stalled_count; i++) {
        if (sequencer->stalled[i].port == port) {
            return;
        }
    }
    atomic_fetch_add(&port->base.stall_changes, 1);
}

// It bypasses the queue, so that the result says whether the listener took it.
static int send_release(const StalledListener *listener)
{
    const int number = listener->next_release;
    const int pedal = number - MIDI_VOICES;
    snd_seq_event_t event = {.source = listener->port->address, .dest = listener->address};
    snd_seq_ev_set_direct(&event);
    if (pedal < 0) {
        snd_seq_ev_set_noteoff(&event, number / MIDI_KEYS, number % MIDI_KEYS,
                               MIDI_RELEASE_VELOCITY);
    } else {
        snd_seq_ev_set_controller(&event, pedal % MIDI_CHANNELS, PEDALS[pedal / MIDI_CHANNELS], 0);
    }
    return snd_seq_event_output_direct(listener->port->sequencer->client, &event);
}

// True once it has had them all, or has gone.
static bool send_releases(StalledListener *listener)
{
    for (int sent = 0; listener->next_release < RELEASE_COUNT; listener->next_release++) {
        if (!atomic_load(&listener->port->pressed[listener->next_release])) {
            continue;
        }
        if (sent++ == RELEASE_BATCH) {
            return false;
        }
        const int result = send_release(listener);
        if (result < 0) {
            listener->next_release = 0;
            return result != -EAGAIN && result != -ENOMEM;
        }
    }
    return true;
}

static void receive(AlsaSequencer *sequencer, const snd_seq_event_t *event)
{
    AlsaPort *port = atomic_load(&sequencer->ports[event->dest.port]);
    if (!port) {
        return;
    }
    if (port->inbox) {
        uint8_t bytes[sizeof(MidiMessage)];
        const long length = snd_midi_event_decode(sequencer->decoder, bytes, sizeof bytes, event);
        const double origin = atomic_load(&port->timeline->origin);
        if (length > 0 && origin != 0) {
            wend_midi_connection_receive(port->inbox, wend_now() - origin, bytes, (size_t)length);
        }
        return;
    }
    // Kernels report a failure in one of two ways: by where the event was going, or by a copy of
    // it.
    snd_seq_event_t failed;
    if (event->type == KERNEL_ERROR_EVENT) {
        add_stalled(sequencer, port, event->data.addr);
    } else if (event->type == SND_SEQ_EVENT_BOUNCE && snd_seq_ev_is_variable(event) &&
               event->data.ext.len >= sizeof failed) {
        memcpy(&failed, event->data.ext.ptr, sizeof failed);
        add_stalled(sequencer, port, failed.dest);
    }
}

// Waits for at most one poll.
static void receive_all(AlsaSequencer *sequencer)
{
    struct pollfd input;
    snd_seq_poll_descriptors(sequencer->client, &input, 1, POLLIN);
    snd_seq_event_t *event = NULL;
    bool waiting = poll(&input, 1, POLL_MS) > 0;
    while (waiting && snd_seq_event_input(sequencer->client, &event) >= 0) {
        receive(sequencer, event);
        waiting = snd_seq_event_input_pending(sequencer->client, false) > 0;
    }
}

static void run(void *user)
{
    AlsaSequencer *sequencer = user;
    wend_thread_raise_priority();
    double next_try = 0;
    for (int polls_left = CLOSING_POLLS; polls_left > 0;) {
        const bool stopping = atomic_load(&sequencer->stopping);
        receive_all(sequencer);
        if (wend_now() >= next_try) {
            for (int i = sequencer->stalled_count - 1; i >= 0; i--) {
                if (send_releases(&sequencer->stalled[i])) {
                    remove_stalled(sequencer, &sequencer->stalled[i]);
                }
            }
            next_try = wend_now() + POLL_MS * MILLISECOND;
        }
        if (stopping) {
            polls_left = sequencer->stalled_count > 0 ? polls_left - 1 : 0;
        }
    }
}

// Connections.

// Describes a connection with the port whose name ends in its address, such as "24:0".
static bool describe_subscription(const AlsaPort *port, const char *name,
                                  snd_seq_port_subscribe_t *subscription)
{
    const char *space = strrchr(name, ' ');
    snd_seq_addr_t other;
    if (!space || snd_seq_parse_address(port->sequencer->client, &other, space + 1) < 0) {
        return false;
    }
    snd_seq_port_subscribe_set_sender(subscription, port->inbox ? &other : &port->address);
    snd_seq_port_subscribe_set_dest(subscription, port->inbox ? &port->address : &other);
    return true;
}

static bool is_connected(MidiConnection *base, const char *name)
{
    const AlsaPort *port = (AlsaPort *)base;
    snd_seq_port_subscribe_t *subscription = NULL;
    snd_seq_port_subscribe_alloca(&subscription);
    return describe_subscription(port, name, subscription) &&
           snd_seq_get_port_subscription(port->sequencer->client, subscription) == 0;
}

static bool subscribe(MidiConnection *base, const char *name)
{
    const AlsaPort *port = (AlsaPort *)base;
    snd_seq_port_subscribe_t *subscription = NULL;
    snd_seq_port_subscribe_alloca(&subscription);
    return is_connected(base, name) ||
           (describe_subscription(port, name, subscription) &&
            snd_seq_subscribe_port(port->sequencer->client, subscription) == 0);
}

static void close_port(MidiConnection *base)
{
    while (snd_seq_sync_output_queue(((AlsaPort *)base)->sequencer->client) == -EINTR) {
    }
}

static bool start_queue(AlsaSequencer *sequencer)
{
    snd_seq_t *client = sequencer->client;
    const int queue = sequencer->queue = snd_seq_alloc_named_queue(client, "wend");
    snd_seq_queue_timer_t *timer = NULL;
    snd_seq_queue_timer_alloca(&timer);
    if (queue < 0 || snd_seq_get_queue_timer(client, queue, timer) < 0) {
        return false;
    }
    snd_seq_queue_timer_set_resolution(timer, QUEUE_RATE);
    snd_seq_set_queue_timer(client, queue, timer);
    return snd_seq_start_queue(client, queue, NULL) >= 0 && snd_seq_drain_output(client) >= 0;
}

// A client that only lists ports needs none of this.
static bool start_client(AlsaSequencer *sequencer)
{
    snd_seq_client_info_t *info = NULL;
    snd_seq_client_info_alloca(&info);
    snd_seq_get_client_info(sequencer->client, info);
    snd_seq_client_info_set_name(info, "wend");
    snd_seq_client_info_set_error_bounce(info, true);
    return snd_seq_set_client_info(sequencer->client, info) == 0 && start_queue(sequencer) &&
           wend_thread_start(&sequencer->thread, run, sequencer);
}

// An output must be writable too, or the kernel could not report failures to it.
static int create_port(AlsaSequencer *sequencer, const MidiConnectionConfig *config)
{
    const char *name = config->is_virtual ? config->name->text : config->inbox ? "in" : "out";
    return snd_seq_create_simple_port(
        sequencer->client, name, config->inbox ? WRITABLE : READABLE | SND_SEQ_PORT_CAP_WRITE,
        SND_SEQ_PORT_TYPE_MIDI_GENERIC | SND_SEQ_PORT_TYPE_APPLICATION);
}

static MidiConnection *open_port(MidiBackend *backend, const MidiConnectionConfig *config)
{
    AlsaSequencer *sequencer = (AlsaSequencer *)backend;
    const bool started = sequencer->thread.started || start_client(sequencer);
    const int number = started ? create_port(sequencer, config) : -1;
    AlsaPort *port = number >= 0 ? malloc(sizeof *port) : NULL;
    if (!port) {
        return NULL;
    }
    *port = (AlsaPort){
        .base = {.ahead = QUEUE_AHEAD,
                 .send = send_message,
                 .is_connected = is_connected,
                 .connect = subscribe,
                 .close = close_port},
        .sequencer = sequencer,
        .address = {(uint8_t)snd_seq_client_id(sequencer->client), (uint8_t)number},
        .inbox = config->inbox,
        .timeline = config->timeline,
    };
    const bool opened = snd_midi_event_new(sizeof(MidiMessage), &port->encoder) == 0 &&
                        (config->is_virtual || subscribe(&port->base, config->name->text));
    atomic_store(&sequencer->ports[number], port);
    return opened ? &port->base : NULL;
}

// The back end.

// The names are those that RtMidi gives.
static bool list_ports_of(snd_seq_t *own, snd_seq_client_info_t *client, PortNames *names)
{
    const unsigned wanted = names->are_inputs ? READABLE : WRITABLE;
    const int number = snd_seq_client_info_get_client(client);
    snd_seq_port_info_t *port = NULL;
    snd_seq_port_info_alloca(&port);
    snd_seq_port_info_set_client(port, number);
    snd_seq_port_info_set_port(port, -1);
    bool ok = true;
    while (ok && snd_seq_query_next_port(own, port) == 0) {
        const unsigned can = snd_seq_port_info_get_capability(port);
        if (snd_seq_port_info_get_type(port) & MIDI_PORT_TYPES &&
            (can & (wanted | SND_SEQ_PORT_CAP_NO_EXPORT)) == wanted) {
            char name[PORT_NAME_SIZE];
            snprintf(name, sizeof name, "%s:%s %d:%d", snd_seq_client_info_get_name(client),
                     snd_seq_port_info_get_name(port), number, snd_seq_port_info_get_port(port));
            ok = wend_port_names_add(names, name, MIDI_API_ALSA);
        }
    }
    return ok;
}

static bool list_ports(MidiBackend *backend, PortNames *names)
{
    snd_seq_t *own = ((AlsaSequencer *)backend)->client;
    snd_seq_client_info_t *client = NULL;
    snd_seq_client_info_alloca(&client);
    snd_seq_client_info_set_client(client, SND_SEQ_CLIENT_SYSTEM);
    bool ok = true;
    while (ok && snd_seq_query_next_client(own, client) == 0) {
        ok = list_ports_of(own, client, names);
    }
    return ok;
}

static void close_sequencer(MidiBackend *backend)
{
    AlsaSequencer *sequencer = (AlsaSequencer *)backend;
    atomic_store(&sequencer->stopping, true);
    wend_thread_join(&sequencer->thread);
    if (sequencer->client) {
        snd_seq_close(sequencer->client);
    }
    for (int i = 0; i < MAX_PORTS; i++) {
        AlsaPort *port = atomic_load(&sequencer->ports[i]);
        if (port) {
            snd_midi_event_free(port->encoder);
            free(port);
        }
    }
    snd_midi_event_free(sequencer->decoder);
    free(sequencer);
}

static void open_client(void *user)
{
    AlsaSequencer *sequencer = user;
    snd_seq_open(&sequencer->client, "default", SND_SEQ_OPEN_DUPLEX, 0);
}

MidiBackend *wend_alsa_sequencer_open(void)
{
    AlsaSequencer *sequencer = calloc(1, sizeof *sequencer);
    if (!sequencer) {
        return NULL;
    }
    sequencer->base = (MidiBackend){MIDI_API_ALSA, list_ports, open_port, close_sequencer};
    wend_alsa_quietly(open_client, sequencer);
    if (!sequencer->client || snd_midi_event_new(sizeof(MidiMessage), &sequencer->decoder) < 0) {
        close_sequencer(&sequencer->base);
        return NULL;
    }
    snd_midi_event_no_status(sequencer->decoder, true); // every message keeps its status byte
    return &sequencer->base;
}
