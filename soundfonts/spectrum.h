// The partials of one note of a timbre.
#ifndef SOUNDFONTS_SPECTRUM_H
#define SOUNDFONTS_SPECTRUM_H

#include "timbres.h"

#include <stddef.h>

enum {
    MAX_OVERTONES = 128,
    PLAYERS = 4, // in an ensemble
};

// A partial is judged by its level after this long.
#define ATTACK_SECONDS 0.03

typedef struct Partial {
    double ratio; // to the note's frequency
    double gain;
    double phase;
    double decay; // dB a second
    double rise;  // seconds
    double beat_hz, beat_depth;
} Partial;

typedef struct Spectrum {
    double hz;
    size_t count;
    Partial partials[1 + MAX_OVERTONES * PLAYERS]; // the fundamental first, with a gain of 1
} Spectrum;

// How many times faster than middle C a note evolves.
double pace_at(double hz);

// Leaves out what is too faint to hear, and overtones above `limit_hz`.
void make_spectrum(Spectrum *spectrum, const Timbre *timbre, int key, double limit_hz);

#endif
