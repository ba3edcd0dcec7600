#include "spectrum.h"

#include "dsp.h"

#include <math.h>

static const double faintest_db = -50;
static const double strongest_overtone_db = -3; // so that the pitch is never in doubt
static const double shortest_rise = 0.0005;

static double octaves_above_middle_c(double hz)
{
    return log2(hz / key_to_hz(MIDDLE_C));
}

double pace_at(double hz)
{
    // Bass notes are held back, and the top octaves hurried, to keep their samples short.
    const double octaves = octaves_above_middle_c(hz);
    return exp2(0.5 * fmax(octaves, 0) + 0.8 * fmax(octaves - 2, 0));
}

// A string lacks the harmonics that have a node where it is struck; a real one, not quite.
static double position_db(double position, int harmonic)
{
    return 20 * log10(0.08 + fabs(sin(M_PI * position * harmonic)));
}

static Mode series_mode(const Timbre *timbre, double hz, int harmonic)
{
    const double octaves = fmax(octaves_above_middle_c(hz), -1);
    const double stiffness = timbre->stiffness * exp2(1.3 * octaves);
    const double ratio = harmonic * sqrt((1 + stiffness * harmonic * harmonic) / (1 + stiffness));
    return (Mode){
        .ratio = ratio,
        .db = position_db(timbre->position, harmonic) + (harmonic % 2 ? 0 : timbre->even_db) -
              (timbre->slope + timbre->tilt * octaves) * log2(harmonic),
        .decay = timbre->decay + timbre->damping * (ratio - 1) * hz / 1000 / sqrt(pace_at(hz)),
    };
}

static double body_db(const Timbre *timbre, double hz)
{
    double db = timbre->corner_hz > 0 ? -10 * log10(1 + pow(hz / timbre->corner_hz, 4)) : 0;
    for (int i = 0; i < MAX_FORMANTS && timbre->formants[i].hz > 0; i++) {
        const Formant *formant = &timbre->formants[i];
        db += formant->db * exp(-pow(log2(hz / formant->hz) / formant->octaves, 2));
    }
    return db;
}

// Lists the modes as they leave the instrument's body, and returns how many there are.
static int list_modes(Mode *modes, const Timbre *timbre, double hz, double limit_hz, uint32_t *seed)
{
    const bool listed = timbre->modes[0].ratio > 0;
    int count = 0;
    for (int i = 0; i < (listed ? MAX_MODES : 1 + MAX_OVERTONES); i++) {
        Mode mode = listed ? timbre->modes[i] : series_mode(timbre, hz, i + 1);
        if (i == 0 || (mode.ratio > 0 && mode.ratio * hz < limit_hz)) {
            mode.db += body_db(timbre, mode.ratio * hz);
            mode.db += i > 0 ? random_between(seed, -timbre->scatter, timbre->scatter) : 0;
            modes[count++] = mode;
        }
    }
    for (int i = 1; i < count; i++) {
        modes[0].db = fmax(modes[0].db, modes[i].db - strongest_overtone_db);
    }
    return count;
}

static Partial make_partial(const Timbre *timbre, const Mode *mode, double hz, uint32_t *seed)
{
    const double pace = pace_at(hz);
    return (Partial){
        .ratio = mode->ratio,
        .gain = db_to_gain(mode->db),
        // Fundamentals all start in phase, so that a program's layers cannot cancel them.
        .phase = timbre->scatter > 0 && mode->ratio > 1 ? random_between(seed, 0, 2 * M_PI) : 0,
        .decay = mode->decay * pace,
        .rise = fmax(timbre->bloom * sqrt(mode->ratio) / pace, shortest_rise),
    };
}

// One overtone becomes several, spread about its pitch.
static void add_players(Spectrum *spectrum, Partial partial, double cents, uint32_t *seed)
{
    const double ratio = partial.ratio;
    partial.gain /= sqrt(PLAYERS);
    for (int i = 0; i < PLAYERS; i++) {
        const double place = 2 * (i + random_between(seed, 0, 1)) / PLAYERS - 1;
        partial.ratio = ratio * exp2(place * cents / 1200);
        partial.phase = random_between(seed, 0, 2 * M_PI);
        spectrum->partials[spectrum->count++] = partial;
    }
}

void make_spectrum(Spectrum *spectrum, const Timbre *timbre, int key, double limit_hz)
{
    const double hz = key_to_hz(key);
    uint32_t seed = seed_from(timbre->name, key);
    Mode modes[1 + MAX_OVERTONES];
    const int count = list_modes(modes, timbre, hz, limit_hz, &seed);
    const double fundamental_db = modes[0].db;

    spectrum->hz = hz;
    spectrum->count = 0;
    for (int i = 0; i < count; i++) {
        modes[i].db -= fundamental_db;
        if (modes[i].db - modes[i].decay * ATTACK_SECONDS < faintest_db) {
            continue;
        }
        Partial partial = make_partial(timbre, &modes[i], hz, &seed);
        if (i > 0) {
            partial.beat_hz = random_between(&seed, 0.2, 0.6) * sqrt(partial.ratio) * pace_at(hz);
            partial.beat_depth = timbre->beating * random_between(&seed, 0.3, 1);
        }
        if (i > 0 && timbre->ensemble > 0) {
            add_players(spectrum, partial, timbre->ensemble, &seed);
        } else {
            spectrum->partials[spectrum->count++] = partial;
        }
    }
}
