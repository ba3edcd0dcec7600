#include "dsp.h"

#include "bytes.h"

#include <math.h>
#include <string.h>

double key_to_hz(double key)
{
    return 440 * exp2((key - 69) / 12);
}

double db_to_gain(double db)
{
    return pow(10, db / 20);
}

uint32_t seed_from(const char *name, int key)
{
    uint32_t seed = (uint32_t)key;
    for (; *name; name++) {
        seed = (seed ^ (unsigned char)*name) * 16777619U;
    }
    return seed;
}

double random_between(uint32_t *seed, double low, double high)
{
    *seed = *seed * 1664525U + 1013904223U;
    return low + (high - low) * (*seed / (UINT32_MAX + 1.0));
}

Signal silence(size_t length, double rate)
{
    return (Signal){allocate(length, sizeof(double)), length, rate};
}

void filter(Signal *signal, Pass pass, double hz)
{
    const double k = tan(M_PI * hz / signal->rate);
    const double scale = 1 / (1 + M_SQRT2 * k + k * k);
    const double outer = pass == LOW_PASS ? k * k * scale : scale;
    const double middle = pass == LOW_PASS ? 2 * outer : -2 * outer;
    const double feedback1 = 2 * (k * k - 1) * scale;
    const double feedback2 = (1 - M_SQRT2 * k + k * k) * scale;
    double state1 = 0;
    double state2 = 0;
    for (size_t i = 0; i < signal->length; i++) {
        const double in = signal->points[i];
        const double out = outer * in + state1;
        state1 = middle * in - feedback1 * out + state2;
        state2 = outer * in - feedback2 * out;
        signal->points[i] = out;
    }
}

Signal band_noise(size_t length, double rate, double low_hz, double high_hz, uint32_t *seed)
{
    // The same noise twice: in the second copy the filters have settled, so it is periodic.
    Signal noise = silence(2 * length, rate);
    for (size_t i = 0; i < length; i++) {
        noise.points[i] = noise.points[length + i] = random_between(seed, -1, 1);
    }
    filter(&noise, HIGH_PASS, low_hz);
    filter(&noise, LOW_PASS, high_hz);
    filter(&noise, LOW_PASS, high_hz);
    memcpy(noise.points, noise.points + length, length * sizeof(double));
    noise.length = length;
    amplify(&noise, 1 / rms(&noise));
    return noise;
}

void amplify(Signal *signal, double gain)
{
    for (size_t i = 0; i < signal->length; i++) {
        signal->points[i] *= gain;
    }
}

double peak(const Signal *signal)
{
    double highest = 0;
    for (size_t i = 0; i < signal->length; i++) {
        highest = fmax(highest, fabs(signal->points[i]));
    }
    return highest;
}

double rms(const Signal *signal)
{
    double sum = 0;
    for (size_t i = 0; i < signal->length; i++) {
        sum += signal->points[i] * signal->points[i];
    }
    return sqrt(sum / (double)signal->length);
}
