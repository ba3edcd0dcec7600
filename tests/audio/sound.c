#include "sound.h"

#include <check.h>
#include <sndfile.h>

#include <math.h>
#include <stdlib.h>

Sound sound_read(const char *path)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    ck_assert_msg(file, "%s: %s", path, sf_strerror(NULL));
    ck_assert_int_eq(info.channels, 2);
    Sound sound = {calloc((size_t)info.frames + 1, 2 * sizeof(float)), 0,
                   (uint32_t)info.samplerate};
    sound.frames = (size_t)sf_readf_float(file, sound.samples, info.frames);
    sf_close(file);
    return sound;
}

void sound_free(Sound *sound)
{
    free(sound->samples);
    *sound = (Sound){0};
}

double sound_seconds(Sound sound)
{
    return (double)sound.frames / sound.rate;
}

static size_t frame_at(Sound sound, double seconds)
{
    return (size_t)fmin(round(seconds * sound.rate), (double)sound.frames);
}

double sound_rms(Sound sound, int channel, double from, double to)
{
    const size_t first = frame_at(sound, from);
    const size_t end = frame_at(sound, to);
    ck_assert_uint_lt(first, end);
    double sum = 0;
    for (size_t i = first; i < end; i++) {
        sum += (double)sound.samples[2 * i + channel] * sound.samples[2 * i + channel];
    }
    return sqrt(sum / (double)(end - first));
}

static double widen(double peak, double value)
{
    return isnan(value) ? INFINITY : fmax(peak, fabs(value));
}

double sound_peak(Sound sound, double from, double to)
{
    const size_t first = frame_at(sound, from);
    const size_t end = frame_at(sound, to);
    ck_assert_uint_lt(first, end);
    double peak = 0;
    for (size_t i = 2 * first; i < 2 * end; i++) {
        peak = widen(peak, sound.samples[i]);
    }
    return peak;
}

double sound_difference(Sound a, Sound b)
{
    ck_assert_uint_eq(a.frames, b.frames);
    double peak = 0;
    for (size_t i = 0; i < 2 * a.frames; i++) {
        peak = widen(peak, a.samples[i] - b.samples[i]);
    }
    return peak;
}

double sound_onset(Sound sound)
{
    size_t frame = 0;
    while (frame < sound.frames && sound.samples[2 * frame] == 0) {
        frame++;
    }
    return (double)frame / sound.rate;
}

double sound_hz(Sound sound, double from, double to)
{
    double first = 0;
    double last = 0;
    int crossings = 0;
    for (size_t i = frame_at(sound, from); i + 1 < frame_at(sound, to); i++) {
        const double now = sound.samples[2 * i];
        const double next = sound.samples[2 * i + 2];
        if (now < 0 && next >= 0) {
            last = (double)i + now / (now - next);
            first = crossings++ ? first : last;
        }
    }
    ck_assert_int_gt(crossings, 1);
    return (crossings - 1) / (last - first) * sound.rate;
}

double sound_roughness(Sound sound, double hz, double from, double to)
{
    // Each sample of a sine is this much of the one before, less the one before that.
    const double factor = 2 * cos(2 * M_PI * hz / sound.rate);
    double peak = 0;
    for (size_t i = frame_at(sound, from); i + 2 < frame_at(sound, to); i++) {
        const float *at = &sound.samples[2 * i];
        peak = widen(peak, at[4] - factor * at[2] + at[0]);
    }
    return peak;
}
