// Ports that vanish and return. ALSA and JACK take messages for a port that is gone without
// complaint, and RtMidi passes on no notice of it, so the list of ports is read again and again.
#include "player/port_set.h"

#include "base/diagnostics.h"

#include <stdio.h>
#include <string.h>

#define CHECK_INTERVAL 0.2 // seconds

static bool is_in_use(const MidiPortList *ports, const PortName *name)
{
    for (size_t i = 0; i < ports->count; i++) {
        const MidiPort *port = &ports->list[i];
        if (!port->is_gone && port->name.api == name->api &&
            strcmp(port->current, name->text) == 0) {
            return true;
        }
    }
    return false;
}

static bool reconnect(const MidiPortList *ports, MidiPort *port, const PortNames *now)
{
    const PortName *name = wend_port_names_recognise(now, &ports->names, &port->name);
    if (!name || is_in_use(ports, name) ||
        !port->connection->connect(port->connection, name->text)) {
        return false;
    }
    snprintf(port->current, sizeof port->current, "%s", name->text);
    return true;
}

static void check_port(const MidiPortList *ports, MidiPort *port, const PortNames *now,
                       WendDiagnostics *diagnostics)
{
    const bool present = port->is_gone
                             ? reconnect(ports, port, now)
                             : wend_port_names_have(now, port->current, port->name.api) &&
                                   port->connection->is_connected(port->connection, port->current);
    if (present == port->is_gone) {
        wend_report(diagnostics, WEND_OK, NULL,
                    present ? "the MIDI port \"%s\" is back"
                            : "lost the MIDI port \"%s\"; it will be reconnected if it returns",
                    port->current);
    }
    port->is_gone = !present;
    if (port->sender) {
        wend_port_sender_set_present(port->sender, present);
    }
}

static void check_ports(PortSet *set, MidiPortList *ports, WendDiagnostics *diagnostics)
{
    PortNames now = {.are_inputs = ports->names.are_inputs};
    if (ports->count > 0 && wend_midi_systems_list(&set->systems, &now, NULL) == WEND_OK) {
        for (size_t i = 0; i < ports->count; i++) {
            if (!ports->list[i].is_virtual) {
                check_port(ports, &ports->list[i], &now, diagnostics);
            }
        }
    }
    wend_port_names_free(&now);
}

void wend_port_set_watch(PortSet *set, WendDiagnostics *diagnostics)
{
    if (wend_now() >= set->next_check) {
        check_ports(set, &set->outputs, diagnostics);
        check_ports(set, &set->inputs, diagnostics);
        set->next_check = wend_now() + CHECK_INTERVAL;
    }
}
