// People keep a seed in place of the tune that it gave, so these notes may never change.
#include "playing.h"

#include "base/macros.h"
#include "base/random.h"
#include "compose/path.h"
#include "compose/progression.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    SEEDS = 24,
};

typedef struct GoldenStyle {
    const char *name;
    const char *opening;   // the steps of seed 1's first two bars
    uint32_t melody, band; // digests of every setting
} GoldenStyle;

static const GoldenStyle golden[] = {
    {"folk", "0 -3 0 2 1 0 -2", 0x2df78b2d, 0x1803d729},
    {"jig", "0 2 4 7 9 11 9 10 8", 0xe29a387b, 0x1e333ee8},
    {"reel", "4 2 7 2 4 7 9 8 7 5", 0xcb995ab0, 0x26a30693},
    {"waltz", "7 4 2 0 -3 0", 0x53b84853, 0x8b27e506},
    {"march", "7 5 4 7 5 3 2 5", 0xcb503c08, 0xf7eaf653},
    {"lullaby", "0 -2 -3 0 2 1 0 2", 0x6c976066, 0xa9d0dedd},
    {"pop", "4 5 4 2 2 4", 0x68734521, 0x27f0e760},
    {"chip", "7 4 7 4 2 0 2 4", 0x47da0428, 0x12c2a7ab},
    {"ambient", "2 1 0 -3 -3", 0xc2fe87fd, 0x71a451db},
};

static Playing playing;

static uint64_t digest_part(uint64_t digest, const Tune *tune, TunePart part)
{
    for (int32_t energy = 0; energy <= FULL_ENERGY; energy += FULL_ENERGY / 4) {
        play(&playing, tune, part, energy);
        for (const TuneNote *note = playing.notes; note < playing.notes + playing.count; note++) {
            const int64_t fields[] = {note->at, note->length, note->step, note->velocity};
            for (size_t i = 0; i < COUNT_OF(fields); i++) {
                digest = wend_hash(digest, (uint64_t)fields[i]);
            }
        }
    }
    return digest;
}

// The seeds take turns: as the style has it, over written chords in a minor key, with a theme, and
// pentatonic in 7/8 with a form.
static const Tune *tune_in_setting(const TuneStyle *style, uint32_t seed)
{
    static const TuneNote theme[] = {
        {0, BEAT, 4, 0, 0}, {BEAT, BEAT, 2, 0, 0}, {2 * BEAT, 2 * BEAT, 2, 0, 0}};
    static WendScale scale;
    static Tune tune;
    TuneSpec spec = spec_of(style, seed % 4 == 3 ? "A A' B A" : NULL);
    const TuneHarmony written = {minor_chord_at, "1645"}; // Am F Dm E
    if (seed % 4 == 1) {
        wend_scale_init_semitones(&scale, (Pitch){0}, (const int32_t[]){0, 2, 3, 5, 7, 8, 10}, 7);
        spec.scale = &scale;
        spec.meter_count = spec.meter_unit = 4;
    } else if (seed % 4 == 2) {
        spec.theme = theme;
        spec.theme_count = COUNT_OF(theme);
        spec.theme_length = WHOLE_NOTE;
    } else if (seed % 4 == 3) {
        wend_scale_init_semitones(&scale, (Pitch){0}, (const int32_t[]){0, 2, 4, 7, 9}, 5);
        spec.scale = &scale;
        spec.meter_count = 7;
        spec.meter_unit = 8;
    }
    wend_tune_compose(&tune, &spec, seed, seed / 8, seed % 4 == 1 ? &written : NULL);
    return &tune;
}

static void append_step(char *text, size_t size, int32_t step)
{
    const size_t used = strlen(text);
    (void)snprintf(text + used, size - used, used ? " %d" : "%d", (int)step);
}

START_TEST(each_style_keeps_its_tunes)
{
    ck_assert_ptr_null(wend_style_at(COUNT_OF(golden)));
    for (const GoldenStyle *expected = golden; expected < golden + COUNT_OF(golden); expected++) {
        const TuneSpec spec = spec_of(style_named(expected->name), NULL);
        const Tune *first = tune_of(&spec, 1);
        char opening[128] = "";
        play(&playing, first, TUNE_MELODY, USUAL_ENERGY);
        for (const TuneNote *note = playing.notes; note->at < first->bars[2].at; note++) {
            append_step(opening, sizeof(opening), note->step);
        }
        uint64_t melody = 0;
        uint64_t band = 0;
        for (uint32_t seed = 0; seed < SEEDS; seed++) {
            const Tune *tune = tune_in_setting(spec.style, seed);
            melody = digest_part(melody, tune, TUNE_MELODY);
            for (TunePart part = TUNE_BASS; part <= TUNE_DRUMS; part++) {
                band = digest_part(band, tune, part);
            }
        }
        ck_assert_msg(strcmp(opening, expected->opening) == 0 &&
                          (uint32_t)melody == expected->melody && (uint32_t)band == expected->band,
                      "{\"%s\", \"%s\", 0x%08" PRIx32 ", 0x%08" PRIx32 "}", expected->name, opening,
                      (uint32_t)melody, (uint32_t)band);
    }
}
END_TEST

// Each half bar's numeral, from 1.
START_TEST(auto_chords_keep_their_progressions)
{
    static const char *const expected[] = {
        "11114125111115111144412511111511", "11112255111115115511225511111511",
        "11114455111125111144115511112511", "11441155114445111111225511444511",
        "11441155114415114411225511441511", "11451155114525111125115511452511",
    };
    for (uint32_t seed = 0; seed < COUNT_OF(expected); seed++) {
        const HarmonicPlan plan = wend_progression_auto(seed, 4, 4);
        char numerals[33] = "";
        for (int32_t half = 0; half < 32; half++) {
            numerals[half] =
                (char)('1' + wend_progression_numeral(&plan, half * WHOLE_NOTE / 2, NULL));
        }
        ck_assert_str_eq(numerals, expected[seed]);
    }
}
END_TEST

START_TEST(paths_keep_their_steps)
{
    static const char *const expected[] = {
        "7 6 5 4",
        "0 -3 -1 -2 -3 0 2",
        "4 3 2 1 0 4 3 2 1 2",
        "4 3 2 1 2 0 1 2 4 3 2 1 0",
        "2 4 5 6 7 9 8 7 9 8 7 6 7 6 5 4",
    };
    for (uint32_t seed = 0; seed < COUNT_OF(expected); seed++) {
        int32_t steps[16];
        const int32_t length = 4 + 3 * (int32_t)seed;
        char text[128] = "";
        wend_compose_path(seed, "corridor", "hall", "yard", length, steps);
        for (int32_t i = 0; i < length; i++) {
            append_step(text, sizeof(text), steps[i]);
        }
        ck_assert_str_eq(text, expected[seed]);
    }
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("golden seeds", each_style_keeps_its_tunes, auto_chords_keep_their_progressions,
                    paths_keep_their_steps);
}
