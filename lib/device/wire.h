// The MIDI systems of this machine and their outputs, through RtMidi.
#ifndef WEND_DEVICE_WIRE_H
#define WEND_DEVICE_WIRE_H

#include "device/jack.h"
#include "device/names.h"
#include "midi/message.h"

enum {
    MAX_MIDI_APIS = 8,
    MAX_VIRTUAL_NAME = 63, // ALSA's limit, in bytes
};

// Those of RtMidi's back ends that work here and now.
typedef struct MidiSystems {
    JackWatch *jack; // or null
    int apis[MAX_MIDI_APIS];
    int api_count;
} MidiSystems;

// An open output, which sends at once. It is used by one thread at a time.
typedef struct Wire Wire;

void wend_midi_systems_open(MidiSystems *systems);

// Close it after its wires.
void wend_midi_systems_close(MidiSystems *systems);

// Adds every output to `names`. Errors: MEMORY.
WendStatus wend_midi_systems_list(const MidiSystems *systems, PortNames *names,
                                  WendDiagnostics *diagnostics);

bool wend_midi_api_has_virtual_ports(int api);

// Connects to the output `name`, or creates it if it `is_virtual`. Errors: DEVICE, MEMORY.
WendStatus wend_wire_open(const MidiSystems *systems, const PortName *name, bool is_virtual,
                          Wire **wire, WendDiagnostics *diagnostics);

// Waits until what was sent has left, and closes. It accepts null.
void wend_wire_close(Wire *wire);

void wend_wire_send(Wire *wire, MidiMessage message);

// Why it takes no more messages, or null while it does. Any thread.
const char *wend_wire_failure(const Wire *wire);

#endif
