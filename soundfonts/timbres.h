// A timbre is a recipe for the samples that several programs share. Times and rates of decay are
// those of middle C; higher notes live faster. A field that is left out has no effect.
#ifndef SOUNDFONTS_TIMBRES_H
#define SOUNDFONTS_TIMBRES_H

#include <stdbool.h>

typedef enum TimbreId {
    PIANO,
    TINE,
    QUILL,
    NYLON,
    STEEL,
    SITAR,
    UPRIGHT,
    PICKUP,
    OVERDRIVE,
    GLOCK,
    VIBES,
    MARIMBA,
    XYLOPHONE,
    CHIME,
    KALIMBA,
    PAN,
    SKIN,
    DRAWBARS,
    PIPES,
    REED,
    VIOLIN,
    STRINGS,
    CHOIR,
    TRUMPET,
    MUTE,
    HORN,
    SAX,
    OBOE,
    BASSOON,
    CLARINET,
    FLUTE,
    PANPIPE,
    SINE,
    SAW,
    SQUARE,
    WHISTLE,
    HISS,
    CLAPPING,
    TIMBRE_COUNT,
} TimbreId;

enum {
    MAX_MODES = 9,
    MAX_FORMANTS = 3,
};

typedef struct Mode {
    double ratio; // to the note's frequency
    double db;
    double decay; // dB a second
} Mode;

// A resonance of the body, which stays where it is as the pitch moves.
typedef struct Formant {
    double hz;
    double octaves; // width
    double db;
} Formant;

// The noise of a hammer, a pick or a first breath.
typedef struct Knock {
    double db; // against the fundamental
    double low_hz, high_hz;
    double seconds; // to fall by 60 dB
} Knock;

// Endless noise in place of a tone.
typedef struct Noise {
    double low_hz, high_hz;
    double bursts; // a second; 0 is steady
} Noise;

typedef struct Timbre {
    const char *name;
    double onset;   // seconds in which the sound evolves, before it loops
    double loop;    // seconds; partials that are not harmonics are rounded to whole cycles of it
    bool dense;     // a sample for every 8 keys, not every 12
    bool unpitched; // one sample, whose pitch hardly follows the key

    // The partials: either a list,
    Mode modes[MAX_MODES];
    // or a harmonic series.
    double slope;     // dB lost an octave
    double tilt;      // added to the slope for each octave that the note is above middle C
    double even_db;   // for the even harmonics
    double position;  // where the string is struck, as a share of its length
    double stiffness; // sharpens the upper partials
    double decay;     // dB a second, for all partials
    double damping;   // more dB a second, for each kHz above the fundamental

    // What is done to either.
    double corner_hz; // above this, 12 dB more are lost an octave
    Formant formants[MAX_FORMANTS];
    double scatter;  // dB of irregularity among the overtones
    double bloom;    // seconds that the fundamental takes to speak; overtones take longer
    double beating;  // 0..1: how deeply the strings of one note interfere
    double ensemble; // cents by which the players of a section differ
    Knock knock;

    Noise noise;
} Timbre;

extern const Timbre timbres[TIMBRE_COUNT];

#endif
