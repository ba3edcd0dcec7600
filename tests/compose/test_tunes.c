// What holds of every tune's melody, over thousands of seeds.
#include "playing.h"

#include "base/macros.h"
#include "compose/context.h"
#include "compose/draw.h"
#include "compose/progression.h"

#include <stdlib.h>
#include <string.h>

static Playing melody, other;
static Tune given; // composed over given chords

// Chords to compose over: a loop of numerals, one for each bar of 4/4, or else `chords: auto`.
typedef struct TestChords {
    TuneMode mode;
    const char *loop;
    HarmonicPlan plan;
} TestChords;

static TuneChord test_chord_at(const void *context, Tick at)
{
    const TestChords *chords = context;
    const char *loop = chords->loop;
    return chords->mode.chords[loop ? loop[(size_t)(at / WHOLE_NOTE) % strlen(loop)] - '1'
                                    : wend_progression_numeral(&chords->plan, at, NULL)];
}

static void compose_over(const char *loop, const TuneSpec *spec, uint64_t seed, int64_t pass)
{
    TestChords chords = {.loop = loop,
                         .plan = wend_progression_auto(seed, spec->meter_count, spec->meter_unit)};
    wend_mode_init(&chords.mode, spec->scale);
    wend_tune_compose(&given, spec, seed, pass, &(TuneHarmony){test_chord_at, &chords});
}

START_TEST(tunes_have_sixteen_bars_and_end_on_the_tonic)
{
    EACH_STYLE_AND_SEED(300)
    {
        const TuneSpec spec = spec_of(style, NULL);
        const Tune *tune = tune_of(&spec, seed);
        play(&melody, tune, TUNE_MELODY, USUAL_ENERGY);
        EXPECT(tune->bar_count == 16 && last_of(&melody)->at >= tune->bars[15].at, seed);
        EXPECT(last_of(&melody)->step % 7 == 0, seed);
        EXPECT(chord_under(tune, last_of(&melody)->at)->tones[0] == 0, seed);
        compose_over(NULL, &spec, seed, 0);
        play(&melody, &given, TUNE_MELODY, USUAL_ENERGY);
        EXPECT(last_of(&melody)->step % 7 == 0, seed);
    }
}
END_TEST

START_TEST(downbeats_take_chord_tones_and_are_louder)
{
    int32_t notes[2] = {0};
    int32_t fits[2] = {0};
    int32_t velocity[2] = {0};
    EACH_STYLE_AND_SEED(100)
    {
        TuneSpec spec = spec_of(style, NULL);
        spec.meter_count = spec.meter_unit = 4;
        compose_over(seed % 2 ? "6425" : "14736", &spec, seed, seed);
        play(&melody, &given, TUNE_MELODY, USUAL_ENERGY);
        for (const TuneNote *note = melody.notes; note <= last_of(&melody); note++) {
            const bool downbeat = note->at % WHOLE_NOTE == 0;
            notes[downbeat]++;
            fits[downbeat] += is_chord_tone(&given, note);
            velocity[downbeat] += note->velocity;
        }
    }
    ck_assert_int_gt(100 * fits[1] / notes[1], 88);
    ck_assert_int_lt(100 * fits[0] / notes[0], 78);
    ck_assert_int_gt(velocity[1] / notes[1], velocity[0] / notes[0] + 8);
}
END_TEST

START_TEST(a_letter_comes_back_and_a_prime_varies_it)
{
    int32_t tunes = 0;
    int32_t contrasts = 0;
    int32_t variations = 0;
    EACH_STYLE_AND_SEED(200)
    {
        TuneSpec spec = spec_of(style, "A A B A");
        const Tick phrase = wend_tune_length(&spec) / 4;
        compose_over(NULL, &spec, seed, 0);
        play(&melody, seed % 2 ? &given : tune_of(&spec, seed), TUNE_MELODY, USUAL_ENERGY);
        EXPECT(sound_alike(&melody, 0, &melody, phrase, phrase / 2), seed);
        EXPECT(sound_alike(&melody, 0, &melody, 3 * phrase, phrase / 2), seed);
        contrasts += !sound_alike(&melody, 0, &melody, 2 * phrase, phrase / 2);
        spec = spec_of(style, "A A' A'' A");
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, USUAL_ENERGY);
        variations += !sound_alike(&melody, 0, &melody, phrase, phrase / 2) &&
                      !sound_alike(&melody, phrase, &melody, 2 * phrase, phrase / 2);
        tunes++;
    }
    ck_assert_int_ge(100 * contrasts, 99 * tunes);
    ck_assert_int_ge(100 * variations, 99 * tunes);
}
END_TEST

START_TEST(a_phrase_that_comes_back_is_led_into)
{
    int32_t tunes = 0;
    int32_t jumps = 0;
    EACH_STYLE_AND_SEED(200)
    {
        const TuneSpec spec = spec_of(style, "A A B A");
        const Tick phrase = wend_tune_length(&spec) / 4;
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, USUAL_ENERGY);
        for (const TuneNote *note = melody.notes + 1; note <= last_of(&melody); note++) {
            const bool returns = note->at == phrase || note->at == 3 * phrase;
            jumps += returns && abs(note->step - note[-1].step) > 7;
        }
        tunes++;
    }
    ck_assert_int_lt(200 * jumps, tunes);
}
END_TEST

START_TEST(most_tunes_have_one_high_point)
{
    int32_t tunes = 0;
    int32_t single = 0;
    EACH_STYLE_AND_SEED(100)
    {
        const TuneSpec spec = spec_of(style, "A A B A");
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, USUAL_ENERGY);
        int32_t highest = INT32_MIN;
        int32_t times = 0;
        for (const TuneNote *note = melody.notes; note <= last_of(&melody); note++) {
            times = note->step > highest ? 1 : times + (note->step == highest);
            highest = MAX(highest, note->step);
        }
        single += times == 1;
        tunes++;
    }
    ck_assert_int_gt(100 * single / tunes, 70);
}
END_TEST

// Whether the bar at `start` has the shape of the theme 0 4 2 5, or of its first half, either way
// up.
static bool recalls_theme(Tick start)
{
    const TuneNote *first = note_at(&melody, start);
    return first && abs(abs(first[1].step - first->step) - 4) <= 1;
}

START_TEST(a_theme_opens_the_tune_and_is_developed)
{
    static const TuneNote theme[] = {{0, BEAT, 0, 0, 0},
                                     {BEAT, BEAT, 4, 0, 0},
                                     {2 * BEAT, BEAT, 2, 1, 0},
                                     {3 * BEAT, BEAT, 5, 0, 0}};
    other.count = COUNT_OF(theme);
    memcpy(other.notes, theme, sizeof(theme));
    int32_t tunes = 0;
    int32_t developed = 0;
    EACH_STYLE_AND_SEED(100)
    {
        TuneSpec spec = spec_of(style, "A A B A");
        spec.meter_count = spec.meter_unit = 4;
        spec.theme = theme;
        spec.theme_count = COUNT_OF(theme);
        spec.theme_length = WHOLE_NOTE;
        const Tune *tune = tune_of(&spec, seed);
        play(&melody, tune, TUNE_MELODY, (int32_t)seed);
        EXPECT(sound_alike(&melody, 0, &other, 0, WHOLE_NOTE), seed);
        play(&melody, tune, TUNE_MELODY, USUAL_ENERGY);
        EXPECT(sound_alike(&melody, 12 * WHOLE_NOTE, &other, 0, WHOLE_NOTE), seed);
        developed += recalls_theme(8 * WHOLE_NOTE);
        play(&melody, tune, TUNE_MELODY, FULL_ENERGY);
        for (const TuneNote *note = note_at(&melody, 12 * WHOLE_NOTE); note->at < 13 * WHOLE_NOTE;
             note++) {
            EXPECT(note->step % 7 == theme[note->at / BEAT % 4].step, seed);
        }
        tunes++;
    }
    ck_assert_int_gt(100 * developed / tunes, 75);
}
END_TEST

START_TEST(energy_adds_to_the_same_tune)
{
    for (const TuneStyle *style = wend_style_at(0); style; style = next_style(style)) {
        int32_t notes[5] = {0};
        int32_t steps[5] = {0};
        int32_t velocity[5] = {0};
        for (uint32_t seed = 0; seed < 50; seed++) {
            const TuneSpec spec = spec_of(style, NULL);
            const Tune *tune = tune_of(&spec, seed);
            play(&other, tune, TUNE_MELODY, 0);
            for (int32_t level = 0; level < 5; level++) {
                play(&melody, tune, TUNE_MELODY, level * FULL_ENERGY / 4);
                for (const TuneNote *calm = other.notes; calm <= last_of(&other); calm++) {
                    const TuneNote *note = note_at(&melody, calm->at);
                    EXPECT(note && (note->step - calm->step) % 7 == 0, seed);
                    steps[level] += note->step;
                    velocity[level] += note->velocity;
                }
                notes[level] += melody.count;
            }
        }
        for (int32_t level = 1; level < 5; level++) {
            ck_assert_int_gt(notes[level], notes[level - 1]);
            ck_assert_int_gt(velocity[level], velocity[level - 1]);
        }
        ck_assert_int_gt(notes[4], 2 * notes[0]);
        ck_assert_int_gt(steps[4], steps[0]);
    }
}
END_TEST

START_TEST(a_march_stays_dotted_at_full_energy)
{
    int32_t even = 0;
    int32_t dotted = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        const TuneSpec spec = spec_of(style_named("march"), NULL);
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, FULL_ENERGY);
        for (const TuneNote *note = melody.notes; note <= last_of(&melody); note++) {
            even += note->at % BEAT == BEAT / 2;
            dotted += note->at % BEAT == 3 * BEAT / 4;
        }
    }
    ck_assert_int_gt(dotted, 10 * even);
}
END_TEST

START_TEST(full_energy_is_not_shrill)
{
    EACH_STYLE_AND_SEED(100)
    {
        const TuneSpec spec = spec_of(style, NULL);
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, FULL_ENERGY);
        for (const TuneNote *note = melody.notes; note <= last_of(&melody); note++) {
            EXPECT(7 * style->players[TUNE_MELODY].octave + note->step <= 7 * 7 + 1, seed); // D7
        }
    }
}
END_TEST

// In people's dance tunes two bar lines in three are crossed by step, and one move in forty is a
// sixth or more.
START_TEST(dance_tunes_step_over_bar_lines_and_seldom_jump)
{
    int32_t moves = 0;
    int32_t jumps = 0;
    int32_t bar_lines = 0;
    int32_t steps = 0;
    for (uint32_t seed = 0; seed < 400; seed++) {
        const TuneSpec spec = spec_of(style_named(seed % 2 ? "jig" : "reel"), NULL);
        const Tune *tune = tune_of(&spec, seed);
        play(&melody, tune, TUNE_MELODY, USUAL_ENERGY);
        for (const TuneNote *note = melody.notes + 1; note <= last_of(&melody); note++) {
            const int32_t size = abs(note->step - note[-1].step);
            const bool downbeat = note->at % tune->bars[0].length == 0;
            moves++;
            jumps += size >= 5;
            bar_lines += downbeat;
            steps += downbeat && size == 1;
        }
    }
    ck_assert_int_gt(100 * steps / bar_lines, 55);
    ck_assert_int_gt(1000 * jumps / moves, 15);
    ck_assert_int_lt(1000 * jumps / moves, 40);
}
END_TEST

// As in people's tunes, most closes are reached by step, and hardly a move is a seventh or a ninth.
START_TEST(closes_come_by_step_and_no_join_is_awkward)
{
    int32_t tunes = 0;
    int32_t steps = 0;
    int32_t awkward = 0;
    EACH_STYLE_AND_SEED(100)
    {
        const TuneSpec spec = spec_of(style, NULL);
        const Tune *tune = tune_of(&spec, seed);
        const MelodyNote *close = &tune->notes[tune->bars[15].first_note];
        steps += abs(close->step - close[-1].step) == 1;
        for (const MelodyNote *note = tune->notes + 1; note < tune->notes + tune->note_count;
             note++) {
            const int32_t size = abs(note->step - note[-1].step);
            awkward += size == 6 || size > 7;
        }
        tunes++;
    }
    ck_assert_int_gt(100 * steps / tunes, 80);
    ck_assert_int_lt(100 * awkward / tunes, 3);
}
END_TEST

START_TEST(other_chords_change_only_the_notes_that_do_not_suit_them)
{
    int32_t suited = 0;
    int32_t kept = 0;
    EACH_STYLE_AND_SEED(20)
    {
        TuneSpec spec = spec_of(style, NULL);
        spec.meter_count = spec.meter_unit = 4;
        compose_over("1451", &spec, seed, 0);
        play(&other, &given, TUNE_MELODY, USUAL_ENERGY);
        TestChords chords = {.mode = given.mode, .loop = "6251"};
        wend_tune_refit(&given, &(TuneHarmony){test_chord_at, &chords}, 0);
        play(&melody, &given, TUNE_MELODY, USUAL_ENERGY);
        for (int32_t i = 0; i < other.count; i++) {
            const bool same = melody.notes[i].step == other.notes[i].step;
            EXPECT(same || other.notes[i].at / WHOLE_NOTE % 4 < 2, seed);
            const bool suits =
                other.notes[i].at / WHOLE_NOTE % 4 < 2 && is_chord_tone(&given, &other.notes[i]);
            suited += suits;
            kept += suits && same;
        }
    }
    ck_assert_int_gt(100 * kept / suited, 85);
}
END_TEST

START_TEST(the_idiom_has_weights_for_each_fact)
{
    const TuneSpec spec = spec_of(style_named("jig"), NULL);
    const Tune *tune = tune_of(&spec, 0);
    NoteContext context;
    LineContext line;
    wend_note_context_init(&context, tune, tune->bars, 0);
    wend_line_context_init(&line, &context, (const int16_t[MAX_TUNE_NOTES]){0});
    ck_assert_int_eq(line.facts.next_row, wend_idiom_rows());
}
END_TEST

START_TEST(a_raised_leading_note_is_seldom_next_to_the_minor_sixth)
{
    WendScale minor;
    wend_scale_init_semitones(&minor, (Pitch){0}, (const int32_t[]){0, 2, 3, 5, 7, 8, 10}, 7);
    int32_t raised = 0;
    int32_t augmented = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        TuneSpec spec = spec_of(style_named("folk"), NULL);
        spec.scale = &minor;
        wend_tune_compose(&given, &spec, seed, 0, &(TuneHarmony){minor_chord_at, "1451"});
        for (int32_t i = 1; i + 1 < given.note_count; i++) {
            const MelodyNote *note = &given.notes[i];
            if ((note->step + 7) % 7 == 6 && note->at / WHOLE_NOTE % 4 == 2) {
                raised++;
                augmented += note[-1].step == note->step - 1 || note[1].step == note->step - 1;
            }
        }
    }
    ck_assert_int_gt(raised, 200);
    ck_assert_int_lt(100 * augmented / raised, 4);
}
END_TEST

START_TEST(a_narrow_range_uses_its_top_step)
{
    int32_t notes = 0;
    int32_t tops = 0;
    EACH_STYLE_AND_SEED(20)
    {
        TuneSpec spec = spec_of(style, seed % 2 ? "A" : NULL);
        spec.has_range = true;
        spec.highest = 4;
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, USUAL_ENERGY);
        for (const TuneNote *note = melody.notes; note <= last_of(&melody); note++) {
            tops += note->step == spec.highest;
        }
        notes += melody.count;
    }
    ck_assert_int_gt(100 * tops / notes, 8);
}
END_TEST

START_TEST(a_theme_that_settles_halfway_gets_a_chord_for_that_note)
{
    static const TuneNote theme[] = {
        {0, BEAT, 1, 0, 0}, {BEAT, BEAT, 1, 0, 0}, {2 * BEAT, 2 * BEAT, 0, 0, 0}};
    EACH_STYLE_AND_SEED(20)
    {
        TuneSpec spec = spec_of(style, NULL);
        spec.meter_count = spec.meter_unit = 4;
        spec.theme = theme;
        spec.theme_count = COUNT_OF(theme);
        spec.theme_length = WHOLE_NOTE;
        const Tune *tune = tune_of(&spec, seed);
        EXPECT(is_chord_tone(tune, &theme[0]) && is_chord_tone(tune, &theme[2]), seed);
    }
}
END_TEST

START_TEST(a_tune_repeats_and_then_another_comes)
{
    EACH_STYLE_AND_SEED(20)
    {
        TuneSpec spec = spec_of(style, NULL);
        spec.repeats = 3;
        const Tick length = wend_tune_length(&spec);
        const int64_t far = 3 * (int64_t)1000000;
        compose_over(NULL, &spec, seed, far);
        play(&other, &given, TUNE_MELODY, USUAL_ENERGY);
        for (int64_t pass = -1; pass <= 3; pass++) {
            memset(&given, (int)pass, sizeof(given)); // nothing may be left over from before
            compose_over(NULL, &spec, seed, far + pass);
            play(&melody, &given, TUNE_MELODY, USUAL_ENERGY);
            EXPECT(sound_alike(&melody, 0, &other, 0, length) == (pass >= 0 && pass < 3), seed);
        }
    }
}
END_TEST

START_TEST(a_repeat_over_other_chords_keeps_its_rhythm_and_fits_them)
{
    int32_t downbeats = 0;
    int32_t fits = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        TuneSpec spec = spec_of(style_named("folk"), NULL);
        spec.repeats = -1;
        compose_over("145", &spec, seed, 0);
        play(&other, &given, TUNE_MELODY, USUAL_ENERGY);
        compose_over("145", &spec, seed, 1);
        play(&melody, &given, TUNE_MELODY, USUAL_ENERGY);
        EXPECT(melody.count == other.count, seed);
        for (int32_t i = 0; i < melody.count; i++) {
            EXPECT(melody.notes[i].at == other.notes[i].at, seed);
            downbeats += melody.notes[i].at % WHOLE_NOTE == 0;
            fits += melody.notes[i].at % WHOLE_NOTE == 0 && is_chord_tone(&given, &melody.notes[i]);
        }
    }
    ck_assert_int_gt(100 * fits / downbeats, 80);
}
END_TEST

static int32_t any(uint64_t *state, int32_t low, int32_t high)
{
    *state = wend_hash(*state, 0);
    return wend_draw_between(*state, low, high);
}

// A built-in scale, an equal tuning with any period, or one whose steps are in no order.
static void any_scale(uint64_t *state, WendScale *scale)
{
    static double cents[300];
    const int32_t kind = any(state, 0, 5);
    if (kind < 4) {
        wend_scale_init_named(scale, (Pitch){0}, any(state, 0, 60));
        return;
    }
    const int32_t count = any(state, 1, any(state, 0, 3) ? 24 : (int32_t)COUNT_OF(cents));
    const double period = any(state, 0, 1) ? 1200 : any(state, -200, 4000);
    for (int32_t i = 0; i < count; i++) {
        cents[i] = kind == 4 ? period * (i + 1) / count : any(state, -300, 2000);
    }
    wend_scale_init_tuning(scale, (Pitch){0}, cents, count, "any", 3);
}

static void any_theme(uint64_t *state, TuneSpec *spec)
{
    static TuneNote theme[MAX_THEME_NOTES];
    const Tick rate = BEAT / any(state, 1, 6);
    spec->theme = theme;
    for (int32_t left = any(state, 1, 20); left > 0; left--) {
        const Tick at = spec->theme_length + rate * (any(state, 0, 5) == 0);
        const Tick length = rate * any(state, 1, 3);
        theme[spec->theme_count++] =
            (TuneNote){at, length, any(state, spec->lowest, spec->highest), 0, 0};
        spec->theme_length = at + length;
    }
}

static TuneSpec any_spec(uint64_t state, const TuneStyle *style, WendScale *scale)
{
    static const char *const forms[] = {NULL, NULL, "A", "A A' B A''", "A B C", "A B A C A D B' A"};
    TuneSpec spec = spec_of(style, forms[any(&state, 0, COUNT_OF(forms) - 1)]);
    any_scale(&state, scale);
    spec.scale = scale;
    spec.meter_count = any(&state, 1, any(&state, 0, 4) ? 9 : 32);
    spec.meter_unit = 1 << any(&state, 0, 5);
    spec.phrase = any(&state, 0, 1) ? any(&state, 1, 96) * BEAT / 3 : 0;
    spec.has_range = any(&state, 0, 1);
    spec.lowest = any(&state, -20, 20);
    spec.highest = spec.lowest + any(&state, 2, any(&state, 0, 1) ? 8 : 60);
    if (any(&state, 0, 2) == 0) {
        any_theme(&state, &spec);
    }
    return spec;
}

static void expect_playable(const Tune *tune, TunePart part, int32_t energy, uint32_t seed)
{
    const TuneSpec *spec = &tune->spec;
    play(&melody, tune, part, energy);
    EXPECT(melody.count > 0 || part == TUNE_DRUMS, seed);
    Tick free_from = 0;
    for (const TuneNote *note = melody.notes; note < melody.notes + melody.count; note++) {
        EXPECT(note->at >= free_from && note->length > 0, seed);
        EXPECT(note->at + note->length <= wend_tune_length(spec), seed);
        EXPECT(note->velocity >= 1 && note->velocity <= 127 && abs(note->step) <= MAX_STEP, seed);
        if (part == TUNE_MELODY && spec->has_range) {
            EXPECT(note->step >= spec->lowest && note->step <= spec->highest, seed);
        }
        free_from = note->at + (part <= TUNE_BASS ? note->length : 0);
    }
}

START_TEST(any_meter_scale_range_phrase_and_theme_gives_a_playable_tune)
{
    int32_t tunes = 0;
    EACH_STYLE_AND_SEED(700)
    {
        WendScale scale;
        const TuneSpec spec = any_spec(wend_hash(seed, (uint64_t)style->tempo), style, &scale);
        if (wend_tune_check(&spec) != TUNE_FINE) {
            continue;
        }
        if (seed % 2) {
            compose_over("1645", &spec, seed, 0);
        }
        for (TunePart part = TUNE_MELODY; part <= TUNE_DRUMS; part++) {
            expect_playable(seed % 2 ? &given : tune_of(&spec, seed), part, (int32_t)seed % 101,
                            seed);
        }
        tunes++;
    }
    ck_assert_int_gt(tunes, 4000);
}
END_TEST

START_TEST(every_built_in_scale_gets_a_cadence_and_a_tune_that_moves)
{
    EACH_STYLE_AND_SEED(61)
    {
        WendScale scale;
        wend_scale_init_named(&scale, (Pitch){0}, (int32_t)seed);
        TuneSpec spec = spec_of(style, NULL);
        spec.scale = &scale;
        play(&melody, tune_of(&spec, seed), TUNE_MELODY, USUAL_ENERGY);
        EXPECT(last_of(&melody)->step % scale.length == 0, seed);
        int32_t moves = 0;
        for (const TuneNote *note = melody.notes; note < last_of(&melody); note++) {
            moves += note[1].step != note->step;
        }
        EXPECT(3 * moves > melody.count, seed);
    }
}
END_TEST

START_TEST(a_spec_past_its_limits_is_refused)
{
    TuneSpec spec = spec_of(style_named("folk"), "A B C D");
    spec.phrase = 16 * WHOLE_NOTE;
    ck_assert_int_eq(tune_of(&spec, 0)->bar_count, MAX_TUNE_BARS);
    spec.theme_length = spec.phrase + 1;
    ck_assert_int_eq(wend_tune_check(&spec), TUNE_THEME_TOO_LONG);
    spec.phrase++;
    ck_assert_int_eq(wend_tune_check(&spec), TUNE_TOO_LONG);
    spec.theme_count = MAX_THEME_NOTES + 1;
    ck_assert_int_eq(wend_tune_check(&spec), TUNE_THEME_TOO_MANY);
    spec.has_range = true;
    spec.highest = 1;
    ck_assert_int_eq(wend_tune_check(&spec), TUNE_RANGE_TOO_NARROW);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "tunes", tunes_have_sixteen_bars_and_end_on_the_tonic,
        downbeats_take_chord_tones_and_are_louder, a_letter_comes_back_and_a_prime_varies_it,
        a_phrase_that_comes_back_is_led_into, most_tunes_have_one_high_point,
        a_theme_opens_the_tune_and_is_developed, energy_adds_to_the_same_tune,
        a_march_stays_dotted_at_full_energy, full_energy_is_not_shrill,
        dance_tunes_step_over_bar_lines_and_seldom_jump, a_tune_repeats_and_then_another_comes,
        closes_come_by_step_and_no_join_is_awkward,
        other_chords_change_only_the_notes_that_do_not_suit_them,
        the_idiom_has_weights_for_each_fact,
        a_raised_leading_note_is_seldom_next_to_the_minor_sixth, a_narrow_range_uses_its_top_step,
        a_theme_that_settles_halfway_gets_a_chord_for_that_note,
        a_repeat_over_other_chords_keeps_its_rhythm_and_fits_them,
        any_meter_scale_range_phrase_and_theme_gives_a_playable_tune,
        every_built_in_scale_gets_a_cadence_and_a_tune_that_moves,
        a_spec_past_its_limits_is_refused);
}
