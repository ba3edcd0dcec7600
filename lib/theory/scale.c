#include "theory/scale.h"

#include "base/macros.h"
#include "base/name_index.h"
#include "base/ticks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const WendName names[] = {
#define SCALE(name, aliases, degrees) {name, aliases},
#include "scales.def"
#undef SCALE
};

static const char *const degrees_of[] = {
#define SCALE(name, aliases, degrees) degrees,
#include "scales.def"
#undef SCALE
};

const WendName *wend_scale_name(size_t index)
{
    return index < COUNT_OF(names) ? &names[index] : NULL;
}

int32_t wend_scale_find(Nearest *name)
{
    return wend_name_lookup(names, COUNT_OF(names), name);
}

// Reads degrees such as "1 2 b3", and returns how many there are.
static int32_t read_degrees(const char *degrees, Pitch *intervals)
{
    int32_t count = 0;
    int32_t sharps = 0;
    for (const char *at = degrees; *at; at++) {
        if (*at == '#' || *at == 'b') {
            sharps += *at == '#' ? 1 : -1;
        } else if (*at != ' ') {
            intervals[count] = wend_pitch_natural(*at - '1');
            intervals[count++].key += sharps;
            sharps = 0;
        }
    }
    return count;
}

static void append_to_name(WendScale *scale, const char *word)
{
    const size_t used = strlen(scale->name);
    snprintf(scale->name + used, sizeof scale->name - used, " %s", word);
}

void wend_scale_init_named(WendScale *scale, Pitch root, int32_t number)
{
    *scale = (WendScale){.root = root, .octaves = 1};
    scale->length = read_degrees(degrees_of[number], scale->intervals);
    wend_pitch_class_name(root, scale->name);
    append_to_name(scale, names[number].name);
}

// If a built-in scale has exactly these semitones, takes its spelling.
static bool borrow_spelling(WendScale *scale, const int32_t *semitones)
{
    for (size_t number = 0; number < COUNT_OF(degrees_of); number++) {
        bool same = read_degrees(degrees_of[number], scale->intervals) == scale->length;
        for (int32_t i = 0; same && i < scale->length; i++) {
            same = scale->intervals[i].key == semitones[i];
        }
        if (same) {
            return true;
        }
    }
    return false;
}

// The usual name of an interval: 1 b2 2 b3 3 4 #4 5 b6 6 b7 7.
static Pitch plain_interval(int32_t semitones)
{
    static const int32_t letters[SEMITONES] = {0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6};
    const int32_t octaves = (int32_t)wend_floor_div(semitones, SEMITONES);
    return (Pitch){letters[semitones - octaves * SEMITONES] + octaves * LETTERS, semitones};
}

static void spell_plainly(WendScale *scale, const int32_t *semitones)
{
    for (int32_t i = 0; i < scale->length; i++) {
        const int32_t within = semitones[i] % SEMITONES;
        scale->intervals[i] = plain_interval(semitones[i]);
        // The tritone is a flat fifth after a fourth or a minor third.
        const int32_t gap = i ? semitones[i] - semitones[i - 1] : 0;
        scale->intervals[i].letters += within == 6 && (gap == 1 || gap == 3);
    }
}

void wend_scale_init_semitones(WendScale *scale, Pitch root, const int32_t *semitones,
                               int32_t count)
{
    // People often close the list with the octave, which is the first step of the next round.
    const int32_t last = semitones[count - 1];
    const bool closed = last > 0 && last % SEMITONES == 0;
    *scale = (WendScale){
        .root = root,
        .octaves = last / SEMITONES + !closed,
        .length = count - closed,
    };
    if (scale->octaves > 1 || !borrow_spelling(scale, semitones)) {
        spell_plainly(scale, semitones);
    }
    wend_pitch_class_name(root, scale->name);
    for (int32_t i = 0; i < count; i++) {
        char number[12];
        snprintf(number, sizeof number, "%d", semitones[i]);
        append_to_name(scale, number);
    }
}

void wend_scale_init_tuning(WendScale *scale, Pitch root, const double *cents, int32_t count,
                            const char *name, size_t name_length)
{
    *scale = (WendScale){.root = root, .length = count, .cents = cents};
    char *end = wend_pitch_class_name(root, scale->name);
    size_t length = MIN(name_length, sizeof scale->name - WEND_NOTE_NAME_SIZE);
    while (length > 0 && length < name_length && (name[length] & 0xC0) == 0x80) {
        length--; // not in the middle of a character
    }
    *end++ = ' ';
    memcpy(end, name, length);
}

Pitch wend_scale_pitch(const WendScale *scale, int32_t step, int32_t octave)
{
    const int32_t rounds = (int32_t)wend_floor_div(step, scale->length);
    const Pitch interval = scale->intervals[step - rounds * scale->length];
    const Pitch pitch = {scale->root.letters + interval.letters, scale->root.key + interval.key};
    return wend_pitch_add_octaves(pitch, octave + 1 + rounds * scale->octaves);
}

// In semitones.
static double period_of(const WendScale *scale)
{
    return scale->cents ? scale->cents[scale->length - 1] / 100 : scale->octaves * SEMITONES;
}

// The order of this sum decides which key a step halfway between two gets, so it must not change.
double wend_scale_height(const WendScale *scale, int32_t step, double root)
{
    const int32_t rounds = (int32_t)wend_floor_div(step, scale->length);
    const int32_t place = step - rounds * scale->length;
    const double start = root + rounds * period_of(scale);
    if (!scale->cents) {
        return start + scale->intervals[place].key;
    }
    return start + (place ? scale->cents[place - 1] / 100 : 0);
}

TunedPitch wend_fixed_tone(Pitch pitch)
{
    const Pitch folded = wend_pitch_fold(pitch);
    return (TunedPitch){folded, wend_key_hz(folded.key), folded.key != pitch.key};
}

// Moves a key and its fraction by whole periods until the nearest key is a MIDI key.
static double fold(double key, double period)
{
    const double low = -0.5;
    const double high = KEY_COUNT - 0.5;
    // The format allows a period of nothing, and one too wide to land among the keys.
    period = fabs(period) < 0.01 || fabs(period) > KEY_COUNT ? SEMITONES : fabs(period);
    if (key < low) {
        key += ceil((low - key) / period) * period;
    } else if (key >= high) {
        key -= (floor((key - high) / period) + 1) * period;
    }
    return key;
}

TunedPitch wend_scale_tone(const WendScale *scale, int32_t step, int32_t octave, int32_t sharps)
{
    if (!scale->cents) {
        Pitch pitch = wend_scale_pitch(scale, step, octave);
        pitch.key += sharps;
        return wend_fixed_tone(pitch);
    }
    const int32_t root = scale->root.key + (octave + 1) * SEMITONES + sharps;
    const double wanted = wend_scale_height(scale, step, root) + scale->root_detune;
    const double exact = fold(wanted, period_of(scale));
    const int32_t key = (int32_t)CLAMP(floor(exact + 0.5), 0, KEY_COUNT - 1);
    const Pitch pitch = {scale->root.letters + plain_interval(key - scale->root.key).letters, key};
    return (TunedPitch){pitch, wend_key_hz(key) * exp2((exact - key) / SEMITONES), exact != wanted};
}

// The place on the line of fifths: F is -1, C is 0, G is 1 and F# is 6.
static int32_t fifths(Pitch pitch)
{
    return LETTERS * pitch.key - SEMITONES * pitch.letters;
}

// How many of the scale's notes need no accidental under a signature that has `sharps` more than
// the root's major key.
static int32_t notes_covered(const WendScale *scale, int32_t sharps)
{
    int32_t covered = 0;
    for (int32_t i = 0; i < scale->length; i++) {
        const int32_t place = fifths(scale->intervals[i]) - sharps;
        covered += place >= -1 && place <= 5;
    }
    return covered;
}

static bool has_semitone(const WendScale *scale, int32_t semitone)
{
    for (int32_t i = 0; i < scale->length; i++) {
        if (scale->intervals[i].key % SEMITONES == semitone) {
            return true;
        }
    }
    return false;
}

// The scale of the keys that are nearest to a tuning's steps.
static void temper(const WendScale *tuning, WendScale *tempered)
{
    bool used[SEMITONES] = {true};
    for (int32_t i = 0; i + 1 < tuning->length; i++) {
        used[wend_floor_mod(llround(tuning->cents[i] / 100), SEMITONES)] = true;
    }
    *tempered = (WendScale){.root = tuning->root};
    for (int32_t semitone = 0; semitone < SEMITONES; semitone++) {
        tempered->intervals[tempered->length] = plain_interval(semitone);
        tempered->length += used[semitone];
    }
}

// A mode gets the signature that holds all its notes; anything else, its root's major or minor.
WendSignature wend_scale_signature(const WendScale *scale)
{
    WendScale tempered;
    if (scale->cents) {
        temper(scale, &tempered);
        scale = &tempered;
    }
    const bool minor = has_semitone(scale, 3) && !has_semitone(scale, 4);
    int32_t mode = minor ? -3 : 0;
    for (int32_t other = 1; other >= -5 && notes_covered(scale, mode) < scale->length; other--) {
        if (notes_covered(scale, other) == scale->length) {
            mode = other;
        }
    }
    int32_t sharps = fifths(scale->root) + mode;
    while (abs(sharps) > LETTERS) {
        sharps += sharps > 0 ? -SEMITONES : SEMITONES;
    }
    return (WendSignature){sharps, minor};
}

int32_t wend_scale_length(const WendScale *scale)
{
    return scale->length;
}

static TunedPitch tone_of_any(const WendScale *scale, int32_t step, int32_t octave)
{
    // Far outside the keys only the place in the scale matters, and the arithmetic must not wrap.
    const int32_t far = MAX_STEP * scale->length;
    if (step > far || step < -far) {
        step = step % scale->length + (step > 0 ? far : -far);
    }
    return wend_scale_tone(scale, step, CLAMP(octave, -MAX_STEP, MAX_STEP), 0);
}

int32_t wend_scale_key(const WendScale *scale, int32_t step, int32_t octave, char *name)
{
    const Pitch pitch = tone_of_any(scale, step, octave).pitch;
    if (name) {
        wend_pitch_name(pitch, name);
    }
    return pitch.key;
}

double wend_scale_hz(const WendScale *scale, int32_t step, int32_t octave)
{
    return tone_of_any(scale, step, octave).hz;
}
