// The sound card where JACK does not run, through FluidSynth's audio drivers.
#ifndef WEND_PLAYER_DRIVERS_SOUNDCARD_H
#define WEND_PLAYER_DRIVERS_SOUNDCARD_H

#include "player/timeline.h"

#include <wend/diagnostics.h>

typedef struct Soundcard Soundcard;

// Opens the first sound system that works, and plays silence.
// Errors: DEVICE, MEMORY, UNSUPPORTED.
WendStatus wend_soundcard_open(uint32_t sample_rate, Soundcard **card,
                               WendDiagnostics *diagnostics);

// It accepts null.
void wend_soundcard_close(Soundcard *card);

// The sound system's name, which is static.
const char *wend_soundcard_name(const Soundcard *card);

// Has `fill` supply the sound from now on. Call it once.
void wend_soundcard_play(Soundcard *card, FillFunc fill, void *user);

#endif
