// The MIDI systems that work on this machine now, and their ports.
#ifndef WEND_PLAYER_MIDI_SYSTEMS_H
#define WEND_PLAYER_MIDI_SYSTEMS_H

#include "player/drivers/jack.h"

enum {
    MAX_MIDI_APIS = 8,
};

typedef enum MidiUse {
    MIDI_TO_LIST,
    MIDI_TO_PLAY,         // JACK's ports are on frames, unless WEND_MIDI_BACKEND is "rtmidi"
    MIDI_TO_SEND_AT_ONCE, // no port is
} MidiUse;

typedef struct MidiSystem {
    int api;                          // RtMidi's number for it
    struct RtMidiWrapper *listers[2]; // of outputs and of inputs, once they have been needed
} MidiSystem;

// It is used by one thread at a time. All zeros is closed.
typedef struct MidiSystems {
    Jack *jack;  // or null
    bool native; // JACK's ports go through `jack`, not RtMidi
    MidiSystem list[MAX_MIDI_APIS];
    int count;
} MidiSystems;

void wend_midi_systems_open(MidiSystems *systems, MidiUse use);

// Close it after its wires.
void wend_midi_systems_close(MidiSystems *systems);

// Errors: DEVICE, if none is running.
WendStatus wend_midi_systems_require(const MidiSystems *systems, WendDiagnostics *diagnostics);

// Adds every output to `names`, or every input if it `are_inputs`. Errors: DEVICE, MEMORY.
WendStatus wend_midi_systems_list(MidiSystems *systems, PortNames *names,
                                  WendDiagnostics *diagnostics);

bool wend_midi_api_has_virtual_ports(int api);
bool wend_midi_api_is_jack(int api);

// Errors: DEVICE.
WendStatus wend_midi_connection_open(MidiSystems *systems, const MidiConnectionConfig *config,
                                     MidiConnection **connection, WendDiagnostics *diagnostics);

#endif
