// The MIDI back end for ALSA's sequencer. Unlike RtMidi's, it notices a connection that is cut and
// a listener that has stopped reading, and it leaves the timing to a queue in the kernel.
#ifndef WEND_PLAYER_ALSA_SEQUENCER_H
#define WEND_PLAYER_ALSA_SEQUENCER_H

#include "player/midi_backend.h"

// Null if there is no sequencer.
MidiBackend *wend_alsa_sequencer_open(void);

#endif
