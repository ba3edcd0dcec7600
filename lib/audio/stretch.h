// Changing the length of a tape, but not its pitch.
#ifndef WEND_AUDIO_STRETCH_H
#define WEND_AUDIO_STRETCH_H

#include "audio/sample.h"

// Fills the tape from `plain`, whose samples may be the last of the same memory as the tape's own,
// or all of it. The two share their attacks, which it moves. False if there is no memory.
bool wend_stretch(const Sample *plain, Sample *tape);

#endif
