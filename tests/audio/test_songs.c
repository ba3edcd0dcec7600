// How whole songs sound on the synth: controllers, tunings, sides, loads and exports.
#include "exporting.h"
#include "playing.h"
#include "sine_font.h"
#include "support/process.h"
#include "support/suite.h"

#include "base/macros.h"

#include <stdlib.h>

#include <math.h>

#define A4 "steps: 5 _ _ _, gate: 1"

static double cents(double hz, double from)
{
    return 1200 * log2(hz / from);
}

static const struct {
    const char *keys;
    double low; // its level, as a share of a plain note's
    double high;
} levels[] = {
    {"cc: {74: 127}", 0.999, 1.001},    {"cc: {74: 0}", 0.12, 0.14},
    {"cc: {74: 26, 71: 64}", 1.8, 2.1}, // the cutoff is at the note
    {"cc: {11: 64}", 0.2, 0.3},         {"cc: {nrpn 15000: 9000}", 0.999, 1.001},
};

START_TEST(a_controller_changes_the_level)
{
    char song[100];
    snprintf(song, sizeof song, "tracks: {a: {" A4 ", %s}}", levels[_i].keys);
    Sound plain = song_play("tracks: {a: {" A4 "}}", "", 1.5);
    Sound changed = song_play(song, "", 1.5);
    const double share = sound_rms(changed, LEFT, 1, 1.5) / sound_rms(plain, LEFT, 1, 1.5);
    ck_assert_double_gt(share, levels[_i].low);
    ck_assert_double_lt(share, levels[_i].high);
    sound_free(&plain);
    sound_free(&changed);
}
END_TEST

START_TEST(bend_moves_the_pitch_by_two_semitones)
{
    Sound sound = song_play("tracks: {a: {" A4 ", cc: {bend: -1}}}", "", 1.5);
    ck_assert_double_eq_tol(cents(sound_hz(sound, 0.5, 1.5), 440), -200, 2);
    sound_free(&sound);
}
END_TEST

START_TEST(the_wheel_and_pressure_add_vibrato)
{
    Sound sound = song_play(_i ? "tracks: {a: {" A4 ", cc: {1: 127}}}"
                               : "tracks: {a: {" A4 ", cc: {pressure: 127}}}",
                            "", 1);
    double widest = 0;
    for (int i = 20; i < 90; i++) {
        widest = fmax(widest, fabs(cents(sound_hz(sound, i * 0.01, i * 0.01 + 0.02), 440)));
    }
    ck_assert_double_gt(widest, 25);
    sound_free(&sound);
}
END_TEST

START_TEST(the_pedal_holds_a_note_until_a_pause)
{
    Sound sound = song_play("tracks: {a: {steps: 5 . . ., cc: {64: 127}}}", "3 pause", 3);
    ck_assert_double_gt(sound_rms(sound, LEFT, 1.2, 1.5), 0.1);
    ck_assert_double_lt(sound_rms(sound, LEFT, 2.5, 3), 0.001);
    sound_free(&sound);
}
END_TEST

START_TEST(each_note_is_tuned_to_a_cent)
{
    static const double steps[] = {0, 133.3, 249.9, 350.4, 701.955};
    file_write("odd.scl", "Odd\n5\n133.3\n249.9\n350.4\n3/2\n2/1\n");
    char song[100];
    snprintf(song, sizeof song, "{scale: A odd.scl, tracks: {a: {steps: %d _ _ _}}}", _i);
    Sound sound = song_play(song, "", 1.5);
    ck_assert_double_eq_tol(cents(sound_hz(sound, 0.5, 1.5), 440), steps[_i], 1);
    sound_free(&sound);
}
END_TEST

START_TEST(a_bank_chooses_among_the_fonts_own)
{
    static const char *const songs[] = {
        "tracks: {a: {" A4 ", instrument: 1, bank: 8}}",
        "tracks: {a: {" A4 ", instrument: 1, bank: 1024}}",
        "tracks: {a: {" A4 ", instrument: 1, bank: 5}}",
    };
    export_options.font = sine_font_load((SinePreset[]){{0}, {.bank = 8, .semitones = 12}}, 2);
    ck_assert_int_eq(export_song(songs[_i], 1, "a.wav"), WEND_OK);
    Sound sound = sound_read("a.wav");
    ck_assert_double_eq_tol(sound_hz(sound, 0.5, 1.5), _i < 2 ? 880 : 440, 1);
    sound_free(&sound);
}
END_TEST

START_TEST(notes_crossfade_on_two_sides)
{
    Sound sound = song_play("{params: {up: false}, tracks: {t: {fade: 1 bar, gate: 1, clips: {"
                            "a: {steps: 5 _ _ _, when: not up}, b: {steps: 9 _ _ _, when: up}}}}}",
                            "3 set up true", 6);
    ck_assert_double_eq_tol(sound_hz(sound, 2.1, 2.5), 440, 3);
    ck_assert_double_eq_tol(sound_hz(sound, 3.6, 3.9), 659.26, 3);
    const double before = sound_rms(sound, LEFT, 1, 1.9);
    ck_assert_double_eq_tol(sound_rms(sound, LEFT, 2.9, 3.1), before, before / 4);
    sound_free(&sound);
}
END_TEST

START_TEST(a_load_crossfades_and_the_old_tails_ring_out)
{
    wave_write("old.wav", wave_steady, 3, 48000, 1);
    wave_write("new.wav", wave_steady, 2, 48000, 1);
    file_write("new.yaml", "tracks: {b: {audio: new.wav, pan: 1}}");
    Sound sound = song_play("tracks: {a: {audio: old.wav, bars: 1, pan: -1}}",
                            _i ? "1 load new.yaml over 1 bar" : "1 load new.yaml", 5);
    const double full = LEVEL * M_SQRT2;
    ck_assert_double_lt(sound_rms(sound, RIGHT, 0, 2), 1e-6);
    ck_assert_double_eq_tol(sound_rms(sound, RIGHT, 2.98, 3.02), _i ? LEVEL : full, 0.005);
    ck_assert_double_eq_tol(sound_rms(sound, LEFT, 3.03, 3.04), _i ? LEVEL : 0, 0.015);
    ck_assert_double_gt(sound_rms(sound, LEFT, 2.5, 2.9), 0.99 * full);
    ck_assert_double_lt(sound_rms(sound, LEFT, 4.1, 5), 1e-6);
    ck_assert_double_lt(sound_largest_step(sound, 0, 5), LEVEL / 50);
    sound_free(&sound);
}
END_TEST

// The recording is a constant level, so any step in the sound comes from the wave.
START_TEST(waves_move_a_recording_without_steps)
{
    static const char *const songs[] = {
        "tracks: {a: {audio: a.wav, pan: {between: -1..1, every: 1 bar}}}",
        "tracks: {a: {audio: a.wav, pan: -1, volume: {between: 1..0, every: 1 bar}}}",
    };
    wave_write("a.wav", wave_steady, 4, 48000, 1);
    Sound sound = song_play(songs[_i], "", 3);
    const double full = LEVEL * M_SQRT2;
    ck_assert_double_lt(sound_rms(sound, LEFT, 0.99, 1.03), full / 100);
    ck_assert_double_eq_tol(sound_rms(sound, RIGHT, 0.99, 1.03), _i ? 0 : full, full / 100);
    ck_assert_double_eq_tol(sound_rms(sound, LEFT, 1.99, 2.03), full, full / 100);
    ck_assert_double_lt(sound_largest_step(sound, 0.1, 3), full / 10000);
    sound_free(&sound);
}
END_TEST

START_TEST(a_song_whose_audio_is_damaged_leaves_the_old_one_playing)
{
    wave_write("a.flac", wave_noise, 2, 48000, 1);
    FILE *file = fopen("a.flac", "r+b");
    ck_assert_int_eq(fseek(file, 40000, SEEK_SET), 0);
    fputs("a scratch across the disc", file);
    fclose(file);
    file_write("bad.yaml", "tracks: {b: {audio: a.flac}}");
    file_write("good.yaml", "tracks: {b: {steps: 12 _ _ _}}");
    WendEngine *engine = engine_with_synth("tracks: {a: {" A4 "}}", "");
    Sound sound = sound_new(2);
    ck_assert_int_eq(wend_engine_send(engine, "load bad.yaml\nload good.yaml", NULL),
                     WEND_ERROR_INPUT);
    engine_fill(engine, sound, true);
    ck_assert_double_eq_tol(sound_hz(sound, 1, 1.9), 440, 0.5);
    ck_assert_int_eq(wend_engine_send(engine, "load good.yaml", NULL), WEND_OK);
    engine_fill(engine, sound, true);
    engine_fill(engine, sound, true);
    ck_assert_double_eq_tol(sound_hz(sound, 1, 1.7), 880, 0.5);
    wend_engine_free(engine);
    sound_free(&sound);
}
END_TEST

START_TEST(only_songs_that_play_have_stems)
{
    file_write("new.yaml", "tracks: {extra: {steps: 0}}");
    file_write("late.yaml", "tracks: {never: {steps: 0}}");
    WendEngine *engine = engine_for("tracks: {a: {" A4 "}}", 2);
    const char *script = "1 load new.yaml\n100 load late.yaml";
    ck_assert_int_eq(wend_engine_schedule(engine, script, strlen(script), NULL, NULL), WEND_OK);
    export_options.stems = "stems";
    ck_assert_int_eq(wend_export(engine, _i ? "all.svg" : "all.mid", &export_options, NULL),
                     WEND_OK);
    assert_folder_holds("stems", _i ? "a.svg extra.svg" : "a.mid extra.mid");
    size_t length = 0;
    char *bytes = file_read(_i ? "stems/extra.svg" : "stems/extra.mid", &length);
    const char *note = _i ? "C4" : "\x90\x3C";
    size_t at = 0;
    while (at + 2 <= length && memcmp(bytes + at, note, 2) != 0) {
        at++;
    }
    ck_assert_uint_le(at + 2, length);
    free(bytes);
    wend_engine_free(engine);
}
END_TEST

START_TEST(stems_go_on_by_name_across_a_load)
{
    wave_write("a.wav", wave_steady, 2, 48000, 1);
    file_write("new.yaml", "tracks: {extra: {audio: a.wav}, b: {audio: a.wav, volume: 0.5}}");
    WendEngine *engine = engine_for("tracks: {a: {" A4 "}, b: {audio: a.wav}}", 2);
    const char *script = "1 load new.yaml";
    ck_assert_int_eq(wend_engine_schedule(engine, script, strlen(script), NULL, NULL), WEND_OK);
    WendDiagnostics *warnings = wend_diagnostics_new();
    export_options.font = sine_font_plain();
    export_options.stems = "stems";
    ck_assert_int_eq(wend_export(engine, NULL, &export_options, warnings), WEND_OK);
    ck_assert_ptr_null(wend_diagnostics_get(warnings, 0));
    assert_folder_holds("stems", "a.wav b.wav extra.wav");
    Sound extra = sound_read("stems/extra.wav");
    ck_assert_double_eq(sound_rms(extra, LEFT, 0, 1.9), 0);
    ck_assert_double_eq_tol(sound_rms(extra, LEFT, 3, 3.9), LEVEL, 1e-3);
    sound_free(&extra);
    Sound stem = sound_read("stems/b.wav");
    ck_assert_double_eq_tol(sound_rms(stem, LEFT, 1, 1.9), LEVEL, 1e-3);
    ck_assert_double_eq_tol(sound_rms(stem, LEFT, 3, 3.9), LEVEL / 2, 1e-3);
    sound_free(&stem);
    wend_diagnostics_free(warnings);
    wend_engine_free(engine);
}
END_TEST

// Notes that repeat, with all that could tell a copy from the real thing: pans, hi-hats that cut
// each other off, changing lengths, a tuning, controllers, and a load.
#define BAND                                                                          \
    "{tempo: {between: 200..240, every: 2 bars}, scale: A odd.scl, tracks: {"         \
    "kit: {drums: {kick: x..x, closed hi-hat: x.x, open hi-hat: .x, low tom: ..x}},"  \
    "bass: {instrument: 39, octave: 2, rate: 1/8, steps: 0 0> 1 _, cc: {74: 30 90}}," \
    "pad: {instrument: warm pad, steps: 0+2, gate: 1.5, pan: 0.5},"                   \
    "lead: {instrument: square, rate: 1/8, steps: 3, cc: {bend: 0 0.5 -1}}}}"

static WendEngine *band(void)
{
    const char *script = "5.3 mute pad\n6.1 unmute pad\n9.1 pause\n9.9 resume\n"
                         "10 load band.yaml over 1 bar";
    WendEngine *engine = engine_for(BAND, 6);
    ck_assert_int_eq(wend_engine_schedule(engine, script, strlen(script), NULL, NULL), WEND_OK);
    return engine;
}

START_TEST(an_exports_copies_of_notes_sound_as_the_synth_does)
{
    file_write("odd.scl", "Odd\n3\n133.3\n3/2\n2/1\n");
    file_write("band.yaml", BAND);
    ck_assert_int_eq(wend_font_load_file("builtin", &export_options.font, NULL), WEND_OK);
    export_options.sample_rate = _i ? 96000 : 22050;
    WendEngine *engine = band();
    ck_assert_int_eq(wend_export(engine, "a.flac", &export_options, NULL), WEND_OK);
    wend_engine_free(engine);
    Sound file = sound_read("a.flac");

    Sound live = sound_new((double)file.frames / 48000);
    engine = band();
    ck_assert(!wend_engine_use_synth(engine, export_options.font, file.rate, NULL));
    engine_fill(engine, live, true);
    ck_assert_double_gt(sound_peak(file, 0, 6), 0.1);
    ck_assert_double_lt(sound_difference(file, live), 1e-5); // 80 dB below that
    wend_engine_free(engine);
    sound_free(&file);
    sound_free(&live);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("songs");
    tcase_add_checked_fixture(tests, export_setup, export_teardown);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, a_controller_changes_the_level, 0, COUNT_OF(levels));
    tcase_add_test(tests, bend_moves_the_pitch_by_two_semitones);
    tcase_add_loop_test(tests, the_wheel_and_pressure_add_vibrato, 0, 2);
    tcase_add_test(tests, the_pedal_holds_a_note_until_a_pause);
    tcase_add_loop_test(tests, each_note_is_tuned_to_a_cent, 0, 5);
    tcase_add_loop_test(tests, a_bank_chooses_among_the_fonts_own, 0, 3);
    tcase_add_loop_test(tests, waves_move_a_recording_without_steps, 0, 2);
    tcase_add_test(tests, notes_crossfade_on_two_sides);
    tcase_add_loop_test(tests, a_load_crossfades_and_the_old_tails_ring_out, 0, 2);
    tcase_add_test(tests, a_song_whose_audio_is_damaged_leaves_the_old_one_playing);
    tcase_add_loop_test(tests, only_songs_that_play_have_stems, 0, 2);
    tcase_add_test(tests, stems_go_on_by_name_across_a_load);
    tcase_add_loop_test(tests, an_exports_copies_of_notes_sound_as_the_synth_does, 0, 2);
    Suite *suite = suite_create("songs");
    suite_add_tcase(suite, tests);
    return suite;
}
