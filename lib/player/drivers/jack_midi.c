// The JACK client's MIDI ports.
#include "player/drivers/jack_state.h"

#include "base/macros.h"

#include <jack/midiport.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// What a cycle brings came in during the last, while sound written earlier still was being heard.
// But a program's clock is for this very cycle, and to keep time with it is to match its frames.
static void receive(JackMidiPort *wire, const jack_midi_event_t *event)
{
    const Jack *jack = wire->jack;
    const bool is_clock = event->size > 0 && event->buffer[0] >= MIDI_SYSTEM;
    const bool on_its_frame = is_clock && !atomic_load(&wire->from_hardware);
    const int64_t age = on_its_frame ? 0 : jack->period + jack->latency;
    const double time = (double)(jack->frame + event->time - age) / jack->sample_rate;
    wend_midi_connection_receive(wire->inbox, time, event->buffer, event->size);
}

void wend_jack_midi_begin_cycle(JackMidiPort *wire)
{
    wire->buffer = jack_port_get_buffer(wire->port, wire->jack->period);
    if (!wire->inbox) {
        jack_midi_clear_buffer(wire->buffer);
        wire->last_frame = 0;
        return;
    }
    const uint32_t count = jack_midi_get_event_count(wire->buffer);
    for (uint32_t i = 0; i < count; i++) {
        jack_midi_event_t event;
        if (jack_midi_event_get(&event, wire->buffer, i) == 0) {
            receive(wire, &event);
        }
    }
}

static bool send(MidiConnection *base, const TimedMessage *timed)
{
    JackMidiPort *wire = (JackMidiPort *)base;
    const Jack *jack = wire->jack;
    const int64_t frame = llround(timed->time * jack->sample_rate) - jack->frame;
    const size_t length = (size_t)wend_midi_length(timed->message);
    if (frame >= jack->period || jack_midi_max_event_size(wire->buffer) < length) {
        return false;
    }
    wire->last_frame = (jack_nframes_t)MAX(frame, wire->last_frame); // JACK takes them in order
    return jack_midi_event_write(wire->buffer, wire->last_frame, timed->message.bytes, length) == 0;
}

static bool is_connected(MidiConnection *base, const char *name)
{
    return jack_port_connected_to(((JackMidiPort *)base)->port, name);
}

static bool join(JackMidiPort *wire, const char *name)
{
    jack_client_t *client = wire->jack->client;
    const jack_port_t *other = jack_port_by_name(client, name);
    const char *own = jack_port_name(wire->port);
    atomic_store(&wire->from_hardware, other && jack_port_flags(other) & JackPortIsPhysical);
    return is_connected(&wire->wire, name) ||
           jack_connect(client, wire->inbox ? name : own, wire->inbox ? own : name) == 0;
}

static bool connect(MidiConnection *base, const char *name)
{
    JackMidiPort *wire = (JackMidiPort *)base;
    return join(wire, name) && wend_jack_await_delivery(wire->jack, wend_jack_cycle(wire->jack));
}

// The port goes with its client.
static void close_wire(MidiConnection *base)
{
    (void)base;
}

static jack_port_t *add_port(Jack *jack, const MidiConnectionConfig *plan)
{
    int number = 1;
    for (const JackMidiPort *wire = jack->wires; wire; wire = wire->next) {
        number += !wire->inbox == !plan->inbox;
    }
    char name[32];
    snprintf(name, sizeof name, "midi-%s-%d", plan->inbox ? "in" : "out", number);
    return jack_port_register(jack->client, plan->is_virtual ? plan->name->text : name,
                              JACK_DEFAULT_MIDI_TYPE,
                              plan->inbox ? JackPortIsInput : JackPortIsOutput, 0);
}

MidiConnection *wend_jack_add_midi_port(Jack *jack, const MidiConnectionConfig *plan)
{
    jack_port_t *port = add_port(jack, plan);
    JackMidiPort *wire = port ? calloc(1, sizeof *wire) : NULL;
    if (!wire) {
        return NULL;
    }
    wire->wire = (MidiConnection){true, send, is_connected, connect, close_wire};
    wire->jack = jack;
    wire->port = port;
    wire->inbox = plan->inbox;
    wire->next = jack->wires;
    jack->wires = wire;
    return plan->is_virtual || join(wire, plan->name->text) ? &wire->wire : NULL;
}
