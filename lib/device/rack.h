// The MIDI ports that a player was asked for, found by name and opened together.
#ifndef WEND_DEVICE_RACK_H
#define WEND_DEVICE_RACK_H

#include "device/port.h"

#include <wend/player.h>

typedef struct RackSlot {
    PortName name;
    bool is_virtual;
    Port *port;
} RackSlot;

// All zeros is an empty rack.
typedef struct Rack {
    MidiSystems systems;
    PortNames names; // of all the outputs there are; its arena holds the rest too
    RackSlot *slots;
    size_t count;
    const char *description;
} Rack;

// Opens the options' `ports` and `virtual_port`. Close the rack even if this fails.
// Errors: DEVICE, ARGUMENT, MEMORY.
WendStatus wend_rack_open(Rack *rack, const WendPlayerOptions *options,
                          WendDiagnostics *diagnostics);

void wend_rack_close(Rack *rack);

// Whether every port has sent all that was posted to it.
bool wend_rack_is_idle(const Rack *rack);

// Errors: DEVICE, if a port takes no more messages.
WendStatus wend_rack_status(const Rack *rack, WendDiagnostics *diagnostics);

#endif
