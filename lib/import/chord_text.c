#include "import/chord_text.h"

#include "theory/chord_symbol.h"

#include <string.h>

// A chord scores the share of the time that its tones have, with these corrections.
#define ROOT_BONUS 0.15 // times the root's share
#define BASS_BONUS 0.15
#define IN_SCALE_BONUS 0.04
#define MISSING_TONE_COST 0.12
#define FAINT 0.03      // a share that counts as missing
#define SPLIT_COST 0.15 // of giving a bar two chords

enum {
    LONGEST_COUNTED_BARS = 16, // of one note, after which it is a drone
};

typedef struct PitchWeights {
    double ticks[SEMITONES];
    int32_t bass; // how far its lowest key is below KEY_COUNT; 0 if it is silent
} PitchWeights;

struct BarHarmony {
    PitchWeights halves[2];
};

typedef struct FoundChord {
    char name[WEND_CHORD_NAME_SIZE];
    double score;
} FoundChord;

// The commoner a chord, the less evidence it needs.
static const struct {
    int32_t tones[4];
    size_t count;
    double cost;
} qualities[] = {
    {{0, 4, 7}, 3, 0},        {{0, 3, 7}, 3, 0.005},    {{0, 3, 6}, 3, 0.08},
    {{0, 5, 7}, 3, 0.2},      {{0, 4, 8}, 3, 0.2},      {{0, 4, 7, 10}, 4, 0.12},
    {{0, 3, 7, 10}, 4, 0.14}, {{0, 4, 7, 11}, 4, 0.16}, {{0, 3, 6, 10}, 4, 0.18},
};

static void weigh_note(const ImportState *state, BarHarmony *harmony, const PlayedNote *note,
                       int32_t first_bar)
{
    const Tick end = wend_written_end(note);
    for (int32_t i = first_bar;
         i < MIN(first_bar + LONGEST_COUNTED_BARS, state->bar_count) && state->bars[i].start < end;
         i++) {
        const Tick half = (state->bars[i + 1].start - state->bars[i].start) / 2;
        for (int side = 0; side < 2; side++) {
            PitchWeights *weights = &harmony[i].halves[side];
            const Tick from = state->bars[i].start + side * half;
            const Tick ticks = MIN(end, from + half) - MAX(note->slot, from);
            const bool starts_here = note->slot >= from && note->slot < from + half;
            if (starts_here || ticks > BEAT / 4) {
                weights->ticks[note->key % SEMITONES] += (double)MAX(ticks, BEAT / 4);
                weights->bass = MAX(weights->bass, KEY_COUNT - note->key);
            }
        }
    }
}

static PitchWeights whole_bar(const BarHarmony *bar)
{
    PitchWeights sum = bar->halves[0];
    for (int i = 0; i < SEMITONES; i++) {
        sum.ticks[i] += bar->halves[1].ticks[i];
    }
    sum.bass = sum.bass ? sum.bass : bar->halves[1].bass;
    return sum;
}

const BarHarmony *wend_import_harmony(ImportState *state)
{
    BarHarmony *harmony = PARSER_NEW(&state->parser, BarHarmony, (size_t)state->bar_count);
    for (int32_t v = 0; harmony && v < state->voice_count; v++) {
        const ImportVoice *voice = &state->voices[v];
        int32_t bar = 0;
        for (size_t i = 0; i < voice->count && !voice->chords->notes->drum; i++) {
            while (voice->chords[i].start >= state->bars[bar + 1].start) {
                bar++;
            }
            for (int32_t note = 0; note < voice->chords[i].count; note++) {
                weigh_note(state, harmony, &voice->chords[i].notes[note], bar);
            }
        }
    }
    for (int32_t bar = 0; harmony && bar < state->bar_count; bar++) {
        const PitchWeights weights = whole_bar(&harmony[bar]);
        int classes = 0;
        for (int i = 0; i < SEMITONES; i++) {
            classes += weights.ticks[i] > 0;
        }
        if (classes >= 3) {
            return harmony;
        }
    }
    return NULL;
}

static bool is_in_scale(const WendScale *scale, int32_t key)
{
    bool found = false;
    for (int32_t i = 0; i < scale->length; i++) {
        found |= (key - scale->root.key - scale->intervals[i].key) % SEMITONES == 0;
    }
    return found;
}

static double score_of(const WendScale *scale, const PitchWeights *weights, int32_t root,
                       size_t quality)
{
    double total = 0;
    for (int i = 0; i < SEMITONES; i++) {
        total += weights->ticks[i];
    }
    double score = ROOT_BONUS * weights->ticks[root] / total - qualities[quality].cost +
                   BASS_BONUS * ((KEY_COUNT - weights->bass) % SEMITONES == root);
    bool in_scale = true;
    for (size_t i = 0; i < qualities[quality].count; i++) {
        const int32_t key = (root + qualities[quality].tones[i]) % SEMITONES;
        const double share = weights->ticks[key] / total;
        score += share - MISSING_TONE_COST * (share < FAINT);
        in_scale &= is_in_scale(scale, key);
    }
    return score + IN_SCALE_BONUS * in_scale;
}

// The weights must not be silent.
static FoundChord find_chord(const WendScale *scale, const PitchWeights *weights)
{
    FoundChord found = {.score = -INFINITY};
    int32_t keys[4] = {0};
    size_t count = 0;
    for (size_t quality = 0; quality < COUNT_OF(qualities); quality++) {
        for (int32_t root = 0; root < SEMITONES; root++) {
            const double score = score_of(scale, weights, root, quality);
            if (score > found.score) {
                found.score = score;
                for (count = 0; count < qualities[quality].count; count++) {
                    keys[count] = 4 * SEMITONES + root + qualities[quality].tones[count];
                }
            }
        }
    }
    wend_chord_symbol_of_keys(keys, count, wend_scale_signature(scale).sharps, found.name);
    return found;
}

// The bar must not be silent.
static void write_bar(FILE *out, const WendScale *scale, const BarHarmony *bar, bool may_split)
{
    const PitchWeights weights = whole_bar(bar);
    const FoundChord whole = find_chord(scale, &weights);
    if (may_split && bar->halves[0].bass && bar->halves[1].bass) {
        const FoundChord first = find_chord(scale, &bar->halves[0]);
        const FoundChord second = find_chord(scale, &bar->halves[1]);
        if ((first.score + second.score) / 2 - SPLIT_COST > whole.score &&
            strcmp(first.name, second.name) != 0) {
            fprintf(out, "(%s %s)", first.name, second.name);
            return;
        }
    }
    fputs(whole.name, out);
}

static PitchWeights tonic_weights(const WendScale *scale)
{
    PitchWeights weights = {.bass = KEY_COUNT - wend_scale_pitch(scale, 0, 0).key};
    for (int32_t step = 0; step <= 4; step += 2) {
        weights.ticks[wend_scale_pitch(scale, step, 0).key % SEMITONES] = 1;
    }
    return weights;
}

// A silent bar holds the chord before it, or at the start has the scale's own.
void wend_chords_write(FILE *out, const ImportState *state, const BarHarmony *harmony,
                       const ImportSection *section)
{
    const BarHarmony *bars = &harmony[section->bars - state->bars];
    for (int32_t i = 0; i < section->bar_count; i++) {
        fputs(i ? " | " : "", out);
        if (whole_bar(&bars[i]).bass) {
            write_bar(out, &state->scale, &bars[i], section->bars->meter.count % 2 == 0);
        } else {
            const PitchWeights tonic = tonic_weights(&state->scale);
            fputs(i ? "_" : find_chord(&state->scale, &tonic).name, out);
        }
    }
}
