// From a file to a sample: decoded and resampled.
#ifndef WEND_AUDIO_DECODE_H
#define WEND_AUDIO_DECODE_H

#include "audio/sample.h"

// Fills the data of `sample`, which is as long as the file. Errors: INPUT (the file is damaged),
// MEMORY.
WendStatus wend_decode(AudioInput *input, Sample *sample);

#endif
