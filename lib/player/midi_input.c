#include "player/midi_input.h"

#include "base/macros.h"
#include "engine/engine.h"
#include "platform/file.h"
#include "player/input_commands.h"

#include <stdlib.h>
#include <string.h>

typedef struct Translation {
    MidiMessage message;
    bool takes_keys;
    InputKeys *keys; // of its port; or null for a knob's value, which is for the params
    FILE *commands;
} Translation;

static void translate(void *user, const WendSongInfo *song)
{
    const Translation *translation = user;
    const MidiMessage message = translation->message;
    if (!translation->keys) {
        wend_input_commands_for_control(song, message.bytes[1], message.bytes[2],
                                        translation->commands);
    } else if (!wend_input_commands_for_keyboard(song, translation->takes_keys, translation->keys,
                                                 message, translation->commands) &&
               wend_midi_kind(message) <= MIDI_NOTE_ON) {
        wend_input_commands_for_key(song, message, translation->commands);
    }
}

// False if it could not be sent now, but might be later.
static bool send_as_commands(const MidiInput *input, InputKeys *keys, MidiMessage message,
                             double happened_at)
{
    WendEngine *engine = input->playout->engine;
    MemoryFile memory;
    Translation translation = {message, wend_engine_takes_keys(engine), keys,
                               wend_memory_file_open(&memory)};
    if (!translation.commands) {
        return false;
    }
    wend_engine_read_song(engine, translate, &translation);
    char *text = wend_memory_file_close(&memory);
    const bool sent =
        text && (memory.length == 0 ||
                 wend_engine_send_stamped(engine, text, happened_at, NULL) != WEND_ERROR_FULL);
    free(text);
    return sent;
}

static bool is_held(const MidiInput *input)
{
    return atomic_load(&input->playout->held);
}

// A knob's last value is kept until the engine can take it.
static void send_knob(MidiInput *input, int control)
{
    Knob *knob = &input->knobs[control];
    if (knob->unsent && !is_held(input)) {
        knob->unsent = !send_as_commands(
            input, NULL, wend_midi_message(MIDI_CONTROL, 0, control, knob->value), 0);
    }
}

// A release that the engine cannot take is made up for later, by releasing everything.
static void send_from_keyboard(MidiInput *input, MidiPort *port, MidiMessage message,
                               double happened_at)
{
    InputKeys keys = port->keys;
    if (send_as_commands(input, &keys, message, happened_at)) {
        port->keys = keys;
    } else {
        port->keys.must_release = true;
    }
}

static void release_lost_keys(MidiInput *input, MidiPort *port)
{
    static const InputKeys none = {0};
    if ((port->is_gone || port->keys.must_release) &&
        memcmp(&port->keys, &none, sizeof none) != 0) {
        send_from_keyboard(input, port, wend_midi_message(MIDI_CONTROL, 0, MIDI_ALL_NOTES_OFF, 0),
                           0);
    }
}

static void handle_message(MidiInput *input, MidiPort *port, const TimedMessage *timed)
{
    const MidiMessage message = timed->message;
    const int kind = wend_midi_kind(message);
    if (port->for_clock && kind == MIDI_SYSTEM) {
        wend_clock_follower_receive(&input->follower, timed);
    } else if (port->for_controls && kind == MIDI_CONTROL) {
        input->knobs[message.bytes[1]] = (Knob){message.bytes[2], true};
        send_knob(input, message.bytes[1]);
    }
    if (port->for_controls && kind != MIDI_SYSTEM && !is_held(input)) {
        const double origin = atomic_load(&input->playout->ports->timeline.origin);
        send_from_keyboard(input, port, message, origin + timed->time);
    }
}

// Whether a command has come from elsewhere before the leader's start.
static bool is_wanted_early(const MidiInput *input)
{
    return is_held(input) && wend_engine_send_count(input->playout->engine) > input->initial_sends;
}

static void follow_transport(MidiInput *input, Transport *transport)
{
    Playout *playout = input->playout;
    for (const TransportReport *next; (next = wend_ring_peek(&playout->reports));) {
        wend_transport_follower_receive(&input->transport_follower, next);
        wend_ring_pop(&playout->reports);
    }
    if (is_wanted_early(input) && wend_engine_send(playout->engine, "pause", NULL) == WEND_OK) {
        atomic_store(&playout->held, false);
    }
    TransportFollower next = input->transport_follower; // refused commands were never given
    const TransportSteering steering = wend_transport_follower_steer(&next, transport->rate);
    if (*steering.commands) {
        atomic_store(&transport->entry, NO_ENTRY);
        if ((steering.entry == NO_ENTRY ? wend_engine_send : wend_engine_send_held)(
                playout->engine, steering.commands, NULL) == WEND_ERROR_FULL) {
            return;
        }
        input->initial_sends++;
        atomic_store(&transport->entry, steering.entry);
    }
    input->transport_follower = next;
}

static void follow_clock(MidiInput *input, double now)
{
    Playout *playout = input->playout;
    WendPosition position = {.size = sizeof position};
    wend_engine_position(playout->engine, &position);
    position.heard_at = atomic_load(&playout->start) + position.seconds;

    char steering[FOLLOWER_TEXT_SIZE];
    ClockFollower next = input->follower; // commands that are refused were never given
    wend_clock_follower_steer(&next, now, &position, steering);
    const char *commands = !*steering && is_wanted_early(input) ? "pause" : steering;
    if (!*commands) {
        input->follower = next;
    } else if (wend_engine_send(playout->engine, commands, NULL) != WEND_ERROR_FULL) {
        input->follower = next;
        atomic_store(&playout->held, false);
    }
}

static void run(void *user)
{
    MidiInput *input = user;
    const PortSet *ports = input->playout->ports;
    while (!atomic_load(&input->stopping)) {
        // Read first, or a pulse that came meanwhile would seem overdue.
        const double now = atomic_load(&ports->timeline.reached);
        for (size_t i = 0; i < ports->inputs.count; i++) {
            MidiPort *port = &ports->inputs.list[i];
            for (const TimedMessage *next; (next = wend_ring_peek(&port->inbox));) {
                handle_message(input, port, next);
                wend_ring_pop(&port->inbox);
            }
            release_lost_keys(input, port);
            if (port->for_clock) {
                follow_clock(input, now);
            }
        }
        if (ports->transport && !ports->leads_transport) {
            follow_transport(input, ports->transport);
        }
        for (int control = 0; control < (int)COUNT_OF(input->knobs); control++) {
            send_knob(input, control);
        }
        wend_sleep(MILLISECOND);
    }
}

bool wend_midi_input_start(MidiInput *input, Playout *playout)
{
    input->playout = playout;
    input->initial_sends = wend_engine_send_count(playout->engine);
    return wend_thread_start(&input->thread, run, input);
}

void wend_midi_input_stop(MidiInput *input)
{
    atomic_store(&input->stopping, true);
    wend_thread_join(&input->thread);
}
