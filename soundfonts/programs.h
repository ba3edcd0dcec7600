// A program is one or more layers, each a timbre shaped by the synth. Times and frequencies are
// those of middle C at velocity 96. A field that is left out has no effect.
#ifndef SOUNDFONTS_PROGRAMS_H
#define SOUNDFONTS_PROGRAMS_H

#include "timbres.h"

#include <stddef.h>

// In seconds. The last two are for a fall of 60 dB; with no decay, the note holds.
typedef struct Envelope {
    double attack, decay, release;
} Envelope;

// Opens the filter, then lets it close again.
typedef struct Sweep {
    double octaves, attack, decay;
} Sweep;

typedef struct Wave {
    double depth, hz;
} Wave;

typedef struct Layer {
    const char *name; // of a new program, or null for another layer of the last
    TimbreId timbre;
    Envelope envelope;
    double db;        // at most 0
    double sustain;   // dB at which the decay stops
    double cutoff;    // Hz, of the low-pass filter
    double touch;     // octaves that the filter opens over the range of velocities
    double resonance; // dB
    Sweep sweep;
    double bend;      // cents that the sweep adds to the pitch
    Wave vibrato;     // cents
    Wave tremolo;     // dB
    double chorus;    // cents by which two quieter copies, left and right, are detuned
    double semitones; // downward only, or the samples would alias
} Layer;

// In General MIDI order.
extern const Layer layers[];
extern const size_t layer_count;

#endif
