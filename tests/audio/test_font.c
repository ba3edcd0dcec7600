#include "rig.h"
#include "sine_font.h"
#include "support/process.h"
#include "support/suite.h"

#include <fluidsynth.h>

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static WendDiagnostics *diagnostics;

static void setup(void)
{
    scratch_enter_silent();
    diagnostics = wend_diagnostics_new();
}

static void teardown(void)
{
    wend_diagnostics_free(diagnostics);
    scratch_leave_silent();
}

static void write_font(const char *path, const SineFont *font)
{
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(font->bytes, 1, font->size, file);
    ck_assert_int_eq(fclose(file), 0);
}

static void assert_refused(const char *path, WendStatus status, const char *problem)
{
    WendFont *font = NULL;
    wend_diagnostics_clear(diagnostics);
    ck_assert_int_eq(wend_font_load_file(path, &font, diagnostics), status);
    ck_assert_ptr_null(font);
    ck_assert_ptr_null(wend_diagnostics_get(diagnostics, 1));
    const char *text = wend_diagnostics_get(diagnostics, 0)->text;
    assert_contains(text, problem);
    assert_contains(text, "'builtin'");
}

// How far from A4 the rig's first track sounds when it plays A4.
static long semitones_heard(Rig *rig)
{
    rig->event_count = 0;
    rig_note(rig, 0, 69, 96, 0, 1);
    Sound sound = rig_play(rig, 0.1);
    const double hz = sound_hz(sound, 0.01, 0.1);
    sound_free(&sound);
    return lround(12 * log2(hz / 440));
}

START_TEST(a_bad_font_gets_one_error_that_says_what_to_do)
{
    assert_refused("missing.sf2", WEND_ERROR_FILE, "missing.sf2: cannot open");
    assert_refused(".", WEND_ERROR_FILE, "plain file");
#ifndef _WIN32
    ck_assert_int_eq(mkfifo("pipe.sf2", 0600), 0);
    assert_refused("pipe.sf2", WEND_ERROR_FILE, "plain file");
#endif
    file_write("short.sf2", "RIFF");
    assert_refused("short.sf2", WEND_ERROR_INPUT, "not a SoundFont");
    file_write("wave.sf2", "RIFF1234WAVEfmt ");
    assert_refused("wave.sf2", WEND_ERROR_INPUT, "not a SoundFont");

    SineFont sine = sine_font(&(SinePreset){0}, 1);
    sine.size -= 10;
    write_font("cut.sf2", &sine);
    assert_refused("cut.sf2", WEND_ERROR_INPUT, "cut short");
    sine.size += 10;
    memset(sine.bytes + sine.size / 2, 'x', sine.size / 2);
    write_font("damaged.sf2", &sine);
    wend_silence_fluidsynth(); // only FluidSynth can find this damage, and it logs what it finds
    assert_refused("damaged.sf2", WEND_ERROR_INPUT, "damaged");
    sine = sine_font(NULL, 0);
    write_font("empty.sf2", &sine);
    assert_refused("empty.sf2", WEND_ERROR_INPUT, "no instruments");
}
END_TEST

static void count_message(int level, const char *message, void *count)
{
    (void)level, (void)message;
    ++*(int *)count;
}

// Wend's own use of FluidSynth logs nothing, and leaves the host its handler and that handler's
// data.
START_TEST(the_hosts_fluidsynth_log_stays_until_it_is_silenced)
{
    static int count;
    for (int level = FLUID_PANIC; level <= FLUID_INFO; level++) {
        fluid_set_log_function(level, count_message, &count);
    }
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file("builtin", &font, NULL), WEND_OK);
    Rig *host = rig_new(font);
    rig_scatter(host, 1, 5000, 0.5);
    Sound sound = rig_play(host, 0.5);
    sound_free(&sound);
    rig_free(host);
    ck_assert_int_eq(count, 0);
    fluid_log(FLUID_ERR, "from the host");
    ck_assert_int_eq(count, 1);
    wend_silence_fluidsynth();
    fluid_log(FLUID_ERR, "from the host");
    ck_assert_int_eq(count, 1);
}
END_TEST

START_TEST(the_variable_chooses_the_default)
{
    const SineFont sine = sine_font(&(SinePreset){0}, 1);
    write_font("mine.sf2", &sine);
    const char *const choices[] = {"mine.sf2", "builtin"};
    WendFont *font = NULL;
    for (int i = 0; i < 2; i++) {
        setenv("WEND_SOUNDFONT", choices[i], 1);
        ck_assert_int_eq(wend_font_load_file(NULL, &font, diagnostics), WEND_OK);
        ck_assert_str_eq(wend_font_name(font), choices[i]);
        wend_font_release(font);
    }
    setenv("WEND_SOUNDFONT", "missing.sf2", 1);
    assert_refused(NULL, WEND_ERROR_FILE, "WEND_SOUNDFONT");
}
END_TEST

START_TEST(there_is_always_a_font_that_sounds)
{
    setenv("WEND_SOUNDFONT", "", 1);
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file(_i ? "builtin" : NULL, &font, diagnostics), WEND_OK);
    Rig *rig = rig_new(font);
    rig_note(rig, 0, 64, 96, 0, 0.5);
    Sound sound = rig_play(rig, 0.5);
    ck_assert_double_gt(sound_rms(sound, LEFT, 0, 0.5), 0.01);
    sound_free(&sound);
    rig_free(rig);
}
END_TEST

START_TEST(a_font_outlives_its_file_and_its_first_owner)
{
    SineFont sine = sine_font(&(SinePreset){.semitones = 5}, 1);
    sine.size += 3; // padding, as some editors leave
    write_font("mine.sf2", &sine);
    WendFont *font = NULL;
    ck_assert_int_eq(wend_font_load_file("mine.sf2", &font, diagnostics), WEND_OK);
    ck_assert_int_eq(unlink("mine.sf2"), 0);

    Rig *rig = rig_new(font);
    Mixer *first = rig_mixer(rig);
    ck_assert_int_eq(semitones_heard(rig), 5); // on a second synth
    wend_font_release(rig->font);
    rig->font = NULL;
    float samples[2 * 512];
    Sound sound = {samples, 512, rig->rate};
    rig_run(rig, first, &sound);
    ck_assert_double_gt(sound_peak(sound, 0, 1), 0.1);
    wend_mixer_free(first);
    rig_free(rig);
}
END_TEST

START_TEST(a_track_gets_the_nearest_preset)
{
    static const SinePreset presets[] = {
        {.bank = 1, .program = 40, .semitones = 1},   {.bank = 0, .program = 40, .semitones = 2},
        {.bank = 0, .program = 47, .semitones = 3},   {.bank = 0, .program = 19, .semitones = 4},
        {.bank = 128, .program = 25, .semitones = 5}, {.bank = 128, .program = 0, .semitones = 6},
    };
    static const struct {
        int instrument, semitones;
        bool drums, warns;
    } cases[] = {
        {41, 2, false, false}, {46, 3, false, false}, {49, 4, false, true}, {0, 4, false, false},
        {26, 5, true, false},  {0, 6, true, false},   {41, 6, true, true},
    };
    Rig *rig = rig_new(sine_font_load(presets, 6));
    rig->tracks[0].instrument = cases[_i].instrument;
    rig->tracks[0].drums = cases[_i].drums;
    ck_assert_int_eq(semitones_heard(rig), cases[_i].semitones);
    ck_assert_int_eq(wend_diagnostics_get(rig->diagnostics, 0) != NULL, cases[_i].warns);
    rig_free(rig);
}
END_TEST

START_TEST(the_tenth_track_is_not_drums)
{
    Rig *rig = rig_new(sine_font_load((SinePreset[]){{0}, {.bank = 128, .semitones = 12}}, 2));
    rig->track_count = 10;
    rig_note(rig, 9, 69, 96, 0, 1);
    Sound sound = rig_play(rig, 0.1);
    ck_assert_double_eq_tol(sound_hz(sound, 0.01, 0.1), 440, 1);
    sound_free(&sound);
    rig_free(rig);
}
END_TEST

START_TEST(the_builtin_font_stands_in_for_missing_drums)
{
    Rig *rig = rig_new(sine_font_load(&(SinePreset){0}, 1));
    rig->tracks[0].drums = true;
    rig_note(rig, 0, 38, 96, 0, 0.1);
    Sound sound = rig_play(rig, 0.1);
    ck_assert_double_gt(sound_peak(sound, 0, 0.1), 0.01);
    const WendDiagnostic *warning = wend_diagnostics_get(rig->diagnostics, 0);
    ck_assert_int_eq(warning->status, WEND_OK);
    assert_contains(warning->message, "no drums");
    sound_free(&sound);
    rig_free(rig);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("font");
    tcase_add_checked_fixture(tests, setup, teardown);
    tcase_add_test(tests, a_bad_font_gets_one_error_that_says_what_to_do);
    tcase_add_test(tests, the_hosts_fluidsynth_log_stays_until_it_is_silenced);
    tcase_add_test(tests, the_variable_chooses_the_default);
    tcase_add_loop_test(tests, there_is_always_a_font_that_sounds, 0, 2);
    tcase_add_test(tests, a_font_outlives_its_file_and_its_first_owner);
    tcase_add_loop_test(tests, a_track_gets_the_nearest_preset, 0, 7);
    tcase_add_test(tests, the_tenth_track_is_not_drums);
    tcase_add_test(tests, the_builtin_font_stands_in_for_missing_drums);
    Suite *suite = suite_create("font");
    suite_add_tcase(suite, tests);
    return suite;
}
