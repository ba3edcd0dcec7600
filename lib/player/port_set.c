#include "player/port_set.h"

#include "base/diagnostics.h"

#include <stdio.h>
#include <string.h>

enum {
    INBOX_CAPACITY = 4096,
};

// Named twice, a port would get or give each note twice.
static WendStatus choose(Sockets *sockets, const char *part, Socket **chosen,
                         WendDiagnostics *diagnostics)
{
    const PortName *name = NULL;
    const WendStatus status = wend_port_names_find(&sockets->names, part, &name, diagnostics);
    if (status != WEND_OK) {
        return status;
    }
    size_t index = 0;
    while (index < sockets->count && sockets->list[index].name.text != name->text) {
        index++;
    }
    sockets->count += index == sockets->count;
    *chosen = &sockets->list[index];
    (*chosen)->name = *name;
    return WEND_OK;
}

// `text` is NAME or ALIAS=NAME.
static WendStatus add_route(PortSet *rack, const char *text, const Socket *socket,
                            WendDiagnostics *diagnostics)
{
    OutputRoute *route = &rack->routes.list[rack->routes.count++];
    route->output = (size_t)(socket - rack->outputs.list);
    const char *port = wend_route_port(text);
    if (port == text) {
        return WEND_OK;
    }
    if (port == text + 1) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "\"%s\" lacks the alias of ALIAS=NAME", text);
    }
    route->alias = wend_arena_string(&rack->arena, text, (size_t)(port - 1 - text));
    return route->alias ? WEND_OK : wend_report_no_memory(diagnostics);
}

// It is offered on every system, since there is no telling which one the listener uses.
static WendStatus choose_virtual(PortSet *rack, const char *text, WendDiagnostics *diagnostics)
{
    const size_t length = strlen(wend_route_port(text));
    if (length == 0 || length > MAX_VIRTUAL_NAME) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "a virtual port needs a name of 1 to %d bytes", MAX_VIRTUAL_NAME);
    }
    const char *name = wend_arena_string(&rack->arena, wend_route_port(text), length);
    WendStatus status = name ? wend_midi_systems_require(&rack->systems, diagnostics)
                             : wend_report_no_memory(diagnostics);
    const size_t count_before = rack->outputs.count;
    for (int i = 0; i < rack->systems.count && status == WEND_OK; i++) {
        const int api = rack->systems.list[i].api;
        if (wend_midi_api_has_virtual_ports(api)) {
            Socket *socket = &rack->outputs.list[rack->outputs.count++];
            socket->name = (PortName){.text = name, .api = api};
            socket->is_virtual = true;
            status = add_route(rack, text, socket, diagnostics);
        }
    }
    if (status == WEND_OK && rack->outputs.count == count_before) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "this system has no virtual MIDI ports: play to a loopback driver's");
    }
    return status;
}

static WendStatus choose_outputs(PortSet *rack, const WendPlayerOptions *options,
                                 WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    if (options->output_count > 0) {
        status = wend_midi_systems_list(&rack->systems, &rack->outputs.names, diagnostics);
    }
    for (uint32_t i = 0; i < options->output_count && status == WEND_OK; i++) {
        Socket *socket = NULL;
        status = choose(&rack->outputs, wend_route_port(options->outputs[i]), &socket, diagnostics);
        if (status == WEND_OK) {
            status = add_route(rack, options->outputs[i], socket, diagnostics);
        }
    }
    if (options->virtual_port && status == WEND_OK) {
        status = choose_virtual(rack, options->virtual_port, diagnostics);
    }
    return status;
}

static WendStatus choose_inputs(PortSet *rack, const WendPlayerOptions *options,
                                WendDiagnostics *diagnostics)
{
    rack->inputs.names.are_inputs = true;
    const size_t count = (size_t)options->input_count + (options->clock_in != NULL);
    WendStatus status = WEND_OK;
    if (count > 0) {
        status = wend_midi_systems_list(&rack->systems, &rack->inputs.names, diagnostics);
    }
    for (size_t i = 0; i < count && status == WEND_OK; i++) {
        const bool is_clock = i == options->input_count;
        Socket *socket = NULL;
        status = choose(&rack->inputs, is_clock ? options->clock_in : options->inputs[i], &socket,
                        diagnostics);
        if (status == WEND_OK) {
            *(is_clock ? &socket->clocks : &socket->controls) = true;
        }
    }
    return status;
}

static WendStatus open_socket(PortSet *rack, Socket *socket, bool is_input,
                              WendDiagnostics *diagnostics)
{
    if (is_input && !wend_ring_init(&socket->inbox, INBOX_CAPACITY, sizeof(TimedMessage))) {
        return wend_report_no_memory(diagnostics);
    }
    snprintf(socket->current, sizeof socket->current, "%s", socket->name.text);
    const MidiConnectionConfig plan = {&socket->name, socket->is_virtual,
                                       is_input ? &socket->inbox : NULL, &rack->timeline};
    const WendStatus status =
        wend_midi_connection_open(&rack->systems, &plan, &socket->wire, diagnostics);
    if (status != WEND_OK || is_input) {
        return status;
    }
    return wend_port_new(socket->wire, &rack->timeline, &socket->port, diagnostics);
}

WendStatus wend_port_set_open(PortSet *rack, const WendPlayerOptions *options,
                              WendDiagnostics *diagnostics)
{
    const size_t most_outputs = (size_t)options->output_count + MAX_MIDI_APIS;
    rack->outputs.list = ARENA_NEW(&rack->arena, Socket, most_outputs);
    rack->routes.list = ARENA_NEW(&rack->arena, OutputRoute, most_outputs);
    rack->inputs.list = ARENA_NEW(&rack->arena, Socket, (size_t)options->input_count + 1);
    if (!rack->outputs.list || !rack->routes.list || !rack->inputs.list) {
        return wend_report_no_memory(diagnostics);
    }
    wend_midi_systems_open(&rack->systems, MIDI_TO_PLAY);
    WendStatus status = choose_outputs(rack, options, diagnostics);
    if (status == WEND_OK) {
        status = choose_inputs(rack, options, diagnostics);
    }
    for (size_t i = 0; i < rack->outputs.count && status == WEND_OK; i++) {
        status = open_socket(rack, &rack->outputs.list[i], false, diagnostics);
    }
    for (size_t i = 0; i < rack->inputs.count && status == WEND_OK; i++) {
        status = open_socket(rack, &rack->inputs.list[i], true, diagnostics);
    }
    return status;
}

static void close_wires(const Sockets *sockets)
{
    for (size_t i = 0; i < sockets->count && sockets->list[i].wire; i++) {
        if (sockets->list[i].port) {
            wend_port_join(sockets->list[i].port);
        }
        sockets->list[i].wire->close(sockets->list[i].wire);
    }
}

static void free_sockets(Sockets *sockets)
{
    for (size_t i = 0; i < sockets->count; i++) {
        wend_port_free(sockets->list[i].port);
        wend_ring_free(&sockets->list[i].inbox);
    }
    wend_port_names_free(&sockets->names);
}

void wend_port_set_close(PortSet *rack)
{
    // All are told first, so that a port that is slow to close leaves no other one sounding.
    for (size_t i = 0; i < rack->outputs.count && rack->outputs.list[i].port; i++) {
        wend_port_stop(rack->outputs.list[i].port);
    }
    if (wend_port_set_uses_jack(rack, true)) {
        wend_jack_await_delivery(rack->systems.jack, wend_jack_cycle(rack->systems.jack));
    }
    close_wires(&rack->outputs);
    close_wires(&rack->inputs);
    wend_midi_systems_close(&rack->systems);
    free_sockets(&rack->outputs);
    free_sockets(&rack->inputs);
    wend_arena_free(&rack->arena);
    memset(rack, 0, sizeof *rack);
}

static bool has_jack_port(const Sockets *sockets)
{
    for (size_t i = 0; i < sockets->count; i++) {
        if (wend_midi_api_is_jack(sockets->list[i].name.api)) {
            return true;
        }
    }
    return false;
}

bool wend_port_set_uses_jack(const PortSet *rack, bool on_frames)
{
    return (rack->systems.native || !on_frames) &&
           (has_jack_port(&rack->outputs) || has_jack_port(&rack->inputs));
}

bool wend_port_set_is_idle(const PortSet *rack)
{
    for (size_t i = 0; i < rack->outputs.count; i++) {
        if (!wend_port_is_idle(rack->outputs.list[i].port)) {
            return false;
        }
    }
    return true;
}
