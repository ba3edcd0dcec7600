// Stereo sound in memory, and measurements of it. Times are in seconds.
#ifndef TESTS_SOUND_H
#define TESTS_SOUND_H

#include <stddef.h>
#include <stdint.h>

enum {
    LEFT,
    RIGHT,
};

typedef struct Sound {
    float *samples; // interleaved
    size_t frames;
    uint32_t rate;
} Sound;

Sound sound_read(const char *path);
void sound_free(Sound *sound);

double sound_seconds(Sound sound);
double sound_rms(Sound sound, int channel, double from, double to);

// Of both channels. A sample that is not a number makes it infinite.
double sound_peak(Sound sound, double from, double to);

// The largest difference between the samples of two sounds of one length.
double sound_difference(Sound a, Sound b);

// When the first sample that is not zero comes.
double sound_onset(Sound sound);

// The frequency of a pure tone, from its zero crossings.
double sound_hz(Sound sound, double from, double to);

// The largest sample left when a steady tone of `hz` is cancelled. It measures clicks and steps.
double sound_roughness(Sound sound, double hz, double from, double to);

#endif
