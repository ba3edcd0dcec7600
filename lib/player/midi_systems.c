#include "player/midi_systems.h"

#include "base/diagnostics.h"
#include "player/alsa.h"
#include "player/rtmidi.h"

#include <wend/player.h>

#include <stdlib.h>
#include <string.h>

bool wend_midi_api_has_virtual_ports(int api)
{
    return api != MIDI_API_WINDOWS;
}

bool wend_midi_api_is_jack(int api)
{
    return api == MIDI_API_JACK;
}

// A back end that does not work prints to stderr, which is why each is checked before RtMidi sees
// it.
static bool works_through_rtmidi(const MidiSystems *systems, enum RtMidiApi api)
{
    if (wend_midi_api_is_jack(api)) {
        return systems->jack && !systems->native;
    }
    return api == MIDI_API_ALSA ? wend_alsa_has_sequencer() : api != RTMIDI_API_RTMIDI_DUMMY;
}

void wend_midi_systems_open(MidiSystems *systems, MidiUse use)
{
    const char *backend = getenv("WEND_MIDI_BACKEND");
    const bool native = use != MIDI_TO_SEND_AT_ONCE && !(backend && strcmp(backend, "rtmidi") == 0);
    // The plain name is left for the client that has the MIDI ports.
    const char *name = native && use == MIDI_TO_PLAY ? "wend" : "wend-watch";
    *systems = (MidiSystems){.jack = wend_jack_open(name), .native = native};

    enum RtMidiApi apis[MAX_MIDI_APIS - 1];
    const int count = rtmidi_get_compiled_api(apis, COUNT_OF(apis));
    for (int i = 0; i < count; i++) {
        if (works_through_rtmidi(systems, apis[i])) {
            systems->list[systems->count++].api = (int)apis[i];
        }
    }
    if (systems->jack && native) {
        systems->list[systems->count++].api = MIDI_API_JACK;
    }
}

void wend_midi_systems_close(MidiSystems *systems)
{
    for (int i = 0; i < systems->count; i++) {
        wend_rtmidi_lister_close(systems->list[i].listers[false], false);
        wend_rtmidi_lister_close(systems->list[i].listers[true], true);
    }
    wend_jack_close(systems->jack);
    *systems = (MidiSystems){0};
}

WendStatus wend_midi_systems_require(const MidiSystems *systems, WendDiagnostics *diagnostics)
{
    if (systems->count == 0) {
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           "there are no MIDI ports, as no MIDI system is running: start JACK or "
                           "load ALSA's sequencer (modprobe snd-seq), " NO_PORT_ADVICE);
    }
    return WEND_OK;
}

static bool list_system(MidiSystem *system, const Jack *jack, PortNames *names)
{
    if (wend_midi_api_is_jack(system->api)) {
        return wend_jack_list(jack, system->api, names);
    }
    RtMidiPtr *lister = &system->listers[names->are_inputs];
    if (!*lister) {
        *lister = wend_rtmidi_lister_open(system->api, names->are_inputs);
    }
    return !*lister || wend_rtmidi_list(*lister, system->api, names);
}

WendStatus wend_midi_systems_list(MidiSystems *systems, PortNames *names,
                                  WendDiagnostics *diagnostics)
{
    for (int i = 0; i < systems->count; i++) {
        if (!list_system(&systems->list[i], systems->jack, names)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    return wend_midi_systems_require(systems, diagnostics);
}

WendStatus wend_midi_connection_open(MidiSystems *systems, const MidiConnectionConfig *config,
                                     MidiConnection **connection, WendDiagnostics *diagnostics)
{
    Jack *jack = wend_midi_api_is_jack(config->name->api) ? systems->jack : NULL;
    *connection = jack && systems->native ? wend_jack_add_midi_port(jack, config)
                                          : wend_rtmidi_open(config, jack);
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
        each(user, name->text);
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
