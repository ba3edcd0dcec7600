// Additive synthesis. Each partial makes a whole number of cycles in the loop, and its level
// coasts to a halt where the loop starts, so the join is exact and needs no crossfade.
#include "tone.h"

#include "spectrum.h"

#include <math.h>
#include <stdlib.h>

enum {
    LOWEST_RATE = 5000,
    SHORTEST_LOOP = 48,  // points
    SHORTEST_ONSET = 16, // points; the format wants some before a loop
    ENVELOPE_STEP = 8,   // points between exact levels
    FEWEST_CYCLES = 16,  // in a loop that has inharmonic partials
};

static const double image_db = -45;

// A synth's cubic interpolation gives each partial a false image, of about 4 (hz / rate)^3 times
// its gain. This is the lowest rate that keeps their sum down to image_db.
static double lowest_clean_rate(const Spectrum *spectrum)
{
    double power = 0;
    double images = 0;
    double rate = LOWEST_RATE;
    for (size_t i = 0; i < spectrum->count; i++) {
        const Partial *partial = &spectrum->partials[i];
        const double hz = partial->ratio * spectrum->hz;
        const double gain = partial->gain * db_to_gain(-partial->decay * ATTACK_SECONDS);
        power += gain * gain;
        images += pow(4 * gain * hz * hz * hz, 2);
        rate = fmax(rate, 2.2 * hz);
    }
    return fmax(rate, cbrt(sqrt(images / power) / db_to_gain(image_db)));
}

// Cycles of the fundamental.
static double cycles_in_loop(const Timbre *timbre, const Spectrum *spectrum, double period)
{
    for (size_t i = 0; i < spectrum->count; i++) {
        if (fmod(spectrum->partials[i].ratio, 1) > 0) {
            return fmax(round(timbre->loop * spectrum->hz / pace_at(spectrum->hz)), FEWEST_CYCLES);
        }
    }
    return ceil(SHORTEST_LOOP / period);
}

static double level_at(const Partial *partial, const Tone *tone, size_t point)
{
    if (tone->loop_start == SHORTEST_ONSET) {
        return partial->gain;
    }
    const double progress = fmin((double)point / (double)tone->loop_start, 1);
    const double onset = (double)tone->loop_start / tone->signal.rate;
    const double age = onset * (progress - progress * progress * progress / 3);
    const double beat = sin(M_PI * partial->beat_hz * age);
    return partial->gain * db_to_gain(-partial->decay * age) * (1 - exp(-age / partial->rise)) *
           (1 - partial->beat_depth * beat * beat);
}

static void add_partial(Tone *tone, const Partial *partial, double radians_per_point)
{
    // sin(x + d) = 2 cos(d) sin(x) - sin(x - d)
    const double twice_cosine = 2 * cos(radians_per_point);
    double previous = sin(partial->phase - radians_per_point);
    double current = sin(partial->phase);
    double level = level_at(partial, tone, 0);
    double step = 0;
    for (size_t i = 0; i < tone->signal.length; i++) {
        if (i % ENVELOPE_STEP == 0 && i <= tone->loop_start) {
            step = (level_at(partial, tone, i + ENVELOPE_STEP) - level) / ENVELOPE_STEP;
        }
        tone->signal.points[i] += level * current;
        const double next = twice_cosine * current - previous;
        previous = current;
        current = next;
        level += step;
    }
}

static void add_knock(Tone *tone, const Timbre *timbre, int key, double limit_hz)
{
    const Knock *knock = &timbre->knock;
    const double rate = tone->signal.rate;
    const double high_hz = fmin(knock->high_hz, fmin(0.3 * rate, 0.5 * limit_hz));
    uint32_t seed = seed_from(timbre->name, key);
    Signal noise = band_noise(tone->loop_start, rate, knock->low_hz, high_hz, &seed);
    for (size_t i = 0; i < noise.length; i++) {
        const double seconds = (double)i / rate;
        const double window = cos(M_PI_2 * (double)i / (double)noise.length);
        const double level = db_to_gain(knock->db - 60 * seconds / knock->seconds);
        tone->signal.points[i] += noise.points[i] * level * window * window;
    }
    free(noise.points);
}

static Tone make_partials(const Timbre *timbre, int key, double limit_hz)
{
    Spectrum spectrum;
    make_spectrum(&spectrum, timbre, key, limit_hz);

    // With a whole number of points in a period, the rate alone sets the pitch, to 0.2 cent.
    const double period = ceil(lowest_clean_rate(&spectrum) / spectrum.hz);
    const double rate = round(period * spectrum.hz);
    const double cycles = cycles_in_loop(timbre, &spectrum, period);
    const double steps = ceil(timbre->onset / pace_at(spectrum.hz) * rate / ENVELOPE_STEP);

    Tone tone = {.loop_start = SHORTEST_ONSET + (size_t)steps * ENVELOPE_STEP};
    tone.signal = silence(tone.loop_start + (size_t)(cycles * period), rate);
    for (size_t i = 0; i < spectrum.count; i++) {
        const Partial *partial = &spectrum.partials[i];
        add_partial(&tone, partial, 2 * M_PI * round(partial->ratio * cycles) / (cycles * period));
    }
    if (timbre->knock.seconds > 0) {
        add_knock(&tone, timbre, key, limit_hz);
    }
    return tone;
}

// Shapes a loop of noise into sharp bursts at random times.
static void chop(Signal *loop, double bursts_per_second, uint32_t *seed)
{
    const double fall = db_to_gain(-60 / (0.06 * loop->rate));
    const uint32_t first_seed = *seed;
    double level = 0;
    for (int pass = 0; pass < 2; pass++) { // the first finds the level at which the loop ends
        *seed = first_seed;
        for (size_t i = 0; i < loop->length; i++) {
            level *= fall;
            if (random_between(seed, 0, loop->rate) < bursts_per_second) {
                level = fmax(level, random_between(seed, 0.3, 1));
            }
            loop->points[i] *= pass ? 0.12 + level : 1;
        }
    }
}

static Tone make_noise(const Timbre *timbre)
{
    const Noise *noise = &timbre->noise;
    const double rate = 3 * noise->high_hz;
    const size_t length = (size_t)(timbre->loop * rate);
    uint32_t seed = seed_from(timbre->name, 0);
    Signal loop = band_noise(length, rate, noise->low_hz, noise->high_hz, &seed);
    if (noise->bursts > 0) {
        chop(&loop, noise->bursts, &seed);
    }
    const Tone tone = {silence(SHORTEST_ONSET + length, rate), SHORTEST_ONSET};
    for (size_t i = 0; i < tone.signal.length; i++) {
        tone.signal.points[i] = loop.points[i % length];
    }
    free(loop.points);
    return tone;
}

Tone make_tone(const Timbre *timbre, int key, double limit_hz)
{
    return timbre->noise.high_hz > 0 ? make_noise(timbre) : make_partials(timbre, key, limit_hz);
}
