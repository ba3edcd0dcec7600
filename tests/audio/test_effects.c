#include "sound.h"
#include "support/suite.h"

#include "audio/limiter.h"
#include "audio/reverb.h"

#include <stdlib.h>

static const uint32_t rates[] = {8000, 44100, 96000};

static Sound silence(uint32_t rate, double seconds)
{
    const size_t frames = (size_t)wend_blocks_in(seconds, rate) * BLOCK_FRAMES;
    return (Sound){calloc(frames, 2 * sizeof(float)), frames, rate};
}

static void add_tone(Sound sound, double hz, double level, double from, double to)
{
    for (size_t i = (size_t)(from * sound.rate); i < (size_t)(to * sound.rate); i++) {
        const float sample = (float)(level * sin(2 * M_PI * hz * (double)i / sound.rate));
        sound.samples[2 * i + LEFT] += sample;
        sound.samples[2 * i + RIGHT] += sample / 2;
    }
}

static Block block_at(Sound sound, size_t frame)
{
    Block block = {0};
    for (size_t i = 0; i < BLOCK_FRAMES && frame + i < sound.frames; i++) {
        block.left[i] = sound.samples[2 * (frame + i) + LEFT];
        block.right[i] = sound.samples[2 * (frame + i) + RIGHT];
    }
    return block;
}

static void put_block(Sound sound, size_t frame, const Block *block)
{
    for (size_t i = 0; i < BLOCK_FRAMES; i++) {
        sound.samples[2 * (frame + i) + LEFT] = block->left[i];
        sound.samples[2 * (frame + i) + RIGHT] = block->right[i];
    }
}

static Sound limited(Sound input)
{
    const size_t delay = (size_t)LIMITER_DELAY * BLOCK_FRAMES;
    Sound output = silence(input.rate, sound_seconds(input));
    Limiter limiter;
    wend_limiter_init(&limiter, input.rate);
    for (size_t frame = 0; frame < input.frames + delay; frame += BLOCK_FRAMES) {
        Block block = block_at(input, frame);
        wend_limiter_process(&limiter, &block);
        if (frame >= delay) {
            put_block(output, frame - delay, &block);
        }
    }
    return output;
}

// The room's answer to a short tone, without the tone itself.
static Sound echo_of(uint32_t rate, double hz, double seconds)
{
    Sound sound = silence(rate, seconds);
    add_tone(sound, hz, 1, 0, 0.1);
    Reverb *reverb = wend_reverb_new(rate);
    for (size_t frame = 0; frame < sound.frames; frame += BLOCK_FRAMES) {
        const Block dry = block_at(sound, frame);
        Block wet = {0};
        wend_reverb_process(reverb, dry.left, &wet);
        put_block(sound, frame, &wet);
    }
    wend_reverb_free(reverb);
    return sound;
}

static double decay_seconds(Sound sound)
{
    const double fall = sound_rms(sound, LEFT, 0.2, 0.5) / sound_rms(sound, LEFT, 0.7, 1.0);
    return 0.5 * 60 / (20 * log10(fall));
}

START_TEST(the_limiter_changes_nothing_under_its_ceiling)
{
    Sound input = silence(rates[_i], 0.6);
    add_tone(input, 440, LIMITER_CEILING - 0.001, 0, 0.5);
    Sound output = limited(input);
    ck_assert_double_eq(sound_difference(input, output), 0);
    sound_free(&input);
    sound_free(&output);
}
END_TEST

START_TEST(no_spike_gets_past_the_limiter)
{
    Sound input = silence(rates[_i], 20);
    uint32_t seed = 1;
    for (size_t i = 0; i < 2 * input.frames; i += 1 + (seed >> 8) % (seed >> 31 ? 300 : 30000)) {
        seed = seed * 1664525U + 1013904223U;
        input.samples[i] = (float)(seed >> 12 & 255) / 16 - 8;
    }
    Sound output = limited(input);
    ck_assert_double_eq_tol(sound_peak(output, 0, 20), LIMITER_CEILING, 1e-5);
    sound_free(&input);
    sound_free(&output);
}
END_TEST

START_TEST(the_limiter_keeps_a_loud_bass_clean_and_then_lets_go)
{
    Sound input = silence(rates[_i], 2.1);
    add_tone(input, 40, 3, 0, 1);
    add_tone(input, 440, 0.5, 1, 2);
    Sound output = limited(input);
    const double crest = sound_peak(output, 0.5, 1) / sound_rms(output, LEFT, 0.5, 1);
    ck_assert_double_eq_tol(crest, M_SQRT2, 0.002);
    ck_assert_double_gt(sound_peak(output, 0.5, 1), 0.88);
    ck_assert_double_eq_tol(sound_rms(output, LEFT, 0, 2) / sound_rms(output, RIGHT, 0, 2), 2,
                            1e-4);
    ck_assert_double_eq(sound_rms(output, LEFT, 1.7, 2), sound_rms(input, LEFT, 1.7, 2));
    sound_free(&input);
    sound_free(&output);
}
END_TEST

START_TEST(the_room_decays_alike_at_any_rate_and_treble_first)
{
    Sound middle = echo_of(rates[_i], 500, 1);
    Sound treble = echo_of(rates[_i], 3400, 1);
    Sound bass = echo_of(rates[_i], 40, 1);
    ck_assert_double_eq_tol(decay_seconds(middle), REVERB_SECONDS, 0.25);
    ck_assert_double_lt(decay_seconds(treble), REVERB_SECONDS * 0.75);
    ck_assert_double_lt(sound_rms(bass, LEFT, 0, 1), sound_rms(middle, LEFT, 0, 1) / 2);
    sound_free(&middle);
    sound_free(&treble);
    sound_free(&bass);
}
END_TEST

START_TEST(the_room_is_wide_and_falls_silent_without_denormals)
{
    Sound sound = echo_of(rates[_i], 1000, 5);
    double difference = 0;
    int denormals = 0;
    for (size_t i = 0; i < sound.frames; i++) {
        difference += pow(sound.samples[2 * i + LEFT] - sound.samples[2 * i + RIGHT], 2);
        denormals += fpclassify(sound.samples[2 * i]) == FP_SUBNORMAL;
    }
    ck_assert_double_gt(sqrt(difference / (double)sound.frames), sound_rms(sound, LEFT, 0, 5) / 2);
    ck_assert_int_eq(denormals, 0);
    ck_assert_double_eq(sound_peak(sound, 4, 5), 0);
    sound_free(&sound);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("effects");
    tcase_add_loop_test(tests, the_limiter_changes_nothing_under_its_ceiling, 0, 3);
    tcase_add_loop_test(tests, no_spike_gets_past_the_limiter, 0, 3);
    tcase_add_loop_test(tests, the_limiter_keeps_a_loud_bass_clean_and_then_lets_go, 0, 3);
    tcase_add_loop_test(tests, the_room_decays_alike_at_any_rate_and_treble_first, 0, 3);
    tcase_add_loop_test(tests, the_room_is_wide_and_falls_silent_without_denormals, 0, 3);
    Suite *suite = suite_create("effects");
    suite_add_tcase(suite, tests);
    return suite;
}
