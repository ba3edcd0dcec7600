// MIDI ports through RtMidi. `api` is its number for a system, which must be running.
#ifndef WEND_PLAYER_RTMIDI_H
#define WEND_PLAYER_RTMIDI_H

#include "player/drivers/jack.h"

#include <rtmidi_c.h>

// A client that lists a system's inputs or its outputs; or null.
RtMidiPtr wend_rtmidi_lister_open(int api, bool inputs);

// It accepts null.
void wend_rtmidi_lister_close(RtMidiPtr lister, bool inputs);

// False if there is no memory.
bool wend_rtmidi_list(RtMidiPtr lister, int api, PortNames *names);

// Null if it cannot be opened. `jack`, which watches the server, is for a port of JACK's.
MidiConnection *wend_rtmidi_open(const MidiConnectionConfig *config, Jack *jack);

#endif
