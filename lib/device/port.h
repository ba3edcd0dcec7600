// A MIDI output with a thread of its own that sends each message when it is due, so that a device
// that stalls holds up nothing else.
#ifndef WEND_DEVICE_PORT_H
#define WEND_DEVICE_PORT_H

#include "device/wire.h"

typedef struct Port Port;

// Opens a wire, as wend_wire_open() does, and starts its sender. Errors: DEVICE, MEMORY.
WendStatus wend_port_open(const MidiSystems *systems, const PortName *name, bool is_virtual,
                          Port **port, WendDiagnostics *diagnostics);

// Has the sender drop what is not yet due and send an off for each note that is sounding.
void wend_port_stop(Port *port);

// Stops, waits until the offs have left, and closes.
void wend_port_close(Port *port);

// For one thread, which never waits here. Times must not go back, and are kept to if they are given
// two milliseconds or more ahead.
void wend_port_post(Port *port, double due, MidiMessage message);

// The rest may be called from any thread.

// Whether all that was posted has been sent.
bool wend_port_is_idle(const Port *port);

// Why it takes no more messages, or null while it does.
const char *wend_port_failure(const Port *port);

#endif
