// A MIDI back end lists one system's ports and connects to them. Each is one file, whose own
// structs hold a MidiBackend and a MidiConnection.
#ifndef WEND_PLAYER_MIDI_BACKEND_H
#define WEND_PLAYER_MIDI_BACKEND_H

#include "base/ring.h"
#include "player/driver.h"
#include "player/port_names.h"
#include "player/timeline.h"

typedef struct MidiConnectionConfig {
    const PortName *name;
    bool is_virtual; // it is to be created, for other programs to connect to
    Ring *inbox;     // for an input: it gets a TimedMessage for each arrival
    const Timeline *timeline;
} MidiConnectionConfig;

typedef struct MidiConnection MidiConnection;
typedef struct MidiBackend MidiBackend;

// An input or an output.
struct MidiConnection {
    Driver *server; // the connection is lost if this is; or null

    // It places each message on its frame, so `server` must drive the player and call `send`.
    bool in_cycle;

    // Otherwise, how many seconds early it takes messages and keeps their time itself. With 0 it
    // sends each at once.
    double ahead;

    // Odd while a listener has stopped reading, on a system that reports that. The back end ends
    // that listener's notes when it reads again.
    _Atomic uint32_t stall_changes;

    // False if the message has to wait for a later block.
    bool (*send)(MidiConnection *connection, const TimedMessage *timed);

    // The rest are for the thread that opened it.

    // Whether it still leads to the port `name`, as far as it can tell.
    bool (*is_connected)(MidiConnection *connection, const char *name);
    bool (*connect)(MidiConnection *connection, const char *name);

    // Waits until what was sent has left, and closes.
    void (*close)(MidiConnection *connection);
};

struct MidiBackend {
    MidiApi api;

    // Adds every output to `names`, or every input if it `are_inputs`. False if there is no memory.
    bool (*list)(MidiBackend *backend, PortNames *names);

    // Null if it cannot be opened. Call it before the driver starts.
    MidiConnection *(*open)(MidiBackend *backend, const MidiConnectionConfig *config);

    // Frees it, after its connections have closed.
    void (*close)(MidiBackend *backend);
};

// Passes on what an input received, if it is a whole message of a kind that can be of use.
static inline void wend_midi_connection_receive(Ring *inbox, double time, const uint8_t *bytes,
                                                size_t length)
{
    TimedMessage timed = {time, {{length > 0 ? bytes[0] : 0}}};
    const int status = timed.message.bytes[0];
    const bool known = (status >= MIDI_NOTE_OFF && status < MIDI_SYSTEM) ||
                       status == MIDI_SONG_POSITION ||
                       (status >= MIDI_CLOCK && status <= MIDI_STOP);
    if (known && length == (size_t)wend_midi_length(timed.message)) {
        for (size_t i = 1; i < length; i++) {
            timed.message.bytes[i] = bytes[i] & 0x7F;
        }
        wend_ring_push(inbox, &timed);
    }
}

#endif
