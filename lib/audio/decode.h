// From a file to a tape: decoded, resampled and stretched.
#ifndef WEND_AUDIO_DECODE_H
#define WEND_AUDIO_DECODE_H

#include "audio/tape.h"

// Fills the samples of `tape`, which are zeros. Errors: INPUT (the file is damaged), MEMORY.
WendStatus wend_decode(AudioInput *input, Tape *tape);

#endif
