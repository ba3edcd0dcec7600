// Synthesises the drums and lays them out as the General MIDI kit.
#include "drums.h"
#include "font.h"

#include <math.h>
#include <stdlib.h>

enum {
    DRUM_BANK = 128,
    METAL_MODES = 150,
    REVERB_SEND = 60,     // tenths of a percent
    TOUCH_CENTS = 2400,   // soft hits are duller
    LONGEST_TIME = 8000,  // timecents
    CHOKE_SPEEDUP = 4000, // timecents
};

static const double fade_share = 0.35;
static const double lowest_hz = 25;

static double fall_per_point(double decay, double rate)
{
    return db_to_gain(-60 / (decay * rate));
}

static void add_ring(Signal *signal, const Ring *ring, const Glide *glide, double phase)
{
    const double fall = fall_per_point(ring->decay, signal->rate);
    const double settle = glide->seconds > 0 ? exp(-1 / (glide->seconds * signal->rate)) : 0;
    double excess = exp2(glide->octaves) - 1;
    double level = db_to_gain(ring->db);
    for (size_t i = 0; i < signal->length; i++) {
        signal->points[i] += level * sin(phase);
        phase += 2 * M_PI * ring->hz * (1 + excess) / signal->rate;
        excess *= settle;
        level *= fall;
    }
}

static void add_noise(Signal *signal, const Band *band, uint32_t *seed)
{
    Signal noise = band_noise(signal->length, signal->rate, band->low_hz, band->high_hz, seed);
    const double fall = fall_per_point(band->decay, signal->rate);
    double level = db_to_gain(band->db) * M_SQRT1_2; // the power of a ring of that level
    for (size_t i = 0; i < signal->length; i++) {
        signal->points[i] += level * noise.points[i];
        level *= fall;
    }
    free(noise.points);
}

static void add_metal(Signal *signal, const Band *band, uint32_t *seed)
{
    for (int i = 0; i < METAL_MODES; i++) {
        const double height = (i + random_between(seed, 0, 1)) / METAL_MODES;
        const Ring ring = {
            .hz = band->low_hz + height * (band->high_hz - band->low_hz),
            .db = band->db - 10 * log10(METAL_MODES) + random_between(seed, -6, 4),
            .decay = band->decay * (1 - 0.55 * height),
        };
        add_ring(signal, &ring, &(Glide){0}, random_between(seed, 0, 2 * M_PI));
    }
}

static double roll_level(const Roll *roll, double seconds)
{
    if (seconds >= roll->count * roll->gap) {
        return 1;
    }
    return db_to_gain(-60 * fmod(seconds, roll->gap) / roll->decay);
}

static void strike(Signal *signal, const Drum *drum)
{
    for (size_t i = 0; i < signal->length; i++) {
        const double seconds = (double)i / signal->rate;
        const double attack = seconds < drum->attack ? seconds / drum->attack : 1;
        signal->points[i] *= attack * roll_level(&drum->roll, seconds);
    }
}

static void saturate(Signal *signal, double drive)
{
    amplify(signal, drive / peak(signal));
    for (size_t i = 0; i < signal->length; i++) {
        signal->points[i] = tanh(signal->points[i]);
    }
}

// Removes any offset, fades to nothing and fills the range.
static void trim(Signal *signal)
{
    filter(signal, HIGH_PASS, lowest_hz);
    const size_t fade = (size_t)(fade_share * (double)signal->length);
    for (size_t i = 0; i < fade; i++) {
        signal->points[signal->length - 1 - i] *= sin(M_PI_2 * (double)i / (double)fade);
    }
    amplify(signal, 1 / peak(signal));
}

static int add_drum(Sf2 *font, const Drum *drum)
{
    Signal signal = silence((size_t)(drum->seconds * drum->rate), drum->rate);
    uint32_t seed = seed_from(drum->name, 0);
    for (int i = 0; i < MAX_RINGS && drum->rings[i].decay > 0; i++) {
        add_ring(&signal, &drum->rings[i], &drum->glide, 0);
    }
    for (int i = 0; i < MAX_BANDS && drum->noise[i].decay > 0; i++) {
        add_noise(&signal, &drum->noise[i], &seed);
    }
    if (drum->metal.decay > 0) {
        add_metal(&signal, &drum->metal, &seed);
    }
    strike(&signal, drum);
    if (drum->drive > 0) {
        saturate(&signal, drum->drive);
    }
    trim(&signal);
    const int sample = sf2_add_sample(font, &(Sample){drum->name, signal, 0, 0, MIDDLE_C});
    free(signal.points);
    return sample;
}

// A drum rings on after its note-off.
static void set_release(Level *zone, const KitKey *key)
{
    const int release = key->decay > 0 ? sf2_timecents(sf2_fall_time(key->decay)) : LONGEST_TIME;
    if (key->choke == 0) {
        sf2_set(zone, GEN_RELEASE, release);
        return;
    }
    // FluidSynth chokes a voice by replacing its release with one of nearly a second, which
    // leaves a hi-hat ringing. A modulator survives that, so part of the time is put in one.
    sf2_set(zone, GEN_CHOKE_GROUP, key->choke);
    sf2_set(zone, GEN_RELEASE, key->decay > 0 ? release + CHOKE_SPEEDUP : LONGEST_TIME);
    sf2_modulate(zone, FROM_KEY, GEN_RELEASE, -CHOKE_SPEEDUP * 128 / key->key);
}

static void add_key(Level *zone, const KitKey *key, int sample)
{
    sf2_begin_zone(zone, key->key, key->key);
    sf2_set(zone, GEN_ROOT_KEY, key->key - key->semitones);
    sf2_set_gain(zone, key->db);
    sf2_set(zone, GEN_PAN, (int)(500 * key->pan));
    sf2_set(zone, GEN_REVERB, REVERB_SEND);
    sf2_modulate(zone, FROM_SOFTNESS, GEN_CUTOFF, -TOUCH_CENTS);
    if (key->decay > 0) {
        sf2_set(zone, GEN_DECAY, sf2_timecents(sf2_fall_time(key->decay)));
        sf2_set(zone, GEN_SUSTAIN, 1000);
    }
    set_release(zone, key);
    sf2_set(zone, GEN_SAMPLE, sample);
}

void add_drum_kit(Sf2 *font)
{
    const int first_sample = add_drum(font, &drums[0]);
    for (size_t i = 1; i < drum_count; i++) {
        add_drum(font, &drums[i]);
    }
    const int instrument = sf2_begin_instrument(font, "kit");
    for (size_t i = 0; i < kit_size; i++) {
        add_key(&font->instruments, &kit[i], first_sample + kit[i].drum);
    }
    sf2_begin_preset(font, "Standard Kit", DRUM_BANK, 0);
    sf2_begin_zone(&font->presets, 0, LAST_KEY);
    sf2_set(&font->presets, GEN_INSTRUMENT, instrument);
}
