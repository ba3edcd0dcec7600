// The MIDI systems that work on this machine now, and their ports.
#ifndef WEND_PLAYER_MIDI_SYSTEMS_H
#define WEND_PLAYER_MIDI_SYSTEMS_H

#include "player/drivers/jack.h"

#define NO_DEVICES_MESSAGE                                                                      \
    "this build has no MIDI ports and no sound card: render the song to a file, or build with " \
    "-Ddevices=enabled"

typedef enum MidiUse {
    MIDI_TO_LIST,
    MIDI_TO_PLAY,         // JACK's ports are `in_cycle`, unless WEND_MIDI_BACKEND is "rtmidi"
    MIDI_TO_SEND_AT_ONCE, // no port is `in_cycle`
} MidiUse;

// It is used by one thread at a time. All zeros is closed.
typedef struct MidiSystems {
    Jack *jack; // or null; it may be there for the sound alone
    MidiBackend *backends[MIDI_API_COUNT + 1];
    int count;
} MidiSystems;

void wend_midi_systems_open(MidiSystems *systems, MidiUse use);

// Close it after its connections.
void wend_midi_systems_close(MidiSystems *systems);

// Errors: DEVICE, if none is running; UNSUPPORTED.
WendStatus wend_midi_systems_require(const MidiSystems *systems, WendDiagnostics *diagnostics);

// Adds every output to `names`, or every input if it `are_inputs`. Errors: DEVICE, MEMORY,
// UNSUPPORTED.
WendStatus wend_midi_systems_list(MidiSystems *systems, PortNames *names,
                                  WendDiagnostics *diagnostics);

// Errors: DEVICE.
WendStatus wend_midi_systems_connect(MidiSystems *systems, const MidiConnectionConfig *config,
                                     MidiConnection **connection, WendDiagnostics *diagnostics);

#endif
