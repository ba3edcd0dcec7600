#include "device/rack.h"

#include "base/diagnostics.h"

#include <stdio.h>
#include <string.h>

static WendStatus open_systems(MidiSystems *systems, WendDiagnostics *diagnostics)
{
    wend_midi_systems_open(systems);
    if (systems->api_count == 0) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "there are no MIDI ports, as no MIDI system is running: start JACK or "
                           "load ALSA's sequencer (modprobe snd-seq), " NO_PORT_ADVICE);
    }
    return WEND_OK;
}

WendStatus wend_ports_list(WendPortFunc each, void *user, WendDiagnostics *diagnostics)
{
    MidiSystems systems;
    PortNames names = {0};
    WendStatus status = open_systems(&systems, diagnostics);
    if (status == WEND_OK) {
        status = wend_midi_systems_list(&systems, &names, diagnostics);
    }
    wend_midi_systems_close(&systems);
    for (const PortName *name = names.first; name && status == WEND_OK; name = name->next) {
        each(user, name->text);
    }
    wend_port_names_free(&names);
    return status;
}

static WendStatus choose_port(Rack *rack, const char *part, WendDiagnostics *diagnostics)
{
    const PortName *name = NULL;
    const WendStatus status = wend_port_names_find(&rack->names, part, &name, diagnostics);
    if (status != WEND_OK) {
        return status;
    }
    for (size_t i = 0; i < rack->count; i++) {
        if (rack->slots[i].name.text == name->text) {
            return WEND_OK; // named twice, it would get each note twice
        }
    }
    rack->slots[rack->count++] = (RackSlot){.name = *name};
    return WEND_OK;
}

// It is offered on every system, since there is no telling which one the listener uses.
static WendStatus choose_virtual(Rack *rack, const char *name, WendDiagnostics *diagnostics)
{
    const size_t length = strlen(name);
    if (length == 0 || length > MAX_VIRTUAL_NAME) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "a virtual port needs a name of 1 to %d bytes", MAX_VIRTUAL_NAME);
    }
    const char *copy = wend_arena_string(&rack->names.arena, name, length);
    if (!copy) {
        return wend_report_no_memory(diagnostics);
    }
    const size_t count_before = rack->count;
    for (int i = 0; i < rack->systems.api_count; i++) {
        const int api = rack->systems.apis[i];
        if (wend_midi_api_has_virtual_ports(api)) {
            rack->slots[rack->count++] = (RackSlot){{.text = copy, .api = api}, .is_virtual = true};
        }
    }
    if (rack->count == count_before) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "this system has no virtual MIDI ports: play to a loopback driver's");
    }
    return WEND_OK;
}

static WendStatus choose(Rack *rack, const WendPlayerOptions *options, WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    if (options->port_count > 0) {
        status = wend_midi_systems_list(&rack->systems, &rack->names, diagnostics);
    }
    for (uint32_t i = 0; i < options->port_count && status == WEND_OK; i++) {
        status = choose_port(rack, options->ports[i], diagnostics);
    }
    if (options->virtual_port && status == WEND_OK) {
        status = choose_virtual(rack, options->virtual_port, diagnostics);
    }
    return status;
}

// Writes as snprintf does.
static size_t write_description(const Rack *rack, char *text, size_t size)
{
    size_t length = 0;
    for (size_t i = 0; i < rack->count; i++) {
        const RackSlot *slot = &rack->slots[i];
        length += (size_t)snprintf(
            text ? text + length : NULL, text ? size - length : 0, "%s%s %s", i > 0 ? ", " : "",
            slot->is_virtual ? "virtual MIDI port" : "MIDI port", slot->name.text);
        if (slot->is_virtual) {
            break; // the rest are the same port on other systems
        }
    }
    return length;
}

static WendStatus describe(Rack *rack, WendDiagnostics *diagnostics)
{
    const size_t size = write_description(rack, NULL, 0) + 1;
    char *text = ARENA_NEW(&rack->names.arena, char, size);
    if (!text) {
        return wend_report_no_memory(diagnostics);
    }
    write_description(rack, text, size);
    rack->description = text;
    return WEND_OK;
}

WendStatus wend_rack_open(Rack *rack, const WendPlayerOptions *options,
                          WendDiagnostics *diagnostics)
{
    const size_t most = (size_t)options->port_count + MAX_MIDI_APIS;
    rack->slots = ARENA_NEW(&rack->names.arena, RackSlot, most);
    if (!rack->slots) {
        return wend_report_no_memory(diagnostics);
    }
    WendStatus status = open_systems(&rack->systems, diagnostics);
    if (status == WEND_OK) {
        status = choose(rack, options, diagnostics);
    }
    for (size_t i = 0; i < rack->count && status == WEND_OK; i++) {
        RackSlot *slot = &rack->slots[i];
        status =
            wend_port_open(&rack->systems, &slot->name, slot->is_virtual, &slot->port, diagnostics);
    }
    return status == WEND_OK ? describe(rack, diagnostics) : status;
}

void wend_rack_close(Rack *rack)
{
    // All are told first, so that a port that is slow to close leaves no other one sounding.
    for (size_t i = 0; i < rack->count && rack->slots[i].port; i++) {
        wend_port_stop(rack->slots[i].port);
    }
    for (size_t i = 0; i < rack->count && rack->slots[i].port; i++) {
        wend_port_close(rack->slots[i].port);
    }
    wend_midi_systems_close(&rack->systems);
    wend_port_names_free(&rack->names);
    *rack = (Rack){0};
}

bool wend_rack_is_idle(const Rack *rack)
{
    for (size_t i = 0; i < rack->count; i++) {
        if (!wend_port_is_idle(rack->slots[i].port)) {
            return false;
        }
    }
    return true;
}

WendStatus wend_rack_status(const Rack *rack, WendDiagnostics *diagnostics)
{
    for (size_t i = 0; i < rack->count; i++) {
        const char *failure = wend_port_failure(rack->slots[i].port);
        if (failure) {
            return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                               "lost the MIDI port \"%s\": %s", rack->slots[i].name.text, failure);
        }
    }
    return WEND_OK;
}
