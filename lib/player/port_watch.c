// Ports that vanish and return. ALSA and JACK take messages for a port that is gone without
// complaint, and RtMidi passes on no notice of it, so the list of ports is read again and again.
#include "player/port_set.h"

#include "base/diagnostics.h"

#include <stdio.h>
#include <string.h>

#define LOOK_EVERY 0.2 // seconds

static bool is_in_use(const Sockets *sockets, const PortName *name)
{
    for (size_t i = 0; i < sockets->count; i++) {
        const Socket *socket = &sockets->list[i];
        if (!socket->is_gone && socket->name.api == name->api &&
            strcmp(socket->current, name->text) == 0) {
            return true;
        }
    }
    return false;
}

static bool reconnect(const Sockets *sockets, Socket *socket, const PortNames *now)
{
    const PortName *name = wend_port_names_recognise(now, &sockets->names, &socket->name);
    if (!name || is_in_use(sockets, name) || !socket->wire->connect(socket->wire, name->text)) {
        return false;
    }
    snprintf(socket->current, sizeof socket->current, "%s", name->text);
    return true;
}

static void look_at(const Sockets *sockets, Socket *socket, const PortNames *now,
                    WendDiagnostics *diagnostics)
{
    const bool present = socket->is_gone
                             ? reconnect(sockets, socket, now)
                             : wend_port_names_have(now, socket->current, socket->name.api) &&
                                   socket->wire->is_connected(socket->wire, socket->current);
    if (present == socket->is_gone) {
        wend_report(diagnostics, WEND_OK, NULL,
                    present ? "the MIDI port \"%s\" is back"
                            : "lost the MIDI port \"%s\"; it will be reconnected if it returns",
                    socket->current);
    }
    socket->is_gone = !present;
    if (socket->port) {
        wend_port_sight(socket->port, present);
    }
}

static void look_at_all(PortSet *rack, Sockets *sockets, WendDiagnostics *diagnostics)
{
    PortNames now = {.are_inputs = sockets->names.are_inputs};
    if (sockets->count > 0 && wend_midi_systems_list(&rack->systems, &now, NULL) == WEND_OK) {
        for (size_t i = 0; i < sockets->count; i++) {
            if (!sockets->list[i].is_virtual) {
                look_at(sockets, &sockets->list[i], &now, diagnostics);
            }
        }
    }
    wend_port_names_free(&now);
}

void wend_port_set_watch(PortSet *rack, WendDiagnostics *diagnostics)
{
    if (wend_now() >= rack->next_look) {
        look_at_all(rack, &rack->outputs, diagnostics);
        look_at_all(rack, &rack->inputs, diagnostics);
        rack->next_look = wend_now() + LOOK_EVERY;
    }
}
