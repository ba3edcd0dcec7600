#include "theory/chord.h"

#include "base/macros.h"
#include "base/ticks.h"

#include <stdlib.h>

// A tuning's step serves as a chord's tone if it is within this many semitones of it. That is a
// little over a half, so that a neutral third serves as both the major and the minor.
#define IN_TUNE 0.6

static double height_of(const WendScale *scale, int32_t step)
{
    return wend_scale_height(scale, step, 0);
}

double wend_bent_step_height(const WendScale *scale, BentStep bent)
{
    return height_of(scale, bent.step) + bent.bend.key;
}

int32_t wend_nearest_step(const WendScale *scale, double height)
{
    int32_t low = -MAX_STEP;
    for (int32_t high = MAX_STEP - 1; low < high;) {
        const int32_t middle = high - (high - low) / 2;
        if (height_of(scale, middle) <= height) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low + (height_of(scale, low + 1) - height < height - height_of(scale, low));
}

int32_t wend_steps_in_octave(const WendScale *scale)
{
    const double periods = floor(SEMITONES / height_of(scale, scale->length) + 1.0 / 3);
    const bool repeats = periods > 1 && periods * scale->length <= MAX_STEP;
    return scale->length * (repeats ? (int32_t)periods : 1);
}

// The last step that is no higher than `height`, which is within three octaves above the root.
static int32_t step_below(const WendScale *scale, double height)
{
    int32_t low = -wend_steps_in_octave(scale);
    for (int32_t high = -4 * low; low < high;) {
        const int32_t middle = high - (high - low) / 2;
        if (height_of(scale, middle) <= height) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static int32_t nearest_step(const WendScale *scale, double height)
{
    const int32_t below = step_below(scale, height);
    return below + (height_of(scale, below + 1) - height < height - height_of(scale, below));
}

static bool is_in_tune(const WendScale *scale, int32_t step, double height)
{
    return fabs(height_of(scale, step) - height) <= IN_TUNE;
}

static bool has_height(const WendScale *scale, double height)
{
    return is_in_tune(scale, nearest_step(scale, height), height);
}

// Whether it has a step for each letter, as the major scale has.
static bool is_heptatonic(const WendScale *scale)
{
    bool fits = scale->length == LETTERS && is_in_tune(scale, LETTERS, SEMITONES);
    for (int32_t step = 1; fits && step < LETTERS; step++) {
        fits = fabs(height_of(scale, step) - wend_pitch_natural(step).key) <= 2;
    }
    return fits;
}

// The semitones from the tonic to each of seven degrees.
typedef struct Degrees {
    int32_t keys[LETTERS];
} Degrees;

// A scale with more or fewer steps counts as the major or minor, altered where it has only the
// other form of a degree. So IV is a fourth above the tonic in a pentatonic scale too.
static Degrees degrees_of(const WendScale *scale)
{
    static const int32_t forms[LETTERS][2] = {{0, 0}, {2, 1}, {4, 3},  {5, 6},
                                              {7, 7}, {9, 8}, {11, 10}};
    const bool heptatonic = is_heptatonic(scale);
    const bool minor = !heptatonic && has_height(scale, 3) && !has_height(scale, 4);
    Degrees degrees;
    for (int32_t i = 0; i < LETTERS; i++) {
        if (heptatonic) {
            degrees.keys[i] = (int32_t)lround(height_of(scale, i));
            continue;
        }
        const bool lowered = minor && (i == 2 || i >= 5);
        const bool altered =
            !has_height(scale, forms[i][lowered]) && has_height(scale, forms[i][!lowered]);
        degrees.keys[i] = forms[i][lowered != altered];
    }
    return degrees;
}

static Pitch degree_at(const Degrees *degrees, int32_t letters)
{
    return (Pitch){letters, letters / LETTERS * SEMITONES + degrees->keys[letters % LETTERS]};
}

// Writes the intervals from the tonic to the tones, and then to the bass. Returns how many tones.
static int32_t spell_out(const ChordSymbol *symbol, Pitch intervals[WEND_MAX_CHORD_TONES + 1])
{
    int32_t count = 0;
    for (int32_t key = 0; symbol->shape >> key; key++) {
        if (symbol->shape & CHORD_TONE(key)) {
            intervals[count++] =
                wend_pitch_add(symbol->root, wend_chord_shape_interval(symbol->shape, key));
        }
    }
    intervals[count] = wend_pitch_interval((Pitch){0}, wend_pitch_add(symbol->root, symbol->bass));
    return count;
}

static bool lies_in(const ChordSymbol *symbol, const WendScale *scale, const Degrees *degrees)
{
    Pitch intervals[WEND_MAX_CHORD_TONES + 1];
    bool lies = true;
    for (int32_t i = spell_out(symbol, intervals); lies && i >= 0; i--) {
        lies = degree_at(degrees, intervals[i].letters).key == intervals[i].key &&
               has_height(scale, intervals[i].key);
    }
    return lies;
}

ChordSymbol wend_chord_relative(ChordSymbol symbol, const WendScale *written)
{
    if (symbol.notation == CHORD_ON_STEP || symbol.notation == CHORD_DIATONIC) {
        return symbol;
    }
    const Degrees degrees = degrees_of(written);
    const Pitch root =
        symbol.notation == CHORD_NUMERAL ? degree_at(&degrees, symbol.root.letters) : symbol.root;
    symbol.root = wend_pitch_interval(symbol.notation == CHORD_LETTER ? written->root : (Pitch){0},
                                      wend_pitch_add(root, symbol.applied));
    symbol.applied = (Pitch){0};
    symbol.notation = CHORD_INTERVAL;
    // The root is tried under any letter, since people write A# for the Bb of F major.
    for (int32_t letters = 0; letters < LETTERS; letters++) {
        ChordSymbol diatonic = symbol;
        diatonic.notation = CHORD_DIATONIC;
        diatonic.root = degree_at(&degrees, letters);
        if ((diatonic.root.key - symbol.root.key) % SEMITONES == 0 &&
            lies_in(&diatonic, written, &degrees)) {
            return diatonic;
        }
    }
    return symbol;
}

static BentStep bend_to(const WendScale *scale, int32_t step, Pitch interval)
{
    const double gap = CLAMP(interval.key - height_of(scale, step), -SEMITONES, SEMITONES);
    const int32_t letters = scale->cents ? 0
                                         : scale->root.letters + interval.letters -
                                               wend_scale_pitch(scale, step, MIN_OCTAVE).letters;
    return (BentStep){step, {letters, fabs(gap) <= IN_TUNE ? 0 : (int32_t)lround(gap)}};
}

// Whether another of the chord's tones has this step, or will have since it is in tune with it.
static bool is_taken(const Chord *chord, const Pitch *intervals, int32_t placed, int32_t step)
{
    bool taken = false;
    for (int32_t i = 0; i < chord->count && !taken; i++) {
        const int32_t other =
            i < placed ? chord->tones[i].step : nearest_step(chord->scale, intervals[i].key);
        taken = (other - step) % chord->octave == 0 &&
                (i < placed || is_in_tune(chord->scale, other, intervals[i].key));
    }
    return taken;
}

// In a scale without a step for each letter, a tone bends the nearer neighbour that is free.
static int32_t step_for(const Chord *chord, const Pitch *intervals, int32_t index)
{
    const WendScale *scale = chord->scale;
    const int32_t key = intervals[index].key;
    const int32_t nearest = nearest_step(scale, key);
    if (is_in_tune(scale, nearest, key)) {
        return nearest;
    }
    const int32_t other = nearest + (height_of(scale, nearest) < key ? 1 : -1);
    const bool is_tied =
        fabs(height_of(scale, other) - key) == fabs(height_of(scale, nearest) - key);
    const bool has_letter = is_tied && bend_to(scale, other, intervals[index]).bend.letters == 0;
    const bool prefers_other = has_letter || is_taken(chord, intervals, index, nearest);
    return prefers_other && !is_taken(chord, intervals, index, other) ? other : nearest;
}

Chord wend_chord_of_steps(const WendScale *scale, const int16_t *steps, int32_t count)
{
    Chord chord = {scale, wend_steps_in_octave(scale), count, .bass = {steps[0], {0}}};
    for (int32_t i = 0; i < count; i++) {
        chord.tones[i].step = steps[i];
    }
    return chord;
}

// Adds the first of these intervals above the root that the scale has.
static void add_first_of(Chord *chord, const int32_t *semitones, size_t count)
{
    const WendScale *scale = chord->scale;
    const int32_t root = chord->bass.step;
    const int32_t degree = (int32_t)wend_floor_mod(root, chord->octave);
    for (size_t i = 0; i < count; i++) {
        const double height = height_of(scale, degree) + semitones[i];
        const int32_t step = nearest_step(scale, height);
        if (is_in_tune(scale, step, height) &&
            root + step - degree > chord->tones[chord->count - 1].step) {
            chord->tones[chord->count++].step = root + step - degree;
            return;
        }
    }
}

static Chord triad_on(const WendScale *scale, int32_t step)
{
    static const int32_t thirds[] = {4, 3, 5, 2};
    const int16_t steps[] = {(int16_t)step, (int16_t)(step + 2), (int16_t)(step + 4)};
    Chord chord = wend_chord_of_steps(scale, steps, COUNT_OF(steps));
    if (!is_heptatonic(scale)) {
        chord.count = 1;
        add_first_of(&chord, thirds, COUNT_OF(thirds));
        const bool major =
            is_in_tune(scale, chord.tones[chord.count - 1].step, height_of(scale, step) + 4);
        const int32_t fifths[] = {7, major ? 8 : 6, major ? 6 : 8, 10, 9};
        add_first_of(&chord, fifths, COUNT_OF(fifths));
    }
    return chord;
}

Chord wend_chord_in_scale(const ChordSymbol *symbol, const WendScale *scale)
{
    if (symbol->notation == CHORD_ON_STEP) {
        return triad_on(scale, symbol->step);
    }
    const ChordSymbol relative = wend_chord_relative(*symbol, scale);
    Pitch intervals[WEND_MAX_CHORD_TONES + 1];
    Chord chord = {scale, wend_steps_in_octave(scale), .count = spell_out(&relative, intervals)};
    if (symbol->notation == CHORD_DIATONIC) {
        const Degrees degrees = degrees_of(scale);
        for (int32_t i = 0; i <= chord.count; i++) {
            intervals[i] = degree_at(&degrees, intervals[i].letters);
        }
    }
    const bool heptatonic = is_heptatonic(scale);
    for (int32_t i = 0; i <= chord.count; i++) {
        const int32_t step = heptatonic ? intervals[i].letters : step_for(&chord, intervals, i);
        *(i < chord.count ? &chord.tones[i] : &chord.bass) = bend_to(scale, step, intervals[i]);
    }
    if (symbol->bass.key == 0) {
        chord.bass = chord.tones[0];
    }
    return chord;
}

BentStep wend_chord_bend(const Chord *chord, int32_t step)
{
    for (int32_t i = 0; i <= chord->count; i++) {
        const BentStep *tone = i < chord->count ? &chord->tones[i] : &chord->bass;
        if ((step - tone->step) % chord->octave == 0) {
            return (BentStep){step, tone->bend};
        }
    }
    return (BentStep){.step = step};
}

// A chord with a ninth starts again after two octaves, so that its tones always rise.
static BentStep tone_at(const Chord *chord, int32_t index)
{
    const int32_t span = chord->tones[chord->count - 1].step - chord->tones[0].step;
    const int32_t rounds = (int32_t)wend_floor_div(index, chord->count);
    BentStep tone = chord->tones[index - rounds * chord->count];
    tone.step += rounds * chord->octave * (span < chord->octave ? 1 : 2);
    return tone;
}

BentStep wend_chord_follow(const Chord *chord, ChordFollow follow, int32_t step)
{
    switch (follow) {
    case FOLLOW_CHORDS:
        return wend_chord_bend(chord, chord->tones[0].step + step);
    case FOLLOW_TONES:
        return tone_at(chord, step);
    case FOLLOW_BASS:
        return step % chord->octave ? wend_chord_bend(chord, chord->bass.step + step)
                                    : (BentStep){chord->bass.step + step, chord->bass.bend};
    case FOLLOW_NONE:
        break;
    }
    return (BentStep){.step = step};
}

TunedPitch wend_bent_step_tone(const WendScale *scale, BentStep bent, int32_t octave,
                               int32_t sharps)
{
    TunedPitch tone = wend_scale_tone(scale, bent.step, octave, bent.bend.key + sharps);
    if (bent.bend.key || bent.bend.letters) {
        tone.pitch.letters += bent.bend.letters;
        tone.pitch = wend_pitch_respell(tone.pitch, 2);
    }
    return tone;
}

static Pitch pitch_of(const Chord *chord, BentStep bent)
{
    return wend_bent_step_tone(chord->scale, bent, 4, 0).pitch;
}

WendChord wend_chord_describe(const Chord *chord)
{
    const Pitch root = pitch_of(chord, chord->tones[0]);
    const Pitch bass = pitch_of(chord, chord->bass);
    WendChord described = {.bass = bass.key % SEMITONES};
    ChordShape shape = 0;
    for (int32_t i = 0; i < chord->count; i++) {
        const int32_t key = pitch_of(chord, chord->tones[i]).key;
        const ChordShape tone = CHORD_TONE(wend_floor_mod(key - root.key, SEMITONES));
        if (!(shape & tone)) {
            described.tones[described.tone_count++] = key % SEMITONES;
        }
        shape |= tone;
    }
    wend_chord_symbol_write(root, shape, bass, described.name);
    return described;
}
