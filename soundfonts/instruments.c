// Spreads each timbre over the keyboard, as samples of equal loudness.
#include "font.h"
#include "tone.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    // The keys below and above these share a sample each.
    FIRST_SPLIT = 36,
    LAST_SPLIT = 108,
    UNPITCHED_CENTS_PER_KEY = 18,
    POINTS_AFTER_LOOP = 8, // for the synth's interpolation to read
};

// Below half of 44.1 kHz, with room for a bend of a tone.
static const double highest_hz = 19000;
static const double loudness_db = -12;
static const double loudness_seconds = 0.25;

// Carries on round the loop, for `length` points in all.
static Signal play(const Tone *tone, size_t length)
{
    const Signal *source = &tone->signal;
    Signal signal = silence(length, source->rate);
    for (size_t i = 0, next = 0; i < length; i++) {
        signal.points[i] = source->points[next];
        next = next + 1 < source->length ? next + 1 : tone->loop_start;
    }
    return signal;
}

static void set_loudness(Tone *tone, int key)
{
    // At equal power, high notes would seem louder.
    const double treble_db = -2.5 * fmax(key - 66, 0) / 12;
    Signal start = play(tone, (size_t)(loudness_seconds * tone->signal.rate));
    const double gain = db_to_gain(loudness_db + treble_db) / rms(&start);
    amplify(&tone->signal, fmin(gain, 1 / peak(&tone->signal)));
    free(start.points);
}

static void add_zone(Sf2 *font, const Timbre *timbre, int low_key, int root_key, int high_key)
{
    const int cents_per_key = timbre->unpitched ? UNPITCHED_CENTS_PER_KEY : 100;
    const double stretch = exp2((high_key - root_key) * cents_per_key / 1200.0);
    Tone tone = make_tone(timbre, root_key, highest_hz / stretch);
    set_loudness(&tone, root_key);

    char name[32];
    snprintf(name, sizeof name, "%s %d", timbre->name, root_key);
    Signal signal = play(&tone, tone.signal.length + POINTS_AFTER_LOOP);
    const Sample sample = {name, signal, tone.loop_start, tone.signal.length, root_key};

    Level *zone = &font->instruments;
    sf2_begin_zone(zone, low_key, high_key);
    sf2_set(zone, GEN_LOOP, 1);
    sf2_set(zone, GEN_CENTS_PER_KEY, cents_per_key);
    sf2_set(zone, GEN_SAMPLE, sf2_add_sample(font, &sample));
    free(signal.points);
    free(tone.signal.points);
}

static void add_instrument(Sf2 *font, const Timbre *timbre)
{
    sf2_begin_instrument(font, timbre->name);
    if (timbre->unpitched) {
        add_zone(font, timbre, 0, MIDDLE_C, LAST_KEY);
        return;
    }
    const int span = timbre->dense ? 8 : 12;
    add_zone(font, timbre, 0, FIRST_SPLIT - 5, FIRST_SPLIT - 1);
    for (int key = FIRST_SPLIT; key < LAST_SPLIT; key += span) {
        add_zone(font, timbre, key, key + span / 2, key + span - 1);
    }
    add_zone(font, timbre, LAST_SPLIT, LAST_SPLIT + 6, LAST_KEY);
}

void add_instruments(Sf2 *font)
{
    for (int i = 0; i < TIMBRE_COUNT; i++) {
        add_instrument(font, &timbres[i]);
    }
}
