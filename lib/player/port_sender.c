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
#define STALE_SECONDS 1.0

// The sender wakes this often while it waits for a distant message, in case it is to stop.
#define LONGEST_SLEEP (10 * MILLISECOND)

// Checks are counted from here, so that a voice that has never ended is not taken for a recent one.
#define FIRST_CHECK 2

// What a channel is reset to on closing: a pedal keeps notes sounding, and a bend detunes the next.
static const MidiMessage NEUTRAL_VALUES[] = {
    {{MIDI_CONTROL, MIDI_CONTROL_SUSTAIN, 0}},
    {{MIDI_CONTROL, MIDI_CONTROL_SOSTENUTO, 0}},
    {{MIDI_CONTROL, MIDI_CONTROL_HOLD, 0}},
    {{MIDI_BEND, 0, 64}},
};

struct PortSender {
    MidiConnection *connection;
    bool in_cycle; // a copy, which the driver may read after the connection has closed
    const Timeline *timeline;
    MidiQueue queue;
    Thread thread;
    atomic_bool stopping;
    _Atomic uint32_t changes;          // odd while the device is gone
    _Atomic uint32_t checks;           // that found the device present
    _Atomic uint32_t unconfirmed_from; // offs sent since this check may not have arrived

    // For the thread that sends.
    uint32_t changes_seen;
    bool must_silence;
    bool clock_running;
    bool sounding[MIDI_VOICES];
    bool off_neutral[MIDI_CHANNELS][COUNT_OF(NEUTRAL_VALUES)];
    uint32_t ended_in[MIDI_VOICES]; // the number of checks when its last off was sent
};

static void track_controller(PortSender *sender, MidiMessage message)
{
    const int kind = wend_midi_kind(message);
    for (size_t i = 0; i < COUNT_OF(NEUTRAL_VALUES); i++) {
        const uint8_t *neutral = NEUTRAL_VALUES[i].bytes;
        if (kind == neutral[0] && (kind == MIDI_BEND || message.bytes[1] == neutral[1])) {
            sender->off_neutral[message.bytes[0] - kind][i] =
                message.bytes[1] != neutral[1] || message.bytes[2] != neutral[2];
        }
    }
}

static void track_message(PortSender *sender, MidiMessage message)
{
    const int status = message.bytes[0];
    const int kind = wend_midi_kind(message);
    if (kind == MIDI_NOTE_ON || kind == MIDI_NOTE_OFF) {
        sender->sounding[wend_midi_voice(message)] = kind == MIDI_NOTE_ON;
        sender->ended_in[wend_midi_voice(message)] = atomic_load(&sender->checks);
    } else if (kind == MIDI_CONTROL || kind == MIDI_BEND) {
        track_controller(sender, message);
    } else if (status >= MIDI_START) {
        sender->clock_running = status != MIDI_STOP;
    }
}

// False if it has to wait for a later block.
static bool deliver(PortSender *sender, const TimedMessage *timed)
{
    const MidiMessage message = timed->message;
    if (wend_midi_kind(message) == MIDI_NOTE_OFF && !sender->sounding[wend_midi_voice(message)]) {
        return true;
    }
    const bool sent = sender->connection->send(sender->connection, timed);
    if (sent) {
        track_message(sender, message);
    }
    return sent;
}

static bool deliver_now(PortSender *sender, MidiMessage message)
{
    return deliver(sender, &(TimedMessage){0, message});
}

// Not "all notes off", which some synths ignore and which would end other players' notes.
static bool silence(PortSender *sender)
{
    bool sent = !sender->clock_running || deliver_now(sender, (MidiMessage){{MIDI_STOP}});
    for (int voice = 0; sent && voice < MIDI_VOICES; voice++) {
        sent = deliver_now(sender, wend_midi_note(MIDI_NOTE_OFF, voice, MIDI_RELEASE_VELOCITY));
    }
    for (int channel = 0; sent && channel < MIDI_CHANNELS; channel++) {
        for (size_t i = 0; sent && i < COUNT_OF(NEUTRAL_VALUES); i++) {
            const uint8_t *neutral = NEUTRAL_VALUES[i].bytes;
            sent =
                !sender->off_neutral[channel][i] ||
                deliver_now(sender, wend_midi_message(neutral[0], channel, neutral[1], neutral[2]));
        }
    }
    return sent;
}

// Whether the device is there. A loss is noticed late, so the last offs before it are sent again.
static bool is_present(PortSender *sender)
{
    const uint32_t changes = atomic_load(&sender->changes);
    if (changes % 2 == 0 && changes != sender->changes_seen) {
        const uint32_t unconfirmed_from = atomic_load(&sender->unconfirmed_from);
        for (int voice = 0; voice < MIDI_VOICES; voice++) {
            sender->sounding[voice] |= sender->ended_in[voice] >= unconfirmed_from;
        }
        sender->changes_seen = changes;
        sender->must_silence = true;
    }
    return changes % 2 == 0;
}

// The origin is read afresh for each message. It is 0 until the driver begins and jumps when that
// has been held up, so an older value could make a new note seem long overdue.
static double lateness(const PortSender *sender, const TimedMessage *timed)
{
    const double now = wend_now();
    return now - atomic_load(&sender->timeline->origin) - timed->time;
}

// Sends what is due, or if the connection is `in_cycle` all that it will take.
static void send_due(PortSender *sender)
{
    Ring *ring = &sender->queue.ring;
    for (;;) {
        // A message is read first, so that one posted for a device that is back finds it there.
        const TimedMessage *next = wend_ring_peek(ring);
        const bool present = is_present(sender);
        const bool stopping = atomic_load(&sender->stopping);
        if (present && (sender->must_silence || stopping)) {
            sender->must_silence = !silence(sender);
        }
        if (!next || stopping || (present && sender->must_silence)) {
            return;
        }
        const double late = sender->in_cycle ? 0 : lateness(sender, next);
        if (late < 0 && -late > sender->connection->ahead) {
            return;
        }
        const bool stale = late > STALE_SECONDS && wend_midi_kind(next->message) == MIDI_NOTE_ON;
        if (present && !stale && !deliver(sender, next)) {
            return;
        }
        wend_ring_pop(ring);
    }
}

static void run_sender(void *user)
{
    PortSender *sender = user;
    Alarm alarm = {0};
    wend_thread_raise_priority();
    for (bool last = false; !last;) {
        last = atomic_load(&sender->stopping);
        const TimedMessage *next = wend_ring_peek(&sender->queue.ring);
        const double origin = atomic_load(&sender->timeline->origin);
        const double now = wend_now();
        if (next && sender->connection->ahead == 0 && origin + next->time < now + LONGEST_SLEEP) {
            wend_alarm_wake_at(&alarm, origin + next->time);
        } else { // polling spares the driver a system call
            wend_alarm_sleep_until(&alarm, now + MILLISECOND);
        }
        send_due(sender);
    }
}

WendStatus wend_port_sender_new(MidiConnection *connection, const Timeline *timeline,
                                PortSender **sender, WendDiagnostics *diagnostics)
{
    PortSender *created = calloc(1, sizeof *created);
    if (!created || !wend_midi_queue_init(&created->queue)) {
        free(created);
        return wend_report_no_memory(diagnostics);
    }
    created->connection = connection;
    created->in_cycle = connection->in_cycle;
    created->timeline = timeline;
    atomic_init(&created->checks, FIRST_CHECK);
    if (!connection->in_cycle && !wend_thread_start(&created->thread, run_sender, created)) {
        wend_port_sender_free(created);
        return wend_report(diagnostics, WEND_ERROR_MEMORY, NULL, "cannot start a thread");
    }
    *sender = created;
    return WEND_OK;
}

void wend_port_sender_set_present(PortSender *sender, bool present)
{
    const bool was_present = atomic_load(&sender->changes) % 2 == 0;
    if (was_present && !present) {
        atomic_store(&sender->unconfirmed_from, atomic_load(&sender->checks) - 1);
    }
    atomic_fetch_add(&sender->checks, present);
    atomic_fetch_add(&sender->changes, present != was_present);
}

void wend_port_sender_stop(PortSender *sender)
{
    atomic_store(&sender->stopping, true);
}

void wend_port_sender_join(PortSender *sender)
{
    if (!sender->in_cycle) {
        wend_thread_join(&sender->thread);
    }
}

void wend_port_sender_free(PortSender *sender)
{
    if (sender) {
        wend_midi_queue_free(&sender->queue);
        free(sender);
    }
}

void wend_port_sender_post(PortSender *sender, double time, MidiMessage message)
{
    wend_midi_queue_push(&sender->queue, time, message);
}

void wend_port_sender_end_block(PortSender *sender)
{
    if (sender->in_cycle) {
        send_due(sender);
    }
}

uint32_t wend_port_sender_reconnections(const PortSender *sender)
{
    return atomic_load(&sender->changes) / 2;
}

bool wend_port_sender_is_idle(const PortSender *sender)
{
    return wend_ring_peek(&sender->queue.ring) == NULL;
}
