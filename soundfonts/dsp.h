// Units, noise and filters.
#ifndef SOUNDFONTS_DSP_H
#define SOUNDFONTS_DSP_H

#include <stddef.h>
#include <stdint.h>

enum {
    MIDDLE_C = 60,
    LAST_KEY = 127,
};

typedef struct Signal {
    double *points;
    size_t length;
    double rate;
} Signal;

typedef enum Pass {
    LOW_PASS,
    HIGH_PASS,
} Pass;

double key_to_hz(double key);
double db_to_gain(double db);

// Every sound draws from its own sequence, so that editing one leaves the others as they were.
uint32_t seed_from(const char *name, int key);
double random_between(uint32_t *seed, double low, double high);

// Free the points with free().
Signal silence(size_t length, double rate);

// Noise between two frequencies, with an RMS of 1. Its end joins its start.
Signal band_noise(size_t length, double rate, double low_hz, double high_hz, uint32_t *seed);

// Two poles, with no resonance.
void filter(Signal *signal, Pass pass, double hz);

void amplify(Signal *signal, double gain);
double peak(const Signal *signal);
double rms(const Signal *signal);

#endif
