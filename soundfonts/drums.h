// Drums are recipes for one-shot samples; the kit tunes them and gives them keys.
#ifndef SOUNDFONTS_DRUMS_H
#define SOUNDFONTS_DRUMS_H

#include <stddef.h>

enum {
    MAX_RINGS = 5,
    MAX_BANDS = 3,
};

// Here a decay is the seconds that a fall of 60 dB takes.
typedef struct Ring {
    double hz, db, decay;
} Ring;

typedef struct Band {
    double low_hz, high_hz, db, decay;
} Band;

// The rings start sharp, or flat, and settle.
typedef struct Glide {
    double octaves, seconds;
} Glide;

// The drum is hit again, as by several hands or along the ridges of a gourd.
typedef struct Roll {
    int count;
    double gap;   // seconds
    double decay; // of each hit but the last
} Roll;

typedef struct Drum {
    const char *name;
    double seconds;
    double rate;
    double attack; // seconds
    Ring rings[MAX_RINGS];
    Glide glide;
    Band noise[MAX_BANDS];
    Band metal; // many unrelated modes, of which the high die first
    Roll roll;
    double drive; // rounds off the peaks, which makes the drum louder
} Drum;

typedef struct KitKey {
    int key;
    int drum;  // an index into `drums`
    double db; // at most 0
    int semitones;
    int choke;    // a key silences the others that have the same number
    double pan;   // -1..1
    double decay; // shortens the sample
} KitKey;

extern const Drum drums[];
extern const size_t drum_count;
extern const KitKey kit[];
extern const size_t kit_size;

#endif
