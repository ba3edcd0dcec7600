// The SoundFont 2.01 file format. A preset's zones play instruments; an instrument's play samples.
#ifndef SOUNDFONTS_SF2_H
#define SOUNDFONTS_SF2_H

#include "bytes.h"
#include "dsp.h"

// The format's numbers for the settings that this font uses.
typedef enum Generator {
    GEN_VIBRATO_TO_PITCH = 6,
    GEN_SWEEP_TO_PITCH = 7,
    GEN_CUTOFF = 8,
    GEN_RESONANCE = 9,
    GEN_SWEEP_TO_CUTOFF = 11,
    GEN_LFO_TO_VOLUME = 13,
    GEN_REVERB = 16,
    GEN_PAN = 17,
    GEN_LFO_RATE = 22,
    GEN_VIBRATO_DELAY = 23,
    GEN_VIBRATO_RATE = 24,
    GEN_SWEEP_ATTACK = 26,
    GEN_SWEEP_DECAY = 28,
    GEN_SWEEP_SUSTAIN = 29,
    GEN_SWEEP_RELEASE = 30,
    GEN_ATTACK = 34,
    GEN_DECAY = 36,
    GEN_SUSTAIN = 37,
    GEN_RELEASE = 38,
    GEN_KEY_TO_DECAY = 40,
    GEN_INSTRUMENT = 41,
    GEN_KEYS = 43,
    GEN_ATTENUATION = 48,
    GEN_SEMITONES = 51,
    GEN_CENTS = 52,
    GEN_SAMPLE = 53,
    GEN_LOOP = 54,
    GEN_CENTS_PER_KEY = 56,
    GEN_CHOKE_GROUP = 57,
    GEN_ROOT_KEY = 58,
} Generator;

// What a modulator follows.
typedef enum Source {
    FROM_KEY = 0x003,           // 0 to 1
    FROM_KEY_AROUND_64 = 0x203, // -1 to 1
    FROM_SOFTNESS = 0x102,      // 1 to 0 as the velocity rises
} Source;

// Presets, or instruments: the two have the same tables.
typedef struct Level {
    Bytes headers, zones, modulators, generators;
} Level;

typedef struct Sf2 {
    Level presets, instruments;
    Bytes sample_headers, points;
} Sf2;

typedef struct Sample {
    const char *name;
    Signal signal;               // -1..1
    size_t loop_start, loop_end; // the end is the first point after the loop
    int root_key;
} Sample;

// These two return the index by which a zone names the new thing.
int sf2_add_sample(Sf2 *font, const Sample *sample);
int sf2_begin_instrument(Sf2 *font, const char *name);
void sf2_begin_preset(Sf2 *font, const char *name, int bank, int program);

// Starts a zone of the latest preset or instrument. GEN_INSTRUMENT or GEN_SAMPLE must end it.
void sf2_begin_zone(Level *level, int low_key, int high_key);
void sf2_set(Level *level, Generator generator, int amount);
void sf2_set_gain(Level *level, double db);

// Adds `amount` times the source to a setting of the zone.
void sf2_modulate(Level *level, Source source, Generator generator, int amount);

int sf2_timecents(double seconds);

// The time for an envelope that is to fall by 60 dB in `seconds`.
double sf2_fall_time(double seconds);

// Frees the font and returns its file.
Bytes sf2_finish(Sf2 *font);

#endif
