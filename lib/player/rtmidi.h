// The portable MIDI back end.
#ifndef WEND_PLAYER_RTMIDI_H
#define WEND_PLAYER_RTMIDI_H

#include "player/drivers/jack.h"

// Sets a back end for each system that works now, and returns how many. JACK is one of them only if
// `jack` is given, which then lists its ports, watches its server and must outlive it. ALSA is one
// only `with_alsa`.
int wend_rtmidi_open(Jack *jack, bool with_alsa, MidiBackend *backends[MIDI_API_COUNT]);

#endif
