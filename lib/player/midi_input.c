#include "player/midi_input.h"

#include "base/diagnostics.h"
#include "base/macros.h"
#include "engine/engine.h"
#include "player/input_commands.h"

#include <stdlib.h>

typedef struct Gesture {
    MidiMessage message;
    FILE *commands;
} Gesture;

static void spell(void *user, const WendSongInfo *song)
{
    const Gesture *gesture = user;
    const MidiMessage message = gesture->message;
    if (wend_midi_kind(message) == MIDI_CONTROL) {
        wend_input_commands_turn(song, message.bytes[1], message.bytes[2], gesture->commands);
    } else {
        wend_input_commands_press(song, message, gesture->commands);
    }
}

// False if it could not be sent now, but might be later.
static bool send_gesture(const MidiInput *attendant, MidiMessage message, double happened_at)
{
    WendEngine *engine = attendant->playout->engine;
    char *text = NULL;
    size_t length = 0;
    Gesture gesture = {message, open_memstream(&text, &length)};
    if (!gesture.commands) {
        return false;
    }
    wend_engine_read_song(engine, spell, &gesture);
    const bool sent = fclose(gesture.commands) == 0 &&
                      (length == 0 || wend_engine_send_stamped(engine, text, happened_at, NULL) !=
                                          WEND_ERROR_FULL);
    free(text);
    return sent;
}

static bool is_held(const MidiInput *attendant)
{
    return atomic_load(&attendant->playout->held);
}

// A knob's last value is kept until the engine can take it.
static void send_knob(MidiInput *attendant, int control)
{
    Knob *knob = &attendant->knobs[control];
    if (knob->unsent && !is_held(attendant)) {
        knob->unsent =
            !send_gesture(attendant, wend_midi_message(MIDI_CONTROL, 0, control, knob->value), 0);
    }
}

static void take(MidiInput *attendant, const Socket *socket, const TimedMessage *timed)
{
    const MidiMessage message = timed->message;
    const int kind = wend_midi_kind(message);
    if (socket->clocks && kind == MIDI_SYSTEM) {
        wend_clock_follower_receive(&attendant->follower, timed);
    } else if (socket->controls && kind == MIDI_CONTROL) {
        attendant->knobs[message.bytes[1]] = (Knob){message.bytes[2], true};
        send_knob(attendant, message.bytes[1]);
    } else if (socket->controls && kind <= MIDI_NOTE_ON && !is_held(attendant)) {
        const double origin = atomic_load(&attendant->playout->rack->timeline.origin);
        send_gesture(attendant, message, origin + timed->time);
    }
}

static void follow(MidiInput *attendant, double now)
{
    Playout *playout = attendant->playout;
    WendPosition position = {.size = sizeof position};
    wend_engine_position(playout->engine, &position);
    position.heard_at = atomic_load(&playout->start) + position.seconds;

    char steering[FOLLOWER_TEXT_SIZE];
    ClockFollower next = attendant->follower; // commands that are refused were never given
    wend_clock_follower_steer(&next, now, &position, steering);
    const bool is_wanted =
        is_held(attendant) && wend_engine_send_count(playout->engine) > attendant->sends_at_first;
    const char *commands = !*steering && is_wanted ? "pause" : steering;
    if (!*commands) {
        attendant->follower = next;
    } else if (wend_engine_send(playout->engine, commands, NULL) != WEND_ERROR_FULL) {
        attendant->follower = next;
        atomic_store(&playout->held, false);
    }
}

static void run(void *user)
{
    MidiInput *attendant = user;
    const PortSet *rack = attendant->playout->rack;
    while (atomic_load(&attendant->running)) {
        // Read first, or a pulse that came meanwhile would seem overdue.
        const double now = atomic_load(&rack->timeline.reached);
        for (size_t i = 0; i < rack->inputs.count; i++) {
            Socket *socket = &rack->inputs.list[i];
            for (const TimedMessage *next; (next = wend_ring_peek(&socket->inbox));) {
                take(attendant, socket, next);
                wend_ring_pop(&socket->inbox);
            }
            if (socket->clocks) {
                follow(attendant, now);
            }
        }
        for (int control = 0; control < (int)COUNT_OF(attendant->knobs); control++) {
            send_knob(attendant, control);
        }
        wend_sleep(MILLISECOND);
    }
}

WendStatus wend_midi_input_start(MidiInput *attendant, Playout *playout,
                                 WendDiagnostics *diagnostics)
{
    attendant->playout = playout;
    attendant->sends_at_first = wend_engine_send_count(playout->engine);
    atomic_store(&attendant->running, true);
    const WendStatus status = wend_thread_start(&attendant->thread, run, attendant)
                                  ? WEND_OK
                                  : wend_report_no_memory(diagnostics);
    atomic_store(&attendant->running, status == WEND_OK);
    return status;
}

void wend_midi_input_stop(MidiInput *attendant)
{
    if (atomic_exchange(&attendant->running, false)) {
        wend_thread_join(&attendant->thread);
    }
}
