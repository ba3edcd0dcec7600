#include "device/port.h"

#include "base/diagnostics.h"
#include "device/queue.h"
#include "device/realtime.h"

#include <stdlib.h>

// A note this many seconds late is left out, so that a stall does not end in a burst of old music.
#define STALE 1.0

// The sender looks up this often while it waits for a distant message, in case it is to stop.
#define LONGEST_SLEEP (10 * MILLISECOND)

struct Port {
    Wire *wire;
    MidiQueue queue;
    pthread_t sender;
    atomic_bool stopping;
    bool sounding[MIDI_VOICES]; // on the device; only the sender uses it
};

static void deliver(Port *port, MidiMessage message, bool stale)
{
    const int kind = wend_midi_kind(message);
    if (kind == MIDI_NOTE_ON || kind == MIDI_NOTE_OFF) {
        bool *sounding = &port->sounding[wend_midi_voice(message)];
        if (kind == MIDI_NOTE_ON ? stale : !*sounding) {
            return;
        }
        *sounding = kind == MIDI_NOTE_ON;
    }
    wend_wire_send(port->wire, message);
}

static void *run_sender(void *user)
{
    Port *port = user;
    while (!atomic_load(&port->stopping)) {
        const TimedMessage *next = wend_ring_peek(&port->queue.ring);
        const double now = wend_now();
        if (!next) {
            wend_sleep_until(now + MILLISECOND); // polling spares the clock's thread a system call
        } else if (next->due > now) {
            wend_sleep_until(MIN(next->due, now + LONGEST_SLEEP));
        } else {
            deliver(port, next->message, now - next->due > STALE);
            wend_ring_pop(&port->queue.ring);
        }
    }
    // Not "all notes off", which some synths ignore and which would end other players' notes.
    for (int voice = 0; voice < MIDI_VOICES; voice++) {
        deliver(port, wend_midi_note(MIDI_NOTE_OFF, voice, MIDI_RELEASE_VELOCITY), false);
    }
    return NULL;
}

static void destroy(Port *port)
{
    wend_wire_close(port->wire);
    wend_midi_queue_free(&port->queue);
    free(port);
}

WendStatus wend_port_open(const MidiSystems *systems, const PortName *name, bool is_virtual,
                          Port **port, WendDiagnostics *diagnostics)
{
    Port *made = calloc(1, sizeof *made);
    if (!made || !wend_midi_queue_init(&made->queue)) {
        free(made);
        return wend_report_no_memory(diagnostics);
    }
    WendStatus status = wend_wire_open(systems, name, is_virtual, &made->wire, diagnostics);
    if (status == WEND_OK) {
        status = wend_thread_start(&made->sender, run_sender, made, diagnostics);
    }
    if (status != WEND_OK) {
        destroy(made);
        return status;
    }
    *port = made;
    return WEND_OK;
}

void wend_port_stop(Port *port)
{
    atomic_store(&port->stopping, true);
}

void wend_port_close(Port *port)
{
    wend_port_stop(port);
    pthread_join(port->sender, NULL);
    destroy(port);
}

void wend_port_post(Port *port, double due, MidiMessage message)
{
    wend_midi_queue_push(&port->queue, due, message);
}

bool wend_port_is_idle(const Port *port)
{
    return wend_ring_peek(&port->queue.ring) == NULL;
}

const char *wend_port_failure(const Port *port)
{
    return wend_wire_failure(port->wire);
}
