#include "import/key.h"

#include <stdlib.h>
#include <string.h>

// The weight of each kind of evidence for a key. Shares of the music's time are multiplied by
// theirs.
#define IN_SCALE 4.0
#define ON_ROOT 1.0
#define ON_FIFTH 0.4
#define ON_THIRD 0.3
#define ENDS_ON_ROOT 0.3
#define STARTS_ON_ROOT 0.2
#define FITS_SIGNATURE 0.15
#define IS_SIGNED_KEY 0.25

// The commoner a mode, the less evidence it needs.
static const struct {
    const char *name;
    double bonus;
} modes[] = {
    {"major", 0.15},   {"minor", 0.13},     {"harmonic minor", 0.03}, {"dorian", 0.02},
    {"mixolydian", 0}, {"phrygian", -0.05}, {"lydian", -0.1},
};

typedef struct PitchProfile {
    double shares[SEMITONES];
    int32_t first; // the class of the lowest note at the start, and at the end
    int32_t last;
} PitchProfile;

static PitchProfile profile_of(const ImportState *state)
{
    PitchProfile profile = {.first = UNSET, .last = UNSET};
    const PlayedNote *end = state->notes + state->note_count;
    Tick first_start = NEVER;
    Tick last_start = 0;
    double total = 0;
    for (const PlayedNote *note = state->notes; note < end; note++) {
        if (!note->drum) {
            // A drone counts for no more than a long note does.
            const double weight = (double)CLAMP(note->end - note->start, BEAT / 4, 2 * BEAT);
            profile.shares[note->key % SEMITONES] += weight;
            total += weight;
            first_start = MIN(first_start, note->start);
            last_start = MAX(last_start, note->start);
        }
    }
    int32_t first = KEY_COUNT;
    int32_t last = KEY_COUNT;
    for (const PlayedNote *note = state->notes; total > 0 && note < end; note++) {
        if (!note->drum) {
            first = note->start < first_start + BEAT / 8 ? MIN(first, note->key) : first;
            last = note->end > last_start ? MIN(last, note->key) : last;
            profile.first = first % SEMITONES;
            profile.last = last % SEMITONES;
        }
    }
    for (int32_t i = 0; total > 0 && i < SEMITONES; i++) {
        profile.shares[i] /= total;
    }
    return profile;
}

static double signature_fit(const ImportState *state, const WendScale *scale)
{
    const WendSignature own = wend_scale_signature(scale);
    // Of two spellings of one key, the simpler wins unless the file says otherwise.
    const double simplicity = -1e-4 * abs(own.sharps);
    if (!state->has_signature || own.sharps != state->signature.sharps) {
        return simplicity;
    }
    const int32_t major_root = (int32_t)wend_floor_mod(7 * (int64_t)own.sharps, SEMITONES);
    const int32_t root = (major_root + (state->signature.minor ? 9 : 0)) % SEMITONES;
    // Programs write C major when no key was set.
    const double trust = own.sharps == 0 && !state->signature.minor ? 0.5 : 1;
    return trust * (FITS_SIGNATURE + (scale->root.key == root ? IS_SIGNED_KEY : 0));
}

static double key_fit(const PitchProfile *profile, const WendScale *scale)
{
    static const double weights[LETTERS] = {[0] = ON_ROOT, [2] = ON_THIRD, [4] = ON_FIFTH};
    const int32_t root = scale->root.key;
    double sum = ENDS_ON_ROOT * (profile->last == root) + STARTS_ON_ROOT * (profile->first == root);
    for (int32_t step = 0; step < LETTERS; step++) {
        sum += (IN_SCALE + weights[step]) *
               profile->shares[(root + scale->intervals[step].key) % SEMITONES];
    }
    return sum;
}

// False for a key that nobody writes, such as E# major or D# major with its nine sharps.
static bool is_writable(const WendScale *scale)
{
    const int32_t fifths = LETTERS * scale->root.key - SEMITONES * scale->root.letters;
    const bool in_octave = scale->root.key >= 0 && scale->root.key < SEMITONES;
    const bool white = wend_pitch_natural(wend_pitch_of_key(MAX(scale->root.key, 0)).letters).key ==
                       scale->root.key;
    const bool natural = wend_pitch_natural(scale->root.letters).key == scale->root.key;
    return in_octave && white == natural && abs(wend_scale_signature(scale).sharps - fifths) < 6;
}

void wend_import_key(ImportState *state)
{
    const PitchProfile profile = profile_of(state);
    double best = -INFINITY;
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        Nearest name = wend_nearest(modes[mode].name, strlen(modes[mode].name));
        const int32_t number = wend_scale_find(&name);
        for (int32_t i = 0; i < 3 * LETTERS; i++) {
            Pitch root = wend_pitch_natural(i / 3);
            root.key += i % 3 - 1;
            WendScale scale;
            wend_scale_init_named(&scale, root, number);
            if (!is_writable(&scale)) {
                continue;
            }
            const double sum =
                modes[mode].bonus + key_fit(&profile, &scale) + signature_fit(state, &scale);
            if (sum > best) {
                best = sum;
                state->scale = scale;
            }
        }
    }
}
