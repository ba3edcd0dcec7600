// The MIDI ports that a player was asked for: found by name, opened together, and found again when
// they have been unplugged.
#ifndef WEND_PLAYER_PORT_SET_H
#define WEND_PLAYER_PORT_SET_H

#include "player/midi_systems.h"
#include "player/port_sender.h"
#include "player/routing.h"

#include <wend/player.h>

enum {
    MAX_VIRTUAL_NAME = 63, // ALSA's limit, in bytes
};

typedef struct Socket {
    PortName name;                // as it was found at first
    char current[PORT_NAME_SIZE]; // and as it was last connected
    bool is_virtual;
    bool is_gone;
    MidiConnection *wire;
    Port *port;    // of an output
    Ring inbox;    // of an input: TimedMessage
    bool controls; // an input's keys and controllers are wanted
    bool clocks;   // or its clock
} Socket;

typedef struct Sockets {
    PortNames names; // of all the ports that there were at first
    Socket *list;
    size_t count;
} Sockets;

// All zeros is an empty rack.
typedef struct PortSet {
    Arena arena;
    MidiSystems systems;
    Timeline timeline;
    Sockets outputs;
    Sockets inputs;
    Routes routes;
    double next_look; // for ports that have gone or come back
} PortSet;

// Opens the ports that the options name, if any. Close the rack even if this fails.
// Errors: DEVICE, ARGUMENT, MEMORY.
WendStatus wend_port_set_open(PortSet *rack, const WendPlayerOptions *options,
                              WendDiagnostics *diagnostics);

// Ends what is sounding, and closes. Any driver but JACK must have stopped; JACK stops here.
void wend_port_set_close(PortSet *rack);

// Whether a port is JACK's, or if `on_frames` is set, one that JACK's cycle has to serve.
bool wend_port_set_uses_jack(const PortSet *rack, bool on_frames);

// Whether every port has sent all that was posted to it.
bool wend_port_set_is_idle(const PortSet *rack);

// Looks for ports that have gone or come back, connects the latter, and adds a warning for each.
// It is for the thread that opened the rack: RtMidi runs CoreMIDI's notifications on its caller.
void wend_port_set_watch(PortSet *rack, WendDiagnostics *diagnostics);

#endif
