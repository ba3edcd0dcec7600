#include "player/port_set.h"

#include "base/diagnostics.h"

#include <stdio.h>
#include <string.h>

enum {
    INBOX_CAPACITY = 4096,
};

#define CHECK_INTERVAL 0.2 // seconds

// Named twice, a port would get or give each note twice.
static WendStatus choose(MidiPortList *ports, const char *part, MidiPort **chosen,
                         WendDiagnostics *diagnostics)
{
    const PortName *name = NULL;
    const WendStatus status = wend_port_names_find(&ports->names, part, &name, diagnostics);
    if (status != WEND_OK) {
        return status;
    }
    size_t index = 0;
    while (index < ports->count && ports->list[index].name.text != name->text) {
        index++;
    }
    ports->count += index == ports->count;
    *chosen = &ports->list[index];
    (*chosen)->name = *name;
    return WEND_OK;
}

// `text` is NAME or ALIAS=NAME.
static WendStatus add_route(PortSet *set, const char *text, const MidiPort *port,
                            WendDiagnostics *diagnostics)
{
    OutputRoute *route = &set->routes.list[set->routes.count++];
    route->output = (size_t)(port - set->outputs.list);
    const char *name = wend_route_port(text);
    if (name == text) {
        return WEND_OK;
    }
    if (name == text + 1) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "\"%s\" lacks the alias of ALIAS=NAME", text);
    }
    route->alias = wend_arena_string(&set->arena, text, (size_t)(name - 1 - text));
    return route->alias ? WEND_OK : wend_report_no_memory(diagnostics);
}

// It is offered on every system, since the listener may use any of them.
static WendStatus choose_virtual(PortSet *set, const char *text, WendDiagnostics *diagnostics)
{
    const size_t length = strlen(wend_route_port(text));
    if (length == 0 || length > MAX_VIRTUAL_NAME) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "a virtual port needs a name of 1 to %d bytes", MAX_VIRTUAL_NAME);
    }
    const char *name = wend_arena_string(&set->arena, wend_route_port(text), length);
    WendStatus status = name ? wend_midi_systems_require(&set->systems, diagnostics)
                             : wend_report_no_memory(diagnostics);
    const size_t count_before = set->outputs.count;
    for (int i = 0; i < set->systems.count && status == WEND_OK; i++) {
        const MidiApi api = set->systems.backends[i]->api;
        if (api != MIDI_API_WINDOWS) {
            MidiPort *port = &set->outputs.list[set->outputs.count++];
            port->name = (PortName){.text = name, .api = api};
            port->is_virtual = true;
            status = add_route(set, text, port, diagnostics);
        }
    }
    if (status == WEND_OK && set->outputs.count == count_before) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "this system has no virtual MIDI ports: play to a loopback driver's");
    }
    return status;
}

// Takes `*name` for JACK's transport, and clears it, if it is a name for that which no port has.
static WendStatus choose_transport(PortSet *set, const MidiPortList *ports, const char **name,
                                   WendDiagnostics *diagnostics)
{
    if (!*name || (strcmp(*name, "jack") != 0 && strcmp(*name, "jack-transport") != 0) ||
        wend_port_names_match(&ports->names, *name)) {
        return WEND_OK;
    }
    *name = NULL;
    if (set->transport) {
        return wend_report(diagnostics, WEND_ERROR_ARGUMENT, NULL,
                           "JACK's transport cannot be both followed and led: choose one");
    }
    set->leads_transport = ports == &set->outputs;
    if (WEND_HAVE_JACK && set->systems.jack) {
        set->transport = wend_jack_use_transport(set->systems.jack, set->leads_transport);
    }
    return set->transport ? WEND_OK
                          : wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                                        "JACK's transport cannot be reached: start a JACK server, "
                                        "or with PipeWire run this through pw-jack");
}

static WendStatus choose_clock_outputs(PortSet *set, const WendPlayerOptions *options,
                                       WendDiagnostics *diagnostics)
{
    for (size_t i = 0; i < set->outputs.count; i++) {
        set->outputs.list[i].for_clock = options->clock_out;
    }
    const char *name = options->clock_out_to;
    MidiPort *port = NULL;
    WendStatus status = choose_transport(set, &set->outputs, &name, diagnostics);
    if (name && status == WEND_OK) {
        status = choose(&set->outputs, name, &port, diagnostics);
    }
    if (port) {
        port->for_clock = true;
    }
    return status;
}

static WendStatus choose_outputs(PortSet *set, const WendPlayerOptions *options,
                                 WendDiagnostics *diagnostics)
{
    WendStatus status = WEND_OK;
    if (options->output_count > 0 || options->clock_out_to) {
        status = wend_midi_systems_list(&set->systems, &set->outputs.names, diagnostics);
    }
    for (uint32_t i = 0; i < options->output_count && status == WEND_OK; i++) {
        MidiPort *port = NULL;
        status = choose(&set->outputs, wend_route_port(options->outputs[i]), &port, diagnostics);
        if (status == WEND_OK) {
            status = add_route(set, options->outputs[i], port, diagnostics);
        }
    }
    if (options->virtual_port && status == WEND_OK) {
        status = choose_virtual(set, options->virtual_port, diagnostics);
    }
    return status == WEND_OK ? choose_clock_outputs(set, options, diagnostics) : status;
}

static WendStatus choose_inputs(PortSet *set, const WendPlayerOptions *options,
                                WendDiagnostics *diagnostics)
{
    set->inputs.names.are_inputs = true;
    const char *clock = options->clock_in;
    WendStatus status = WEND_OK;
    if (options->input_count > 0 || clock) {
        status = wend_midi_systems_list(&set->systems, &set->inputs.names, diagnostics);
    }
    status = status == WEND_OK ? choose_transport(set, &set->inputs, &clock, diagnostics) : status;
    const size_t count = (size_t)options->input_count + (clock != NULL);
    for (size_t i = 0; i < count && status == WEND_OK; i++) {
        const bool is_clock = i == options->input_count;
        MidiPort *port = NULL;
        status = choose(&set->inputs, is_clock ? clock : options->inputs[i], &port, diagnostics);
        if (status == WEND_OK) {
            *(is_clock ? &port->for_clock : &port->for_controls) = true;
        }
    }
    return status;
}

static WendStatus open_port(PortSet *set, MidiPort *port, bool is_input,
                            WendDiagnostics *diagnostics)
{
    if (is_input && !wend_ring_init(&port->inbox, INBOX_CAPACITY, sizeof(TimedMessage))) {
        return wend_report_no_memory(diagnostics);
    }
    snprintf(port->current, sizeof port->current, "%s", port->name.text);
    const MidiConnectionConfig config = {&port->name, port->is_virtual,
                                         is_input ? &port->inbox : NULL, &set->timeline};
    const WendStatus status =
        wend_midi_systems_connect(&set->systems, &config, &port->connection, diagnostics);
    if (status != WEND_OK || is_input) {
        return status;
    }
    return wend_port_sender_new(port->connection, &set->timeline, &port->sender, diagnostics);
}

WendStatus wend_port_set_open(PortSet *set, const WendPlayerOptions *options,
                              WendDiagnostics *diagnostics)
{
    const size_t most_outputs = (size_t)options->output_count + COUNT_OF(set->systems.backends) + 1;
    set->outputs.list = ARENA_NEW(&set->arena, MidiPort, most_outputs);
    set->routes.list = ARENA_NEW(&set->arena, OutputRoute, most_outputs);
    set->inputs.list = ARENA_NEW(&set->arena, MidiPort, (size_t)options->input_count + 1);
    if (!set->outputs.list || !set->routes.list || !set->inputs.list) {
        return wend_report_no_memory(diagnostics);
    }
    const bool has_ports = options->output_count > 0 || options->input_count > 0 ||
                           options->virtual_port || options->clock_in || options->clock_out_to;
    if (has_ports || !options->no_synth) {
        wend_midi_systems_open(&set->systems, MIDI_TO_PLAY);
    }
    WendStatus status = choose_outputs(set, options, diagnostics);
    if (status == WEND_OK) {
        status = choose_inputs(set, options, diagnostics);
    }
    for (size_t i = 0; i < set->outputs.count && status == WEND_OK; i++) {
        status = open_port(set, &set->outputs.list[i], false, diagnostics);
    }
    for (size_t i = 0; i < set->inputs.count && status == WEND_OK; i++) {
        status = open_port(set, &set->inputs.list[i], true, diagnostics);
    }
    return status;
}

static void close_connections(const MidiPortList *ports)
{
    for (size_t i = 0; i < ports->count && ports->list[i].connection; i++) {
        if (ports->list[i].sender) {
            wend_port_sender_join(ports->list[i].sender);
        }
        ports->list[i].connection->close(ports->list[i].connection);
    }
}

static void free_ports(MidiPortList *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        wend_port_sender_free(ports->list[i].sender);
        wend_ring_free(&ports->list[i].inbox);
    }
    wend_port_names_free(&ports->names);
}

void wend_port_set_close(PortSet *set)
{
    // All are stopped first, so that a port that is slow to close leaves no other one sounding.
    for (size_t i = 0; i < set->outputs.count && set->outputs.list[i].sender; i++) {
        wend_port_sender_stop(set->outputs.list[i].sender);
    }
    close_connections(&set->outputs);
    close_connections(&set->inputs);
    wend_midi_systems_close(&set->systems);
    free_ports(&set->outputs);
    free_ports(&set->inputs);
    wend_arena_free(&set->arena);
    memset(set, 0, sizeof *set);
}

static Driver *find_server(const MidiPortList *ports, bool in_cycle)
{
    for (size_t i = 0; i < ports->count; i++) {
        const MidiConnection *connection = ports->list[i].connection;
        if (connection->server && (connection->in_cycle || !in_cycle)) {
            return connection->server;
        }
    }
    return NULL;
}

Driver *wend_port_set_server(const PortSet *set, bool in_cycle)
{
    if (set->transport) {
        return &set->systems.jack->driver;
    }
    Driver *server = find_server(&set->outputs, in_cycle);
    return server ? server : find_server(&set->inputs, in_cycle);
}

bool wend_port_set_is_idle(const PortSet *set)
{
    for (size_t i = 0; i < set->outputs.count; i++) {
        if (!wend_port_sender_is_idle(set->outputs.list[i].sender)) {
            return false;
        }
    }
    return true;
}

static bool is_in_use(const MidiPortList *ports, const PortName *name)
{
    for (size_t i = 0; i < ports->count; i++) {
        const MidiPort *port = &ports->list[i];
        if (!port->is_gone && port->name.api == name->api &&
            strcmp(port->current, name->text) == 0) {
            return true;
        }
    }
    return false;
}

static bool reconnect(const MidiPortList *ports, MidiPort *port, const PortNames *now)
{
    const PortName *name = wend_port_names_recognise(now, &ports->names, &port->name);
    if (!name || is_in_use(ports, name) ||
        !port->connection->connect(port->connection, name->text)) {
        return false;
    }
    snprintf(port->current, sizeof port->current, "%s", name->text);
    return true;
}

static void check_port(const MidiPortList *ports, MidiPort *port, const PortNames *now,
                       WendDiagnostics *diagnostics)
{
    const bool present = port->is_gone
                             ? reconnect(ports, port, now)
                             : wend_port_names_have(now, port->current, port->name.api) &&
                                   port->connection->is_connected(port->connection, port->current);
    if (present == port->is_gone) {
        wend_report(diagnostics, WEND_OK, NULL,
                    present ? "the MIDI port \"%s\" is back"
                            : "lost the MIDI port \"%s\"; it will be reconnected if it returns",
                    port->current);
    }
    port->is_gone = !present;
    if (port->sender) {
        wend_port_sender_set_present(port->sender, present);
    }
}

// A synth that had stalled has missed controllers and clock, as one that was unplugged has. A
// virtual port's other listeners have not, and are left undisturbed.
static void check_listeners(MidiPort *port, WendDiagnostics *diagnostics)
{
    const uint32_t changes = atomic_load(&port->connection->stall_changes);
    if (changes != port->stall_changes && port->stall_changes % 2 == 0) {
        wend_report(diagnostics, WEND_OK, NULL,
                    "a listener on the MIDI port \"%s\" has stopped reading; its notes will be "
                    "ended when it reads again, or after this by `wend panic`",
                    port->current);
    }
    if (changes != port->stall_changes && changes % 2 == 0 && !port->is_virtual) {
        wend_port_sender_set_present(port->sender, false); // until check_port() finds it there
    }
    port->stall_changes = changes;
}

static void check_ports(PortSet *set, MidiPortList *ports, WendDiagnostics *diagnostics)
{
    PortNames now = {.are_inputs = ports->names.are_inputs};
    if (ports->count > 0 && wend_midi_systems_list(&set->systems, &now, NULL) == WEND_OK) {
        for (size_t i = 0; i < ports->count; i++) {
            check_listeners(&ports->list[i], diagnostics);
            if (!ports->list[i].is_virtual) {
                check_port(ports, &ports->list[i], &now, diagnostics);
            }
        }
    }
    wend_port_names_free(&now);
}

// ALSA and JACK take messages for a port that is gone without complaint, and RtMidi passes on no
// notice of it, so the list of ports is read again and again.
void wend_port_set_watch(PortSet *set, WendDiagnostics *diagnostics)
{
    if (wend_now() >= set->next_check) {
        check_ports(set, &set->outputs, diagnostics);
        check_ports(set, &set->inputs, diagnostics);
        set->next_check = wend_now() + CHECK_INTERVAL;
    }
}
