// A JACK client that only watches the server. RtMidi and FluidSynth each open a client of their
// own, but neither tells whether a server runs, what its rate is, or when it dies.
#ifndef WEND_DEVICE_JACK_H
#define WEND_DEVICE_JACK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct JackWatch JackWatch;

// Null unless a server is running already. It silences libjack's messages in the whole process.
JackWatch *wend_jack_watch_open(void);

// Close it after the other clients of the server. It accepts null.
void wend_jack_watch_close(JackWatch *watch);

uint32_t wend_jack_sample_rate(const JackWatch *watch);

// The seconds from the start of a cycle until its sound leaves the speakers.
double wend_jack_latency(const JackWatch *watch);

// The rest may be called from any thread.

// The number of cycles so far, which wraps.
uint32_t wend_jack_cycle(const JackWatch *watch);

// Waits until all that clients had queued during `cycle` has been delivered.
// False if the server has died or stands still, which then counts as lost.
bool wend_jack_await_delivery(JackWatch *watch, uint32_t cycle);

bool wend_jack_is_lost(const JackWatch *watch);

#endif
