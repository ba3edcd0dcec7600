// A MIDI output's queue, and what is sounding beyond it. Unless its wire is on frames it has a
// thread that sends each message when it is due, so that a device that stalls holds up nothing
// else.
#ifndef WEND_PLAYER_PORT_SENDER_H
#define WEND_PLAYER_PORT_SENDER_H

#include "player/midi_connection.h"

typedef struct Port Port;

// The wire must outlive the sender. Errors: MEMORY.
WendStatus wend_port_new(MidiConnection *wire, const Timeline *timeline, Port **port,
                         WendDiagnostics *diagnostics);

// Says whether the device is there. While it is not, nothing is sent; once it is back, it gets an
// off for each note that it may have been left with.
void wend_port_sight(Port *port, bool present);

// Has the sender drop what is not yet due, and end each note and the clock.
void wend_port_stop(Port *port);

// Waits for the thread of a port that was stopped, if it has one.
void wend_port_join(Port *port);

// Call it once the driver has stopped too. It accepts null.
void wend_port_free(Port *port);

// The next three are for the driver's thread, which never waits in them.

// Times must not go back. A thread keeps to them if they are given two milliseconds or more ahead.
void wend_port_post(Port *port, double time, MidiMessage message);

// Ends a block: a wire that is on frames gets its messages now.
void wend_port_pump(Port *port);

// How often the device has come back.
uint32_t wend_port_returns(const Port *port);

// Whether all that was posted has been sent. Any thread.
bool wend_port_is_idle(const Port *port);

#endif
