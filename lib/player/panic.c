// Silencing synths, whatever left them sounding.
#include "base/diagnostics.h"
#include "platform/clock.h"
#include "player/midi_systems.h"
#include "player/routing.h"

enum {
    ALL_SOUND_OFF = 120,
    ALL_NOTES_OFF = 123,
};

typedef struct Targets {
    MidiConnection **connections;
    size_t count;
} Targets;

// No faster than a cable carries them, or an interface would overflow and drop some.
static void send_to_all(const Targets *targets, MidiMessage message)
{
    for (size_t i = 0; i < targets->count; i++) {
        targets->connections[i]->send(targets->connections[i], &(TimedMessage){0, message});
    }
    wend_sleep(MILLISECOND);
}

// The controllers come first, since they act at once. Each key's off is for synths that lack them.
static void silence(const Targets *targets)
{
    static const int controls[] = {MIDI_CONTROL_SUSTAIN, MIDI_CONTROL_SOSTENUTO, MIDI_CONTROL_HOLD,
                                   ALL_NOTES_OFF, ALL_SOUND_OFF};
    for (int channel = 0; channel < MIDI_CHANNELS; channel++) {
        for (size_t i = 0; i < COUNT_OF(controls); i++) {
            send_to_all(targets, wend_midi_message(MIDI_CONTROL, channel, controls[i], 0));
        }
    }
    for (int voice = 0; voice < MIDI_VOICES; voice++) {
        send_to_all(targets, wend_midi_note(MIDI_NOTE_OFF, voice, MIDI_RELEASE_VELOCITY));
    }
}

// With a `count` of 0 it chooses every port.
static WendStatus choose(const PortNames *all, const char *const *ports, uint32_t count,
                         PortNames *chosen, WendDiagnostics *diagnostics)
{
    for (const PortName *name = all->first; name && count == 0; name = name->next) {
        if (!wend_port_names_is_mirror(all, name) &&
            !wend_port_names_add(chosen, name->text, name->api)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const PortName *name = NULL;
        const WendStatus status =
            wend_port_names_find(all, wend_route_port(ports[i]), &name, diagnostics);
        if (status != WEND_OK) {
            return status;
        }
        if (!wend_port_names_have(chosen, name->text, name->api) &&
            !wend_port_names_add(chosen, name->text, name->api)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    return WEND_OK;
}

// A port that does not open is no reason to leave the others sounding.
static WendStatus silence_all(MidiSystems *systems, PortNames *names, WendDiagnostics *diagnostics)
{
    size_t count = 0;
    for (const PortName *name = names->first; name; name = name->next) {
        count++;
    }
    if (count == 0) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL, "there are no MIDI outputs");
    }
    Targets targets = {ARENA_NEW(&names->arena, MidiConnection *, count), 0};
    if (!targets.connections) {
        return wend_report_no_memory(diagnostics);
    }
    for (const PortName *name = names->first; name; name = name->next) {
        targets.count +=
            wend_midi_systems_connect(systems, &(MidiConnectionConfig){.name = name},
                                      &targets.connections[targets.count], diagnostics) == WEND_OK;
    }
    if (targets.count > 0) {
        silence(&targets);
    }
    for (size_t i = 0; i < targets.count; i++) {
        targets.connections[i]->close(targets.connections[i]);
    }
    return targets.count == count ? WEND_OK : WEND_ERROR_DEVICE;
}

WendStatus wend_ports_panic(const char *const *ports, uint32_t count, WendDiagnostics *diagnostics)
{
    MidiSystems systems;
    PortNames all = {0};
    PortNames chosen = {0};
    wend_midi_systems_open(&systems, MIDI_TO_SEND_AT_ONCE);
    WendStatus status = wend_midi_systems_list(&systems, &all, diagnostics);
    if (status == WEND_OK) {
        status = choose(&all, ports, count, &chosen, diagnostics);
    }
    if (status == WEND_OK) {
        status = silence_all(&systems, &chosen, diagnostics);
    }
    wend_midi_systems_close(&systems);
    wend_port_names_free(&chosen);
    wend_port_names_free(&all);
    return status;
}
