// The names of MIDI ports, and finding one by a part of its name.
#ifndef WEND_PLAYER_PORT_NAMES_H
#define WEND_PLAYER_PORT_NAMES_H

#include "base/arena.h"

#include <wend/diagnostics.h>

// What to do when there is no port to play on.
#define NO_PORT_ADVICE "or render the song to a .mid file"

enum {
    PORT_NAME_SIZE = 512,
};

typedef enum MidiApi {
    MIDI_API_ALSA,
    MIDI_API_JACK,
    MIDI_API_WINDOWS,
    MIDI_API_OTHER, // CoreMIDI, or whatever else RtMidi has on this machine
    MIDI_API_COUNT,
} MidiApi;

typedef struct PortName {
    struct PortName *next;
    const char *text;
    MidiApi api; // the MIDI system that has it
} PortName;

// All zeros is an empty list.
typedef struct PortNames {
    Arena arena;
    PortName *first;
    PortName *last;
    bool are_inputs;
} PortNames;

// False if there is no memory.
bool wend_port_names_add(PortNames *names, const char *text, MidiApi api);

void wend_port_names_free(PortNames *names);

// Whether it is a bridge's copy in JACK of an ALSA port, while ALSA's own ports are among `names`.
bool wend_port_names_is_mirror(const PortNames *names, const PortName *name);

// Whether any name has `part` in it, in any letter case.
bool wend_port_names_match(const PortNames *names, const char *part);

// Sets `*found` to the port named `part`, or else to the only one with that in its name, in any
// letter case. Mirrors count only if nothing else matches. The error lists the names to choose
// from. Errors: DEVICE, ARGUMENT, MEMORY.
WendStatus wend_port_names_find(const PortNames *names, const char *part, const PortName **found,
                                WendDiagnostics *diagnostics);

bool wend_port_names_have(const PortNames *names, const char *text, MidiApi api);

// The port that was `lost`, if it is among those there are `now`. Systems put numbers in a name
// that change when a device is plugged in or a program is started again. A port that differs in
// those alone counts, unless it was there `before`, beside the lost one: that is a second device of
// the same kind.
const PortName *wend_port_names_recognise(const PortNames *now, const PortNames *before,
                                          const PortName *lost);

#endif
