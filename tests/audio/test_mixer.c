#include "rig.h"
#include "sine_font.h"
#include "support/suite.h"

#include "audio/limiter.h"
#include "audio/ring_out.h"

#include <math.h>

#define A4 69

static const uint32_t rates[] = {8000, 22050, 44100, 48000, 96000};
static const uint32_t blocks[] = {1, 37, 441, MIXER_MAX_BLOCK, 0};

static Rig *rig;

static void setup(void)
{
    rig = rig_new(sine_font_plain());
}

static void teardown(void)
{
    rig_free(rig);
}

START_TEST(a_note_is_in_tune_in_time_and_loud_enough)
{
    rig->rate = rates[_i];
    rig_note(rig, 0, A4, 96, 0.31, 1.2);
    Sound sound = rig_play(rig, 1.5);
    // Half a block of rounding. At 96000 a whole block fits in the font's own 1 ms of delay.
    const double late = (sound_onset(sound) - 0.31) * rig->rate - (rig->rate == 96000 ? 64 : 0);
    ck_assert_double_le(fabs(late), 34);
    ck_assert_double_eq_tol(sound_hz(sound, 0.5, 1.1), 440, 0.1);
    ck_assert_double_gt(sound_rms(sound, LEFT, 0.5, 1.1), 0.1);
    ck_assert_double_lt(sound_rms(sound, LEFT, 1.3, 1.5), sound_rms(sound, LEFT, 0.5, 1.1) / 10);
    sound_free(&sound);
}
END_TEST

START_TEST(a_note_at_zero_sounds_from_the_first_frames)
{
    rig_note(rig, 0, A4, 96, 0, 1);
    Sound sound = rig_play(rig, 0.1);
    ck_assert_double_le(sound_onset(sound) * rig->rate, 2);
    sound_free(&sound);
}
END_TEST

START_TEST(samples_are_the_same_at_any_block_size)
{
    rig->track_count = 5;
    rig_scatter(rig, 7 + (uint32_t)_i, 150, 1.5);
    for (int key = 40; key < 80; key++) {
        rig_note(rig, key % 5, key, 127, 0.7, 0.9); // for the limiter
    }
    rig_end(rig, 1.5, true);
    Sound plain = rig_play(rig, 2);
    rig->block = blocks[_i];
    Sound other = rig_play(rig, 2);
    ck_assert_double_gt(sound_peak(plain, 0, 2), 0.85);
    ck_assert_double_eq(sound_difference(plain, other), 0);
    sound_free(&plain);
    sound_free(&other);
}
END_TEST

START_TEST(gain_is_volume_times_fade)
{
    rig_note(rig, 0, A4, 96, 0, 1);
    Sound full = rig_play(rig, 0.5);
    rig_gain(rig, 0, 0, 0.5, 0.25, 0);
    Sound eighth = rig_play(rig, 0.5);
    for (size_t i = 0; i < 2 * eighth.frames; i++) {
        eighth.samples[i] *= 8;
    }
    ck_assert_double_lt(sound_difference(full, eighth), 1e-6);
    sound_free(&full);
    sound_free(&eighth);
}
END_TEST

START_TEST(a_note_fades_in_from_nothing_along_a_smooth_line)
{
    rig_note(rig, 0, A4, 96, 0, 3);
    Sound full = rig_play(rig, 3);
    rig_gain(rig, 0, 0, 1, 0, 0);
    rig_gain(rig, 0, 0.5, 1, 1, 2);
    Sound faded = rig_play(rig, 3);
    ck_assert_double_eq(sound_peak(faded, 0, 0.499), 0);
    for (int quarter = 1; quarter <= 4; quarter++) {
        const double at = 0.5 + quarter * 0.5;
        const double gain = sound_rms(faded, LEFT, at - 0.02, at + 0.02) /
                            sound_rms(full, LEFT, at - 0.02, at + 0.02);
        ck_assert_double_eq_tol(gain, quarter / 4.0, 0.025);
    }
    // Steps from block to block would be a few times rougher than the steady note.
    ck_assert_double_le(sound_roughness(faded, 440, 0.1, 1.5), sound_roughness(full, 440, 0.1, 3));
    sound_free(&full);
    sound_free(&faded);
}
END_TEST

START_TEST(a_sudden_gain_is_quick_but_does_not_click)
{
    rig->rate = rates[_i];
    rig_note(rig, 0, A4, 96, 0, 2);
    rig_gain(rig, 0, 0.5006, 0, 1, 0);
    rig_gain(rig, 0, 1.0006, 1, 1, 0);
    Sound sound = rig_play(rig, 1.5);
    const double level = sound_peak(sound, 0.2, 0.4);
    ck_assert_double_lt(sound_peak(sound, 0.52, 0.99), level / 4); // the reverb
    ck_assert_double_gt(sound_peak(sound, 1.015, 1.02), level * 0.75);
    ck_assert_double_lt(sound_roughness(sound, 440, 0.1, 1.5), level * 250 / rig->rate);
    sound_free(&sound);
}
END_TEST

START_TEST(tracks_on_one_midi_channel_do_not_touch_each_other)
{
    rig->track_count = WEND_MAX_TRACKS;
    rig_note(rig, WEND_MAX_TRACKS - 1, A4, 96, 0, 1);
    Sound alone = rig_play(rig, 0.5);
    for (int track = 0; track < WEND_MAX_TRACKS - 1; track++) {
        rig_gain(rig, track, 0, 0, 1, 0);
        rig_note(rig, track, A4, 96, 0.1, 0.2);
    }
    Sound among_others = rig_play(rig, 0.5);
    ck_assert_double_gt(sound_rms(alone, LEFT, 0.3, 0.5), 0.1);
    ck_assert_double_eq(sound_difference(alone, among_others), 0);
    sound_free(&alone);
    sound_free(&among_others);
}
END_TEST

START_TEST(pan_moves_the_sound_and_keeps_its_power)
{
    rig_note(rig, 0, A4, 96, 0, 1);
    Sound centre = rig_play(rig, 0.02); // before the reverb answers
    rig->tracks[0].pan = _i == LEFT ? -1 : 1;
    Sound side = rig_play(rig, 0.02);
    const double level = sound_rms(centre, LEFT, 0, 1);
    ck_assert_double_eq_tol(sound_rms(centre, RIGHT, 0, 1), level, 1e-3);
    ck_assert_double_eq_tol(sound_rms(side, _i, 0, 1), level * M_SQRT2, 1e-3);
    ck_assert_double_lt(sound_rms(side, !_i, 0, 1), 1e-6);
    sound_free(&centre);
    sound_free(&side);
}
END_TEST

START_TEST(stems_add_up_to_the_mix)
{
    rig->track_count = 3;
    rig->block = 0;
    rig->tracks[1].pan = 0.4;
    rig->tracks[2].drums = true;
    rig_scatter(rig, 3, 40, 1.5);
    Sound rest = rig_play(rig, 2);
    ck_assert_double_gt(sound_peak(rest, 0, 2), 0.05);
    for (rig->stem = 0; rig->stem < 3; rig->stem++) {
        Sound stem = rig_play(rig, 2);
        ck_assert_double_gt(sound_peak(stem, 0, 2), 0.01);
        for (size_t i = 0; i < 2 * stem.frames; i++) {
            rest.samples[i] -= stem.samples[i];
        }
        sound_free(&stem);
    }
    ck_assert_double_lt(sound_peak(rest, 0, 2), 1e-5);
    sound_free(&rest);
}
END_TEST

START_TEST(a_flood_of_notes_stays_under_the_ceiling_and_none_sticks)
{
    rig->track_count = _i ? 40 : 1;
    for (int i = 0; i < 2000; i++) {
        rig_note(rig, i % (int)rig->track_count, i * 7 % 128, 127, 0, 0.02);
    }
    rig_end(rig, 0.02, true);
    Sound sound = rig_play(rig, 20);
    ck_assert_double_eq_tol(sound_peak(sound, 0, 20), LIMITER_CEILING, 1e-6);
    ck_assert_double_lt(sound_seconds(sound), 3);
    sound_free(&sound);
}
END_TEST

START_TEST(tails_ring_until_they_are_silent)
{
    rig->rate = rates[_i];
    rig_note(rig, 0, A4, 96, 0, 0.5);
    rig_end(rig, 0.5, true);
    Sound sound = rig_play(rig, 20);
    const double end = sound_seconds(sound);
    ck_assert_double_eq_tol(end, 2, 0.5);
    ck_assert_double_gt(sound_peak(sound, 0.7, 0.8), 1e-3);
    ck_assert_double_lt(sound_peak(sound, end - 0.04, end), 1.0 / 32768);
    sound_free(&sound);
}
END_TEST

START_TEST(a_silent_ending_adds_no_tail)
{
    rig_note(rig, 0, A4, 96, 0, 0.1);
    rig_end(rig, 4, true);
    Sound sound = rig_play(rig, 20);
    ck_assert_double_eq(sound_seconds(sound), 4);
    sound_free(&sound);
}
END_TEST

START_TEST(an_endless_tail_is_faded_out)
{
    wend_font_release(rig->font);
    rig->font = sine_font_load(&(SinePreset){.release_time = 90}, 1);
    rig->rate = 8000;
    rig_note(rig, 0, A4, 96, 0, 1);
    rig_end(rig, 1, true);
    Sound sound = rig_play(rig, 20);
    const double end = sound_seconds(sound);
    ck_assert_double_eq_tol(end, 1 + RING_OUT_MAX_SECONDS, 0.02);
    ck_assert_double_gt(sound_peak(sound, end - 1.2, end - 1), 0.02);
    ck_assert_double_lt(sound_peak(sound, end - 0.01, end), 0.001);
    sound_free(&sound);
}
END_TEST

START_TEST(stop_is_at_once_and_does_not_click)
{
    rig_note(rig, 0, A4, 96, 0, 2);
    rig_end(rig, 0.5006, false);
    rig->block = MIXER_MAX_BLOCK;
    Sound sound = rig_play(rig, 2);
    ck_assert_double_lt(sound_seconds(sound), 0.54);
    ck_assert_double_eq(sound_peak(sound, 0.51, 1), 0);
    ck_assert_double_lt(sound_roughness(sound, 440, 0.1, 1), sound_peak(sound, 0, 1) / 500);
    sound_free(&sound);
}
END_TEST

START_TEST(a_rate_out_of_range_is_refused)
{
    Mixer *mixer = NULL;
    const MixerConfig config = {.font = rig->font, .sample_rate = _i ? 192001 : 7999};
    const WendStatus status = wend_mixer_new(&(WendSongInfo){0}, &config, &mixer, rig->diagnostics);
    ck_assert_int_eq(status, WEND_ERROR_ARGUMENT);
    ck_assert_ptr_null(mixer);
    ck_assert_ptr_nonnull(wend_diagnostics_get(rig->diagnostics, 0));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("mixer");
    tcase_add_checked_fixture(tests, setup, teardown);
    tcase_add_loop_test(tests, a_note_is_in_tune_in_time_and_loud_enough, 0, 5);
    tcase_add_test(tests, a_note_at_zero_sounds_from_the_first_frames);
    tcase_add_loop_test(tests, samples_are_the_same_at_any_block_size, 0, 5);
    tcase_add_test(tests, gain_is_volume_times_fade);
    tcase_add_test(tests, a_note_fades_in_from_nothing_along_a_smooth_line);
    tcase_add_loop_test(tests, a_sudden_gain_is_quick_but_does_not_click, 0, 5);
    tcase_add_test(tests, tracks_on_one_midi_channel_do_not_touch_each_other);
    tcase_add_loop_test(tests, pan_moves_the_sound_and_keeps_its_power, LEFT, RIGHT + 1);
    tcase_add_test(tests, stems_add_up_to_the_mix);
    tcase_add_loop_test(tests, a_flood_of_notes_stays_under_the_ceiling_and_none_sticks, 0, 2);
    tcase_add_loop_test(tests, tails_ring_until_they_are_silent, 0, 5);
    tcase_add_test(tests, a_silent_ending_adds_no_tail);
    tcase_add_test(tests, an_endless_tail_is_faded_out);
    tcase_add_test(tests, stop_is_at_once_and_does_not_click);
    tcase_add_loop_test(tests, a_rate_out_of_range_is_refused, 0, 2);
    Suite *suite = suite_create("mixer");
    suite_add_tcase(suite, tests);
    return suite;
}
