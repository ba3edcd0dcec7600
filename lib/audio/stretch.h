// Changing the length of a sample, but not its pitch. It is built only with WEND_HAVE_STRETCH.
#ifndef WEND_AUDIO_STRETCH_H
#define WEND_AUDIO_STRETCH_H

#include "audio/sample.h"

// Fills `sample` from `unstretched`, whose data may lie at the end of the same buffer. The two
// share one list of attacks, which is moved to the new times. False if there is no memory, or
// `progress` is cancelled.
bool wend_stretch(const Sample *unstretched, Sample *sample, DecodeProgress *progress);

#endif
