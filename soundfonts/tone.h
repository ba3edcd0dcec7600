// One looped sample of a timbre.
#ifndef SOUNDFONTS_TONE_H
#define SOUNDFONTS_TONE_H

#include "dsp.h"
#include "timbres.h"

typedef struct Tone {
    Signal signal; // the onset, then one pass of the loop
    size_t loop_start;
} Tone;

// Has nothing above `limit_hz` but its fundamental. Free the signal's points with free().
Tone make_tone(const Timbre *timbre, int key, double limit_hz);

#endif
