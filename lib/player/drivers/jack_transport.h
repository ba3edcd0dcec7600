// JACK's transport, as a Transport. Only jack.c needs this.
#ifndef WEND_PLAYER_DRIVERS_JACK_TRANSPORT_H
#define WEND_PLAYER_DRIVERS_JACK_TRANSPORT_H

#include "player/transport.h"

#include <jack/jack.h>

// All zeros is not in use.
typedef struct JackTransport {
    Transport base;
    jack_client_t *client;
    bool leads;
    bool bars_are_late; // by a cycle, as PipeWire passes them on
} JackTransport;

// From now on the transport waits for `entry` before it rolls. A leader also gives it bars and
// beats, in place of any program that did. False if JACK refuses.
bool wend_jack_transport_open(JackTransport *transport, jack_client_t *client, bool leads);

// Takes the reading, at the start of a cycle.
void wend_jack_transport_read(JackTransport *transport, int64_t cycle_start, jack_nframes_t period);

#endif
