// A SoundFont of pure sine waves, in which any click, wobble or wrong gain is easy to measure.
#ifndef TESTS_SINE_FONT_H
#define TESTS_SINE_FONT_H

#include <wend/font.h>

typedef struct SinePreset {
    int bank;
    int program;         // from 0
    int semitones;       // how far it is transposed, which tells presets apart
    double release_time; // seconds to fall by 96 dB after the note; 0 is 50 ms
} SinePreset;

typedef struct SineFont {
    unsigned char bytes[4096];
    size_t size;
} SineFont;

SineFont sine_font(const SinePreset *presets, int count);

// These fail the test if the font does not load. The plain one has a piano and a kit, in tune.
WendFont *sine_font_load(const SinePreset *presets, int count);
WendFont *sine_font_plain(void);

#endif
