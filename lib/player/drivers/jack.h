// Wend's own JACK client, which is both a driver and a MIDI back end. Its MIDI ports and its sound
// share a cycle, and so agree to the frame.
#ifndef WEND_PLAYER_DRIVERS_JACK_H
#define WEND_PLAYER_DRIVERS_JACK_H

#include "platform/clock.h"
#include "player/midi_backend.h"
#include "player/transport.h"

enum {
    // The next cycle may be under way, uncounted, with a client's turn in it already over. That
    // client takes its queue in the second, which is surely complete once the third is counted.
    DELIVERY_CYCLES = 3,
    // Sleeps are counted, not time, so that being suspended does not look like a stalled server.
    JACK_TIMEOUT_MS = 10000,
};

// A build without libjack never has one, and needs none of jack.c.
typedef struct Jack {
    Driver driver;
    MidiBackend midi;       // close it after the other clients of the server
    _Atomic uint32_t cycle; // how many there have been, which wraps
} Jack;

// Null unless a server is running already. It silences libjack's messages in the whole process.
Jack *wend_jack_open(const char *name);

// Adds two audio outputs, and connects them to the first speakers. Call it before the driver
// starts. Errors: DEVICE.
WendStatus wend_jack_add_speakers(Jack *base, WendDiagnostics *diagnostics);

// Follows the server's transport, or `leads` it. Call it before the driver starts. Null if the
// server refuses.
Transport *wend_jack_use_transport(Jack *base, bool leads);

// Waits until all that clients had queued or connected during `cycle` has taken effect. Any thread.
// False if the server has died or stands still, which then counts as lost.
static inline bool wend_jack_await_delivery(Jack *jack, uint32_t cycle)
{
    for (int sleeps = 0; sleeps < JACK_TIMEOUT_MS && !atomic_load(&jack->driver.lost); sleeps++) {
        if (atomic_load(&jack->cycle) - cycle >= DELIVERY_CYCLES) {
            return true;
        }
        wend_sleep(MILLISECOND);
    }
    atomic_store(&jack->driver.lost, true);
    return false;
}

// The same, for all that has been queued or connected so far.
static inline bool wend_jack_flush(Jack *jack)
{
    return wend_jack_await_delivery(jack, atomic_load(&jack->cycle));
}

#endif
