#include "exporting.h"
#include "sine_font.h"
#include "sound.h"
#include "support/process.h"
#include "support/suite.h"

#include <wend/export.h>

#include <sndfile.h>

#include <stdlib.h>

#define A4_AFTER_A_REST "{title: Étude, soundfont: builtin, tracks: {lead: {steps: . 5 _ _}}}"
#define TRIO                                                               \
    "{title: Trio, tracks: {bass: {steps: 0 4 2 4, octave: 2, pan: -0.5}," \
    " late: {steps: . . . 7, volume: 0.5}, kit: {drums: {snare: x..x}}}}"

static const char *const audio_paths[] = {"a.wav", "a.FLAC", "a.Ogg", "a.mp3"};
static const int audio_formats[] = {
    SF_FORMAT_WAV | SF_FORMAT_PCM_16,
    SF_FORMAT_FLAC | SF_FORMAT_PCM_24,
    SF_FORMAT_OGG | SF_FORMAT_VORBIS,
    SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III,
};

static void assert_file_is(const char *path, int format, const char *title)
{
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    ck_assert_ptr_nonnull(file);
    ck_assert_int_eq(info.format, format);
    ck_assert_pstr_eq(sf_get_string(file, SF_STR_TITLE), title);
    sf_close(file);
}

START_TEST(each_format_reads_back_in_time_and_tune)
{
    export_options.font = sine_font_plain();
    export_options.sample_rate = _i < 4 ? 0 : 8000;
    const char *path = audio_paths[_i % 4];
    ck_assert(wend_export_is_audio(path));
    ck_assert_int_eq(export_song(A4_AFTER_A_REST, 1, path), WEND_OK);
    assert_file_is(path, audio_formats[_i % 4], "Étude");

    Sound sound = sound_read(path);
    ck_assert_uint_eq(sound.rate, _i < 4 ? 48000 : 8000);
    ck_assert_double_lt(sound_peak(sound, 0, 0.49), 0.01);
    ck_assert_double_gt(sound_peak(sound, 0.5, 0.52), 0.1);
    ck_assert_double_eq_tol(sound_hz(sound, 0.7, 1.7), 440, 0.2);
    ck_assert_double_eq_tol(sound_seconds(sound), 3.3, 0.5); // a bar, and the tail
    sound_free(&sound);
}
END_TEST

START_TEST(a_file_holds_what_the_engine_plays_live)
{
    ck_assert_int_eq(wend_font_load_file("builtin", &export_options.font, NULL), WEND_OK);
    ck_assert_int_eq(export_song(TRIO, 1, "a.flac"), WEND_OK);
    Sound file = sound_read("a.flac");
    Sound live = {calloc(file.frames, 2 * sizeof(float)), file.frames, file.rate};

    WendEngine *engine = engine_for(TRIO, 1);
    ck_assert_int_eq(wend_engine_use_synth(engine, export_options.font, 48000, NULL), WEND_OK);
    for (size_t done = 0; done < live.frames; done += 300) {
        const size_t frames = live.frames - done < 300 ? live.frames - done : 300;
        wend_engine_render(engine, live.samples + 2 * done, (uint32_t)frames, 0);
    }
    ck_assert_double_lt(sound_difference(file, live), 1e-6);
    wend_engine_free(engine);
    sound_free(&file);
    sound_free(&live);
}
END_TEST

START_TEST(audio_stems_line_up_and_add_up_to_the_mix)
{
    ck_assert_int_eq(wend_font_load_file("builtin", &export_options.font, NULL), WEND_OK);
    ck_assert_int_eq(export_song(TRIO, 1, "alone.flac"), WEND_OK);
    export_options.stems = "new/stems/";
    ck_assert_int_eq(export_song(TRIO, 1, "mix.flac"), WEND_OK);
    assert_folder_holds("new/stems", "bass.flac kit.flac late.flac");
    assert_file_is("new/stems/kit.flac", audio_formats[1], "Trio: kit");

    Sound rest = sound_read("mix.flac");
    Sound alone = sound_read("alone.flac");
    ck_assert_double_eq(sound_difference(rest, alone), 0);
    const char *const paths[] = {"new/stems/bass.flac", "new/stems/kit.flac",
                                 "new/stems/late.flac"};
    for (int i = 0; i < 3; i++) {
        Sound stem = sound_read(paths[i]);
        ck_assert_uint_eq(stem.frames, rest.frames);
        ck_assert_double_eq_tol(sound_onset(stem), i == 2 ? 1.5 : 0, 0.002);
        for (size_t k = 0; k < 2 * stem.frames; k++) {
            rest.samples[k] -= stem.samples[k];
        }
        sound_free(&stem);
    }
    ck_assert_double_lt(sound_peak(rest, 0, 20), 1e-5);
    sound_free(&rest);
    sound_free(&alone);
}
END_TEST

START_TEST(stems_without_a_path_are_wav_files)
{
    export_options.font = sine_font_plain();
    export_options.stems = ".";
    ck_assert_int_eq(export_song(TRIO, 1, NULL), WEND_OK);
    assert_folder_holds(".", "bass.wav kit.wav late.wav");
    Sound late = sound_read("late.wav");
    ck_assert_double_eq_tol(sound_onset(late), 1.5, 0.002);
    sound_free(&late);
}
END_TEST

START_TEST(the_songs_font_is_the_default)
{
    setenv("WEND_SOUNDFONT", "missing.sf2", 1);
    ck_assert_int_eq(export_song(A4_AFTER_A_REST, 1, "a.wav"), WEND_OK);
    file_write("b.wav", "precious");
    ck_assert_int_eq(export_song(TRIO, 1, "b.wav"), WEND_ERROR_FILE);
    assert_contains(export_error(), "missing.sf2");
    assert_file_holds("b.wav", "precious");
    assert_folder_holds(".", "a.wav b.wav");
}
END_TEST

START_TEST(what_a_format_cannot_hold_is_refused_at_once)
{
    static const struct {
        const char *path;
        uint32_t rate, bars;
        const char *advice;
    } cases[] = {
        {"a.mp3", 96000, 1, "44100"},
        {"a.flac", 88201, 1, "multiple of 10"},
        {"a.wav", 1, 1, "from 8000"},
        {"a.wav", 48000, 11200, "6 h 12 min"},
    };
    export_options.sample_rate = cases[_i].rate;
    ck_assert_int_ne(export_song(A4_AFTER_A_REST, cases[_i].bars, cases[_i].path), WEND_OK);
    assert_contains(export_error(), cases[_i].advice);
    assert_folder_holds(".", "");
}
END_TEST

#ifndef _WIN32 // which has no limit on the size of files
START_TEST(a_full_disk_is_noticed_in_every_format_up_to_the_last_byte)
{
    ck_assert_int_eq(export_song(A4_AFTER_A_REST, 1, audio_paths[_i]), WEND_OK);
    size_t length = 0;
    free(file_read(audio_paths[_i], &length));
    file_write(audio_paths[_i], "precious");
    const size_t limits[] = {10, length / 2, length - 1};
    for (int i = 0; i < 3; i++) {
        const WendStatus status =
            export_song_within(limits[i], A4_AFTER_A_REST, 1, audio_paths[_i]);
        ck_assert_int_eq(status, WEND_ERROR_FILE);
        assert_contains(export_error(), "cannot write it: File too large");
        assert_file_holds(audio_paths[_i], "precious");
        assert_folder_holds(".", audio_paths[_i]);
    }
}
END_TEST
#endif

Suite *test_suite(void)
{
    TCase *tests = tcase_create("sound files");
    tcase_add_checked_fixture(tests, export_setup, export_teardown);
    tcase_add_loop_test(tests, each_format_reads_back_in_time_and_tune, 0, 8);
    tcase_add_test(tests, a_file_holds_what_the_engine_plays_live);
    tcase_add_test(tests, audio_stems_line_up_and_add_up_to_the_mix);
    tcase_add_test(tests, stems_without_a_path_are_wav_files);
    tcase_add_test(tests, the_songs_font_is_the_default);
    tcase_add_loop_test(tests, what_a_format_cannot_hold_is_refused_at_once, 0, 4);
#ifndef _WIN32
    tcase_add_loop_test(tests, a_full_disk_is_noticed_in_every_format_up_to_the_last_byte, 0, 4);
#endif
    Suite *suite = suite_create("sound files");
    suite_add_tcase(suite, tests);
    return suite;
}
