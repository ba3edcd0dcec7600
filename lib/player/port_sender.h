// Sends the messages of one MIDI output, and keeps track of the notes that they leave sounding.
// Unless the connection is `in_cycle`, it has a thread that sends each when it is due, so that a
// device that stalls holds up nothing else.
#ifndef WEND_PLAYER_PORT_SENDER_H
#define WEND_PLAYER_PORT_SENDER_H

#include "player/midi_backend.h"

typedef struct PortSender PortSender;

// The connection must outlive the sender. Errors: MEMORY.
WendStatus wend_port_sender_new(MidiConnection *connection, const Timeline *timeline,
                                PortSender **sender, WendDiagnostics *diagnostics);

// Says whether the device is there. While it is not, nothing is sent; once it is back, it gets an
// off for each note that it may have been left with.
void wend_port_sender_set_present(PortSender *sender, bool present);

// Drops what is not yet due, and ends each note and the clock.
void wend_port_sender_stop(PortSender *sender);

// Waits for the thread of a sender that was stopped, if it has one.
void wend_port_sender_join(PortSender *sender);

// Call it once the driver has stopped too. It accepts null.
void wend_port_sender_free(PortSender *sender);

// The next three are for the driver's thread, which never waits in them.

// Times must not go back. A thread keeps to them if they are given two milliseconds or more ahead.
void wend_port_sender_post(PortSender *sender, double time, MidiMessage message);

// Ends a block: a connection that is `in_cycle` gets its messages now.
void wend_port_sender_end_block(PortSender *sender);

// How often the device has come back.
uint32_t wend_port_sender_reconnections(const PortSender *sender);

// Whether all that was posted has been sent. Any thread.
bool wend_port_sender_is_idle(const PortSender *sender);

#endif
