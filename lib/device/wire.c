// RtMidi's C API needs care. A call that fails clears `ok` and nothing ever sets it again, and
// `msg` points into an exception that is gone. A back end that does not work prints to stderr,
// which is why each is checked before RtMidi sees it.
#include "device/wire.h"

#include "base/diagnostics.h"
#include "device/alsa.h"
#include "device/realtime.h"

#include <rtmidi_c.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_SIZE = 512,
    // RtMidi's JACK queue holds 2,340 messages, and a send to a full one spins until the server
    // takes some: for ever, if it has died. So no more than two batches are ever in it.
    JACK_BATCH = 512,
};

// Time for a system that sends in the background to pass the last messages on.
#define LINGER (20 * MILLISECOND)

struct Wire {
    RtMidiOutPtr out;
    JackWatch *jack;      // if it goes through JACK
    int batch_length;     // of the batch that is being sent
    uint32_t batch_cycle; // in which the one before was complete
    atomic_bool refused;
};

static bool works(const MidiSystems *systems, enum RtMidiApi api)
{
    if (api == RTMIDI_API_UNIX_JACK) {
        return systems->jack != NULL;
    }
    if (api == RTMIDI_API_LINUX_ALSA) {
        return wend_alsa_has_sequencer();
    }
    return api != RTMIDI_API_RTMIDI_DUMMY;
}

void wend_midi_systems_open(MidiSystems *systems)
{
    *systems = (MidiSystems){.jack = wend_jack_watch_open()};
    enum RtMidiApi apis[MAX_MIDI_APIS];
    const int count = rtmidi_get_compiled_api(apis, MAX_MIDI_APIS);
    for (int i = 0; i < count; i++) {
        if (works(systems, apis[i])) {
            systems->apis[systems->api_count++] = (int)apis[i];
        }
    }
}

void wend_midi_systems_close(MidiSystems *systems)
{
    wend_jack_watch_close(systems->jack);
    *systems = (MidiSystems){0};
}

bool wend_midi_api_has_virtual_ports(int api)
{
    return api != RTMIDI_API_WINDOWS_MM;
}

static RtMidiOutPtr create_client(int api, const char *name)
{
    RtMidiOutPtr out = rtmidi_out_create((enum RtMidiApi)api, name);
    if (!out->ptr) {
        rtmidi_out_free(out);
        return NULL;
    }
    return out;
}

// False past the last port. They are counted each time, since they come and go and RtMidi's JACK
// back end does not check the index.
static bool get_name(RtMidiOutPtr out, unsigned index, char name[NAME_SIZE])
{
    int size = NAME_SIZE;
    out->ok = true;
    return index < rtmidi_get_port_count(out) && out->ok &&
           rtmidi_get_port_name(out, index, name, &size) >= 0;
}

static bool list_api(int api, PortNames *names)
{
    RtMidiOutPtr out = create_client(api, "wend-list");
    if (!out) {
        return true;
    }
    bool ok = true;
    char name[NAME_SIZE];
    for (unsigned i = 0; ok && get_name(out, i, name); i++) {
        ok = wend_port_names_add(names, name, api);
    }
    rtmidi_out_free(out);
    return ok;
}

WendStatus wend_midi_systems_list(const MidiSystems *systems, PortNames *names,
                                  WendDiagnostics *diagnostics)
{
    for (int i = 0; i < systems->api_count; i++) {
        if (!list_api(systems->apis[i], names)) {
            return wend_report_no_memory(diagnostics);
        }
    }
    return WEND_OK;
}

static bool connect_to(RtMidiOutPtr out, const char *wanted)
{
    char name[NAME_SIZE];
    for (unsigned i = 0; get_name(out, i, name); i++) {
        if (strcmp(name, wanted) == 0) {
            rtmidi_open_port(out, i, "out");
            return out->ok;
        }
    }
    return false;
}

static bool offer(RtMidiOutPtr out, const char *name)
{
    rtmidi_open_virtual_port(out, name);
    return out->ok;
}

WendStatus wend_wire_open(const MidiSystems *systems, const PortName *name, bool is_virtual,
                          Wire **wire, WendDiagnostics *diagnostics)
{
    Wire *made = calloc(1, sizeof *made);
    if (!made) {
        return wend_report_no_memory(diagnostics);
    }
    made->out = create_client(name->api, "wend");
    if (!made->out || !(is_virtual ? offer : connect_to)(made->out, name->text)) {
        wend_wire_close(made);
        return wend_report(diagnostics, WEND_ERROR_DEVICE, NULL,
                           is_virtual ? "cannot create the MIDI port \"%s\": try another name"
                                      : "cannot open the MIDI port \"%s\": check that it is still "
                                        "there and that no other program holds it",
                           name->text);
    }
    if (name->api == RTMIDI_API_UNIX_JACK) {
        made->jack = systems->jack;
        made->batch_cycle = wend_jack_cycle(made->jack);
        // A connection takes effect in a later cycle, and what is sent before is lost.
        wend_jack_await_delivery(made->jack, made->batch_cycle);
    }
    *wire = made;
    return WEND_OK;
}

void wend_wire_close(Wire *wire)
{
    if (!wire) {
        return;
    }
    if (wire->jack) {
        wend_jack_await_delivery(wire->jack, wend_jack_cycle(wire->jack));
    } else {
        wend_sleep(LINGER);
    }
    if (wire->out) {
        rtmidi_out_free(wire->out);
    }
    free(wire);
}

// Holds a full batch back until the one before it has been delivered.
static void pace(Wire *wire)
{
    if (++wire->batch_length == JACK_BATCH) {
        const uint32_t previous = wire->batch_cycle;
        wire->batch_cycle = wend_jack_cycle(wire->jack);
        wire->batch_length = 0;
        wend_jack_await_delivery(wire->jack, previous);
    }
}

void wend_wire_send(Wire *wire, MidiMessage message)
{
    if (wire->jack && wend_jack_is_lost(wire->jack)) {
        return;
    }
    if (rtmidi_out_send_message(wire->out, message.bytes, wend_midi_length(message)) != 0) {
        atomic_store(&wire->refused, true);
    }
    if (wire->jack) {
        pace(wire);
    }
}

const char *wend_wire_failure(const Wire *wire)
{
    if (wire->jack && wend_jack_is_lost(wire->jack)) {
        return "the JACK server has stopped";
    }
    return atomic_load(&wire->refused) ? "it refused a message" : NULL;
}
