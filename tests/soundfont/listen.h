// Plays the built-in font on a plain FluidSynth, and measures what comes out.
#ifndef TESTS_SOUNDFONT_LISTEN_H
#define TESTS_SOUNDFONT_LISTEN_H

#include <stddef.h>

enum {
    RATE = 44100,
    DRUM_KIT = 128, // in place of a program, 0..127
    USUAL_VELOCITY = 96,
};

// Mono. It lasts until the next call of listen_for().
typedef struct Sound {
    const float *points;
    size_t length;
} Sound;

// A test case's fixture.
void open_synth(void);
void close_synth(void);

// Silences the synth, then starts one note.
void play(int program, int key, int velocity);

// These act on the program that was last played.
void note_on(int key, int velocity);
void note_off(int key);

Sound listen_for(double seconds);
Sound part_of(Sound sound, double from_seconds, double to_seconds);

double key_hz(int key);
double level_db(Sound sound);
double loudest_db(Sound sound, double window_seconds);
double level_db_at(Sound sound, double hz);

// How sharp the partial nearest `hz` is, on average.
double cents_from(Sound sound, double hz);

// The largest second difference, which a click makes stand out.
double sharpest_corner(Sound sound);

#endif
