// The MIDI ports that a player was asked for: found by name, opened together, and found again when
// they have been unplugged.
#ifndef WEND_PLAYER_PORT_SET_H
#define WEND_PLAYER_PORT_SET_H

#include "player/input_commands.h"
#include "player/midi_systems.h"
#include "player/port_sender.h"
#include "player/routing.h"

#include <wend/player.h>

enum {
    MAX_VIRTUAL_NAME = 63, // ALSA's limit, in bytes
};

typedef struct MidiPort {
    PortName name;                // as it was found at first
    char current[PORT_NAME_SIZE]; // and as it was last connected
    bool is_virtual;
    atomic_bool is_gone;
    uint32_t stall_changes; // of its connection, at the last check
    MidiConnection *connection;
    PortSender *sender; // of an output
    Ring inbox;         // of an input: TimedMessage
    InputKeys keys;     // of an input, for its thread
    bool for_controls;  // an input's keys and controllers are wanted
    bool for_clock;     // or its clock; of an output, that it gets the clock
} MidiPort;

typedef struct MidiPortList {
    PortNames names; // of all the ports that there were at first
    MidiPort *list;
    size_t count;
} MidiPortList;

// All zeros is empty.
typedef struct PortSet {
    Arena arena;
    MidiSystems systems;
    Timeline timeline;
    MidiPortList outputs;
    MidiPortList inputs;
    Routes routes;
    Transport *transport; // JACK's, if it is followed or led
    bool leads_transport;
    double next_check; // for ports that have gone or come back
} PortSet;

// Opens the ports that the options name, if any. Close the set even if this fails.
// Errors: DEVICE, ARGUMENT, MEMORY, UNSUPPORTED.
WendStatus wend_port_set_open(PortSet *set, const WendPlayerOptions *options,
                              WendDiagnostics *diagnostics);

// Ends what is sounding, and closes. Any driver but JACK must have stopped; JACK stops here.
void wend_port_set_close(PortSet *set);

// The server that a port or the transport depends on, or null. With `in_cycle`, only one that must
// drive the player.
Driver *wend_port_set_server(const PortSet *set, bool in_cycle);

// Whether every port has sent all that was posted to it.
bool wend_port_set_is_idle(const PortSet *set);

// Looks for ports that have gone, stalled or come back, connects the last, and warns of each.
// It is for the thread that opened the set: RtMidi runs CoreMIDI's notifications on its caller.
void wend_port_set_watch(PortSet *set, WendDiagnostics *diagnostics);

#endif
