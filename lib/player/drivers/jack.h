// Wend's own JACK client. Its MIDI ports and its sound share a cycle, and so agree to the frame.
#ifndef WEND_PLAYER_DRIVERS_JACK_H
#define WEND_PLAYER_DRIVERS_JACK_H

#include "player/midi_connection.h"

typedef struct Jack Jack;

// Null unless a server is running already. It silences libjack's messages in the whole process.
Jack *wend_jack_open(const char *name);

// Close it after the other clients of the server. It accepts null.
void wend_jack_close(Jack *jack);

uint32_t wend_jack_sample_rate(const Jack *jack);

// Adds other clients' MIDI ports to `names`, as the system `api`'s. False if there is no memory.
bool wend_jack_list(const Jack *jack, int api, PortNames *names);

// The next two are for before it plays.

// A MIDI port of this client, which lasts as long as that does; or null.
MidiConnection *wend_jack_add_midi_port(Jack *jack, const MidiConnectionConfig *config);

// Adds two audio outputs, and connects them to the first speakers. False if it cannot.
bool wend_jack_add_speakers(Jack *jack);

// Has `fill` called in each cycle from now on, with or without speakers. Its first frame is second
// 0 of the wires' timeline. Call it once.
void wend_jack_play(Jack *jack, FillFunc fill, void *user);

// The rest may be called from any thread.

// The number of cycles so far, which wraps.
uint32_t wend_jack_cycle(const Jack *jack);

// Waits until all that clients had queued or connected during `cycle` has taken effect.
// False if the server has died or stands still, which then counts as lost.
bool wend_jack_await_delivery(Jack *jack, uint32_t cycle);

bool wend_jack_is_lost(const Jack *jack);

#endif
