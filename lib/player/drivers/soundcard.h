// The sound card where JACK does not run, through FluidSynth's audio drivers.
#ifndef WEND_PLAYER_DRIVERS_SOUNDCARD_H
#define WEND_PLAYER_DRIVERS_SOUNDCARD_H

#include "player/timeline.h"

#include <wend/diagnostics.h>

typedef struct Card Card;

// Opens the first sound system that works, and plays silence.
// Errors: DEVICE, MEMORY, UNSUPPORTED.
WendStatus wend_card_open(uint32_t sample_rate, Card **card, WendDiagnostics *diagnostics);

// It accepts null.
void wend_card_close(Card *card);

// The sound system's name, which is static.
const char *wend_card_name(const Card *card);

// Has `fill` supply the sound from now on. Call it once.
void wend_card_play(Card *card, FillFunc fill, void *user);

#endif
