// The sound card, through FluidSynth's audio drivers.
#ifndef WEND_DEVICE_CARD_H
#define WEND_DEVICE_CARD_H

#include <wend/diagnostics.h>

typedef struct Card Card;

// Called on the audio thread for `frames` of interleaved stereo, of which the first will be heard
// at `heard_at` on the clock of wend_now().
typedef void (*CardFunc)(void *user, float *samples, uint32_t frames, double heard_at);

// Opens the first sound system that works, and plays silence. Errors: DEVICE, MEMORY.
WendStatus wend_card_open(uint32_t sample_rate, Card **card, WendDiagnostics *diagnostics);

// It accepts null.
void wend_card_close(Card *card);

// The rate that was asked for, or a JACK server's own.
uint32_t wend_card_sample_rate(const Card *card);

// The sound system's name, which is static.
const char *wend_card_name(const Card *card);

// Has `fill` supply the sound from now on. Call it once.
void wend_card_play(Card *card, CardFunc fill, void *user);

// Errors: DEVICE, if it asks for no more sound.
WendStatus wend_card_status(const Card *card, WendDiagnostics *diagnostics);

#endif
