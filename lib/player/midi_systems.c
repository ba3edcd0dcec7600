#include "player/midi_systems.h"

#include "base/diagnostics.h"
#include "player/alsa_sequencer.h"
#include "player/rtmidi.h"

#include <wend/player.h>

#include <stdlib.h>
#include <string.h>

void wend_midi_systems_open(MidiSystems *systems, MidiUse use)
{
    const char *backend = getenv("WEND_MIDI_BACKEND");
    const bool portable = backend && strcmp(backend, "rtmidi") == 0;
    const bool native = use != MIDI_TO_SEND_AT_ONCE && !portable;
    // The plain name is left for the client that has the MIDI ports.
    const char *name = native && use == MIDI_TO_PLAY ? "wend" : "wend-watch";
    Jack *jack = WEND_HAVE_JACK ? wend_jack_open(name) : NULL;
    *systems = (MidiSystems){.jack = jack};
    systems->backends[0] = WEND_HAVE_ALSA && !portable ? wend_alsa_sequencer_open() : NULL;
    systems->count = systems->backends[0] != NULL;
    if (WEND_HAVE_DEVICES) {
        systems->count +=
            wend_rtmidi_open(native ? NULL : jack, portable, systems->backends + systems->count);
    }
    if (jack && native) {
        systems->backends[systems->count++] = &jack->midi;
    }
}

void wend_midi_systems_close(MidiSystems *systems)
{
    MidiBackend *jack = systems->jack ? &systems->jack->midi : NULL;
    for (int i = 0; i < systems->count && systems->backends[i] != jack; i++) {
        systems->backends[i]->close(systems->backends[i]);
    }
    if (jack) {
        jack->close(jack);
    }
    *systems = (MidiSystems){0};
}

WendStatus wend_midi_systems_require(const MidiSystems *systems, WendDiagnostics *diagnostics)
{
    if (!WEND_HAVE_DEVICES) {
        return wend_report(diagnostics, WEND_ERROR_UNSUPPORTED, NULL, NO_DEVICES_MESSAGE);
    }
    if (systems->count == 0) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "there are no MIDI ports, as no MIDI system is running: start JACK or "
                           "load ALSA's sequencer (modprobe snd-seq), " NO_PORT_ADVICE);
    }
    return WEND_OK;
}

WendStatus wend_midi_systems_list(MidiSystems *systems, PortNames *names,
                                  WendDiagnostics *diagnostics)
{
    for (int i = 0; i < systems->count; i++) {
        if (!systems->backends[i]->list(systems->backends[i], names)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    return wend_midi_systems_require(systems, diagnostics);
}

WendStatus wend_midi_systems_connect(MidiSystems *systems, const MidiConnectionConfig *config,
                                     MidiConnection **connection, WendDiagnostics *diagnostics)
{
    *connection = NULL;
    for (int i = 0; i < systems->count && !*connection; i++) {
        MidiBackend *backend = systems->backends[i];
        *connection = backend->api == config->name->api ? backend->open(backend, config) : NULL;
    }
    if (!*connection) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           config->is_virtual
                               ? "cannot create the MIDI port \"%s\": try another name"
                               : "cannot open the MIDI port \"%s\": check that it is still there "
                                 "and that no other program holds it",
                           config->name->text);
    }
    return WEND_OK;
}

static WendStatus list_ports(bool inputs, WendPortFunc each, void *user,
                             WendDiagnostics *diagnostics)
{
    MidiSystems systems;
    PortNames names = {.are_inputs = inputs};
    wend_midi_systems_open(&systems, MIDI_TO_LIST);
    const WendStatus status = wend_midi_systems_list(&systems, &names, diagnostics);
    wend_midi_systems_close(&systems);
    for (const PortName *name = names.first; name && status == WEND_OK; name = name->next) {
        if (!wend_port_names_is_mirror(&names, name)) {
            each(user, name->text);
        }
    }
    wend_port_names_free(&names);
    return status;
}

WendStatus wend_ports_list_outputs(WendPortFunc each, void *user, WendDiagnostics *diagnostics)
{
    return list_ports(false, each, user, diagnostics);
}

WendStatus wend_ports_list_inputs(WendPortFunc each, void *user, WendDiagnostics *diagnostics)
{
    return list_ports(true, each, user, diagnostics);
}
