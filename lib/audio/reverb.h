// A small room, mono in and stereo out. FluidSynth's own reverb allocates as it renders.
#ifndef WEND_AUDIO_REVERB_H
#define WEND_AUDIO_REVERB_H

#include "audio/block.h"

#include <stdbool.h>

#define REVERB_SECONDS 1.4 // for the low and middle range to fall by 60 dB

typedef struct Reverb Reverb;

// Null if there is no memory.
Reverb *wend_reverb_new(uint32_t sample_rate);
void wend_reverb_free(Reverb *reverb);

// Adds the reverberation of `send` to `mix`. False once it has died away.
bool wend_reverb_process(Reverb *reverb, const float send[BLOCK_FRAMES], Block *mix);

#endif
