#include "listen.h"

#include <check.h>
#include <complex.h>
#include <fluidsynth.h>
#include <math.h>

enum {
    MAX_FRAMES = 4 * RATE,
    DRUM_CHANNEL = 9,
};

static fluid_settings_t *settings;
static fluid_synth_t *synth;
static int channel;

void open_synth(void)
{
    settings = new_fluid_settings();
    fluid_settings_setnum(settings, "synth.sample-rate", RATE);
    fluid_settings_setnum(settings, "synth.gain", 1);
    fluid_settings_setint(settings, "synth.reverb.active", 0);
    fluid_settings_setint(settings, "synth.chorus.active", 0);
    fluid_settings_setint(settings, "synth.lock-memory", 0);
    synth = new_fluid_synth(settings);
    ck_assert_int_ne(fluid_synth_sfload(synth, FONT_PATH, 1), FLUID_FAILED);
}

void close_synth(void)
{
    delete_fluid_synth(synth);
    delete_fluid_settings(settings);
}

void play(int program, int key, int velocity)
{
    fluid_synth_all_sounds_off(synth, -1);
    listen_for(0.005);

    // Unlike a program change, this has no fallback for a missing preset.
    channel = program == DRUM_KIT ? DRUM_CHANNEL : 0;
    const int font = fluid_sfont_get_id(fluid_synth_get_sfont(synth, 0));
    const int bank = program == DRUM_KIT ? 128 : 0;
    ck_assert_int_eq(fluid_synth_program_select(synth, channel, font, bank, program % 128),
                     FLUID_OK);
    note_on(key, velocity);
}

void note_on(int key, int velocity)
{
    fluid_synth_noteon(synth, channel, key, velocity);
}

void note_off(int key)
{
    fluid_synth_noteoff(synth, channel, key);
}

Sound listen_for(double seconds)
{
    static float left[MAX_FRAMES];
    static float right[MAX_FRAMES];
    const int frames = (int)fmin(seconds * RATE, MAX_FRAMES);
    fluid_synth_write_float(synth, frames, left, 0, 1, right, 0, 1);
    for (int i = 0; i < frames; i++) {
        left[i] = (left[i] + right[i]) / 2;
    }
    return (Sound){left, (size_t)frames};
}

Sound part_of(Sound sound, double from_seconds, double to_seconds)
{
    const size_t from = (size_t)(from_seconds * RATE);
    const size_t to = (size_t)fmin(to_seconds * RATE, (double)sound.length);
    return (Sound){sound.points + from, to - from};
}

double key_hz(int key)
{
    return 440 * exp2((key - 69) / 12.0);
}

double level_db(Sound sound)
{
    double power = 1e-20;
    for (size_t i = 0; i < sound.length; i++) {
        power += sound.points[i] * sound.points[i];
    }
    return 10 * log10(power / (double)sound.length);
}

double loudest_db(Sound sound, double window_seconds)
{
    const size_t window = (size_t)(window_seconds * RATE);
    double loudest = -INFINITY;
    for (size_t at = 0; at + window <= sound.length; at += window / 2) {
        loudest = fmax(loudest, level_db((Sound){sound.points + at, window}));
    }
    return loudest;
}

// From 0 up to 1 and back.
static double bump(size_t position, size_t length)
{
    const double share = ((double)position + 0.5) / (double)length;
    const double parabola = 4 * share * (1 - share);
    return parabola * parabola * parabola;
}

static double complex partial_at(Sound sound, double hz)
{
    const double complex turn = cexp(-2 * M_PI * I * hz / RATE);
    double complex probe = 1;
    double complex sum = 0;
    for (size_t i = 0; i < sound.length; i++) {
        sum += probe * (sound.points[i] * bump(i, sound.length));
        probe *= turn;
    }
    return sum / (double)sound.length;
}

double level_db_at(Sound sound, double hz)
{
    return 20 * log10(cabs(partial_at(sound, hz)) + 1e-20);
}

// By how far its phase drifts from each window to the next.
double cents_from(Sound sound, double hz)
{
    const size_t window = (size_t)(16 * RATE / hz);
    const size_t hop = window / 3;
    const size_t hops = (sound.length - window) / hop;
    const double complex expected = cexp(2 * M_PI * I * hz * (double)hop / RATE);
    double complex previous = partial_at((Sound){sound.points, window}, hz);
    double complex drift = 0;
    for (size_t i = 0; i < hops; i++) {
        const double complex next = partial_at((Sound){sound.points + (i + 1) * hop, window}, hz);
        drift += next * conj(previous * expected) * bump(i, hops);
        previous = next;
    }
    return 1200 * log2(1 + carg(drift) * RATE / (2 * M_PI * (double)hop * hz));
}

double sharpest_corner(Sound sound)
{
    double sharpest = 0;
    for (size_t i = 2; i < sound.length; i++) {
        const double corner = sound.points[i] - 2.0 * sound.points[i - 1] + sound.points[i - 2];
        sharpest = fmax(sharpest, fabs(corner));
    }
    return sharpest;
}
