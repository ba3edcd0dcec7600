#include "player/port_sender.h"

#include "base/diagnostics.h"
#include "base/macros.h"
#include "platform/clock.h"
#include "platform/thread.h"
#include "player/alarm.h"
#include "player/midi_queue.h"

#include <math.h>
#include <stdlib.h>

// A note this many seconds late is left out, so that a stall does not end in a burst of old music.
#define STALE 1.0

// The sender looks up this often while it waits for a distant message, in case it is to stop.
#define LONGEST_SLEEP (10 * MILLISECOND)

// Sightings are counted from here, so that a voice that has never ended is not in doubt.
#define FIRST_SIGHTING 2

// What a channel must not be left with: a pedal keeps notes sounding, and a bend detunes the next.
static const MidiMessage RESTS[] = {
    {{MIDI_CONTROL, MIDI_CONTROL_SUSTAIN, 0}},
    {{MIDI_CONTROL, MIDI_CONTROL_SOSTENUTO, 0}},
    {{MIDI_CONTROL, MIDI_CONTROL_HOLD, 0}},
    {{MIDI_BEND, 0, 64}},
};

struct Port {
    MidiConnection *wire;
    bool on_frames; // the driver may ask after a wire with a thread has been closed
    const Timeline *timeline;
    MidiQueue queue;
    Thread sender;
    atomic_bool stopping;
    _Atomic uint32_t changes; // odd while the device is gone
    _Atomic uint32_t sightings;
    _Atomic uint32_t doubt_from; // offs sent since this sighting may not have arrived

    // For the sender alone.
    uint32_t changes_seen;
    bool owes_offs;
    bool clocking;
    bool sounding[MIDI_VOICES];
    bool displaced[MIDI_CHANNELS][COUNT_OF(RESTS)];
    uint32_t ended_in[MIDI_VOICES]; // the number of sightings when its last off was sent
};

static void remember_rests(Port *port, MidiMessage message)
{
    const int kind = wend_midi_kind(message);
    for (size_t i = 0; i < COUNT_OF(RESTS); i++) {
        const uint8_t *rest = RESTS[i].bytes;
        if (kind == rest[0] && (kind == MIDI_BEND || message.bytes[1] == rest[1])) {
            port->displaced[message.bytes[0] - kind][i] =
                message.bytes[1] != rest[1] || message.bytes[2] != rest[2];
        }
    }
}

static void remember(Port *port, MidiMessage message)
{
    const int status = message.bytes[0];
    const int kind = wend_midi_kind(message);
    if (kind == MIDI_NOTE_ON || kind == MIDI_NOTE_OFF) {
        port->sounding[wend_midi_voice(message)] = kind == MIDI_NOTE_ON;
        port->ended_in[wend_midi_voice(message)] = atomic_load(&port->sightings);
    } else if (kind == MIDI_CONTROL || kind == MIDI_BEND) {
        remember_rests(port, message);
    } else if (status >= MIDI_START) {
        port->clocking = status != MIDI_STOP;
    }
}

// False if it has to wait for a later block.
static bool deliver(Port *port, const TimedMessage *timed)
{
    const MidiMessage message = timed->message;
    if (wend_midi_kind(message) == MIDI_NOTE_OFF && !port->sounding[wend_midi_voice(message)]) {
        return true;
    }
    const bool sent = port->wire->send(port->wire, timed);
    if (sent) {
        remember(port, message);
    }
    return sent;
}

static bool deliver_now(Port *port, MidiMessage message)
{
    return deliver(port, &(TimedMessage){0, message});
}

// Not "all notes off", which some synths ignore and which would end other players' notes.
static bool silence(Port *port)
{
    bool sent = !port->clocking || deliver_now(port, (MidiMessage){{MIDI_STOP}});
    for (int voice = 0; sent && voice < MIDI_VOICES; voice++) {
        sent = deliver_now(port, wend_midi_note(MIDI_NOTE_OFF, voice, MIDI_RELEASE_VELOCITY));
    }
    for (int channel = 0; sent && channel < MIDI_CHANNELS; channel++) {
        for (size_t i = 0; sent && i < COUNT_OF(RESTS); i++) {
            const uint8_t *rest = RESTS[i].bytes;
            sent = !port->displaced[channel][i] ||
                   deliver_now(port, wend_midi_message(rest[0], channel, rest[1], rest[2]));
        }
    }
    return sent;
}

// Whether the device is there. A loss is noticed late, so the last offs before it are sent again.
static bool is_present(Port *port)
{
    const uint32_t changes = atomic_load(&port->changes);
    if (changes % 2 == 0 && changes != port->changes_seen) {
        const uint32_t doubt_from = atomic_load(&port->doubt_from);
        for (int voice = 0; voice < MIDI_VOICES; voice++) {
            port->sounding[voice] |= port->ended_in[voice] >= doubt_from;
        }
        port->changes_seen = changes;
        port->owes_offs = true;
    }
    return changes % 2 == 0;
}

// Sends what is due by `now`, or if the wire is on frames all that it will take.
static void send_due(Port *port, double now)
{
    Ring *ring = &port->queue.ring;
    for (;;) {
        // A message is read first, so that one posted for a device that is back finds it there.
        const TimedMessage *next = wend_ring_peek(ring);
        const bool present = is_present(port);
        const bool stopping = atomic_load(&port->stopping);
        if (present && (port->owes_offs || stopping)) {
            port->owes_offs = !silence(port);
        }
        if (!next || stopping || (present && port->owes_offs) || next->time > now) {
            return;
        }
        const bool stale = !port->on_frames && now - next->time > STALE &&
                           wend_midi_kind(next->message) == MIDI_NOTE_ON;
        if (present && !stale && !deliver(port, next)) {
            return;
        }
        wend_ring_pop(ring);
    }
}

static void run_sender(void *user)
{
    Port *port = user;
    Alarm alarm = {0};
    wend_thread_raise_priority();
    for (bool last = false; !last;) {
        last = atomic_load(&port->stopping);
        const TimedMessage *next = wend_ring_peek(&port->queue.ring);
        const double origin = atomic_load(&port->timeline->origin);
        const double now = wend_now();
        if (next && origin + next->time < now + LONGEST_SLEEP) {
            wend_alarm_wake_at(&alarm, origin + next->time);
        } else { // polling spares the driver a system call
            wend_alarm_sleep_until(&alarm, now + MILLISECOND);
        }
        send_due(port, wend_now() - origin);
    }
}

WendStatus wend_port_new(MidiConnection *wire, const Timeline *timeline, Port **port,
                         WendDiagnostics *diagnostics)
{
    Port *made = calloc(1, sizeof *made);
    if (!made || !wend_midi_queue_init(&made->queue)) {
        free(made);
        return wend_report_no_memory(diagnostics);
    }
    made->wire = wire;
    made->on_frames = wire->on_frames;
    made->timeline = timeline;
    atomic_init(&made->sightings, FIRST_SIGHTING);
    if (!wire->on_frames && !wend_thread_start(&made->sender, run_sender, made)) {
        wend_port_free(made);
        return wend_report(diagnostics, WEND_ERROR_MEMORY, NULL, "cannot start a thread");
    }
    *port = made;
    return WEND_OK;
}

void wend_port_sight(Port *port, bool present)
{
    const bool was_present = atomic_load(&port->changes) % 2 == 0;
    if (was_present && !present) {
        atomic_store(&port->doubt_from, atomic_load(&port->sightings) - 1);
    }
    atomic_fetch_add(&port->sightings, present);
    atomic_fetch_add(&port->changes, present != was_present);
}

void wend_port_stop(Port *port)
{
    atomic_store(&port->stopping, true);
}

void wend_port_join(Port *port)
{
    if (!port->on_frames) {
        wend_thread_join(&port->sender);
    }
}

void wend_port_free(Port *port)
{
    if (port) {
        wend_midi_queue_free(&port->queue);
        free(port);
    }
}

void wend_port_post(Port *port, double time, MidiMessage message)
{
    wend_midi_queue_push(&port->queue, time, message);
}

void wend_port_pump(Port *port)
{
    if (port->on_frames) {
        send_due(port, INFINITY);
    }
}

uint32_t wend_port_returns(const Port *port)
{
    return atomic_load(&port->changes) / 2;
}

bool wend_port_is_idle(const Port *port)
{
    return wend_ring_peek(&port->queue.ring) == NULL;
}
