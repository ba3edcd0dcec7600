// The JACK client's MIDI ports.
#include "player/drivers/jack_state.h"

#include "base/macros.h"

#include <jack/midiport.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// What a cycle brings came in during the last, while sound written earlier still was being heard.
// But a program's clock is for this very cycle, and to keep time with it is to match its frames.
static void receive(JackMidiPort *connection, const jack_midi_event_t *event)
{
    const Jack *jack = connection->jack;
    const bool is_clock = event->size > 0 && event->buffer[0] >= MIDI_SYSTEM;
    const bool on_its_frame = is_clock && !atomic_load(&connection->from_hardware);
    const int64_t age = on_its_frame ? 0 : jack->period + jack->latency;
    const double time = (double)(jack->frame + event->time - age) / jack->sample_rate;
    wend_midi_connection_receive(connection->inbox, time, event->buffer, event->size);
}

void wend_jack_midi_begin_cycle(JackMidiPort *connection)
{
    connection->buffer = jack_port_get_buffer(connection->port, connection->jack->period);
    if (!connection->inbox) {
        jack_midi_clear_buffer(connection->buffer);
        connection->last_frame = 0;
        return;
    }
    const uint32_t count = jack_midi_get_event_count(connection->buffer);
    for (uint32_t i = 0; i < count; i++) {
        jack_midi_event_t event;
        if (jack_midi_event_get(&event, connection->buffer, i) == 0) {
            receive(connection, &event);
        }
    }
}

static bool send(MidiConnection *base, const TimedMessage *timed)
{
    JackMidiPort *connection = (JackMidiPort *)base;
    const Jack *jack = connection->jack;
    const int64_t frame = llround(timed->time * jack->sample_rate) - jack->frame;
    const size_t length = (size_t)wend_midi_length(timed->message);
    if (frame >= jack->period || jack_midi_max_event_size(connection->buffer) < length) {
        return false;
    }
    connection->last_frame =
        (jack_nframes_t)MAX(frame, connection->last_frame); // JACK takes them in order
    return jack_midi_event_write(connection->buffer, connection->last_frame, timed->message.bytes,
                                 length) == 0;
}

static bool is_connected(MidiConnection *base, const char *name)
{
    return jack_port_connected_to(((JackMidiPort *)base)->port, name);
}

static bool join(JackMidiPort *connection, const char *name)
{
    jack_client_t *client = connection->jack->client;
    const jack_port_t *other = jack_port_by_name(client, name);
    const char *own = jack_port_name(connection->port);
    atomic_store(&connection->from_hardware, other && jack_port_flags(other) & JackPortIsPhysical);
    return is_connected(&connection->connection, name) ||
           jack_connect(client, connection->inbox ? name : own, connection->inbox ? own : name) ==
               0;
}

static bool connect(MidiConnection *base, const char *name)
{
    JackMidiPort *connection = (JackMidiPort *)base;
    return join(connection, name) &&
           wend_jack_await_delivery(connection->jack, wend_jack_cycle(connection->jack));
}

// The port goes with its client.
static void close_connection(MidiConnection *base)
{
    (void)base;
}

static jack_port_t *add_port(Jack *jack, const MidiConnectionConfig *config)
{
    int number = 1;
    for (const JackMidiPort *connection = jack->connections; connection;
         connection = connection->next) {
        number += !connection->inbox == !config->inbox;
    }
    char name[32];
    snprintf(name, sizeof name, "midi-%s-%d", config->inbox ? "in" : "out", number);
    return jack_port_register(jack->client, config->is_virtual ? config->name->text : name,
                              JACK_DEFAULT_MIDI_TYPE,
                              config->inbox ? JackPortIsInput : JackPortIsOutput, 0);
}

MidiConnection *wend_jack_add_midi_port(Jack *jack, const MidiConnectionConfig *config)
{
    jack_port_t *port = add_port(jack, config);
    JackMidiPort *connection = port ? calloc(1, sizeof *connection) : NULL;
    if (!connection) {
        return NULL;
    }
    connection->connection = (MidiConnection){true, send, is_connected, connect, close_connection};
    connection->jack = jack;
    connection->port = port;
    connection->inbox = config->inbox;
    connection->next = jack->connections;
    jack->connections = connection;
    return config->is_virtual || join(connection, config->name->text) ? &connection->connection
                                                                      : NULL;
}
