// The names in the General MIDI standard, and the short ones that people use.
#ifndef WEND_THEORY_GENERAL_MIDI_H
#define WEND_THEORY_GENERAL_MIDI_H

#include "base/name_match.h"

// These give an instrument (1..128) or a drum's key. Otherwise they return NOT_FOUND, and `name`
// has the nearest.
int32_t wend_instrument_find(Nearest *name);
int32_t wend_drum_find(Nearest *name);

// The value that a General MIDI synth starts a controller with.
int32_t wend_controller_default(int32_t number);

#endif
