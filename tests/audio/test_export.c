// What every format shares: names, stems, progress, and what a failure leaves behind.
#include "exporting.h"
#include "support/process.h"
#include "support/suite.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DUO "{soundfont: builtin, tracks: {low: {steps: 0 1}, high: {steps: 7 8 9}}}"

static void assert_starts_with(const char *path, const char *start)
{
    char *bytes = file_read(path, NULL);
    ck_assert_msg(strncmp(bytes, start, strlen(start)) == 0, "%s is not %s", path, start);
    free(bytes);
}

START_TEST(midi_and_svg_need_no_font)
{
    setenv("WEND_SOUNDFONT", "missing.sf2", 1);
    const char *const paths[] = {"a.mid", "b.MIDI", "c.wav.Svg"};
    ck_assert(!wend_export_is_audio(paths[_i]));
    ck_assert_int_eq(export_song("tracks: {a: {steps: 0}}", 1, paths[_i]), WEND_OK);
    assert_starts_with(paths[_i], _i < 2 ? "MThd" : "<");
    assert_folder_holds(".", paths[_i]);
}
END_TEST

START_TEST(an_unknown_ending_lists_the_known_ones)
{
    const char *const paths[] = {"a.aiff", "wav", "a.wav/b", ""};
    ck_assert_int_eq(export_song(DUO, 1, paths[_i]), WEND_ERROR_ARGUMENT);
    assert_contains(export_error(), ".mid, .wav, .flac, .ogg, .mp3 or .svg");
    assert_folder_holds(".", "");
}
END_TEST

START_TEST(a_wrong_call_is_refused)
{
    ck_assert_int_eq(export_song(DUO, 1, NULL), WEND_ERROR_ARGUMENT);
    ck_assert_int_eq(wend_export(NULL, "a.mid", NULL, NULL), WEND_ERROR_ARGUMENT);
    WendEngine *engine = engine_for(DUO, 1);
    ck_assert_int_eq(wend_export(engine, "a.mid", NULL, NULL), WEND_OK);
    ck_assert_int_eq(wend_export(engine, "b.mid", NULL, NULL), WEND_ERROR_ARGUMENT);
    wend_engine_free(engine);
}
END_TEST

START_TEST(a_warning_of_the_performance_is_passed_on)
{
    ck_assert_int_eq(export_song("tracks: {a: {steps: 0 400}}", 1, "a.mid"), WEND_OK);
    assert_contains(export_error(), "warning: ");
}
END_TEST

START_TEST(a_midi_stem_has_only_its_own_track)
{
    export_options.stems = "parts";
    ck_assert_int_eq(export_song(DUO, 1, "all.mid"), WEND_OK);
    assert_folder_holds("parts", "high.mid low.mid");
    char *all = file_read("all.mid", NULL);
    char *stem = file_read("parts/high.mid", NULL);
    ck_assert_int_eq(all[11], 3); // the header's count of tracks, with the conductor's
    ck_assert_int_eq(stem[11], 2);
    free(all);
    free(stem);
}
END_TEST

START_TEST(track_names_neither_escape_nor_collide)
{
    export_options.stems = "parts";
    const char *song = "tracks: {'../up': {steps: 0}, 'a/b': {steps: 0}, 'a:b': {steps: 0},"
                       " Lead: {steps: 0}, lead: {steps: 0}, mix: {steps: 0}, '-é': {steps: 0}}";
    ck_assert_int_eq(export_song(song, 1, "./parts/../parts/mix.svg"), WEND_OK);
    assert_folder_holds(".", "parts");
    assert_folder_holds("parts",
                        "Lead.svg _._up.svg _é.svg a_b-2.svg a_b.svg lead-2.svg mix-2.svg mix.svg");
}
END_TEST

START_TEST(a_stem_is_not_named_as_a_device)
{
    export_options.stems = "parts";
    const char *song = "tracks: {Aux: {steps: 0}, auxin: {steps: 0}, com1: {steps: 0},"
                       " nul.b: {steps: 0}}";
    ck_assert_int_eq(export_song(song, 1, "mix.mid"), WEND_OK);
#ifdef _WIN32
    assert_folder_holds("parts", "_Aux.mid _com1.mid _nul.b.mid auxin.mid");
#else
    assert_folder_holds("parts", "Aux.mid auxin.mid com1.mid nul.b.mid");
#endif
}
END_TEST

typedef struct Progress {
    int calls;
    int cancel_at;
    double seconds;
    double share;
    bool ran_backwards;
} Progress;

static bool note_progress(void *user, double seconds, double share)
{
    Progress *progress = user;
    progress->ran_backwards |= seconds < progress->seconds || share < progress->share;
    progress->seconds = seconds;
    progress->share = share;
    return ++progress->calls != progress->cancel_at;
}

START_TEST(progress_runs_to_the_end_of_the_fallback_bars)
{
    Progress progress = {0};
    export_options.sample_rate = 8000;
    export_options.progress = note_progress;
    export_options.user = &progress;
    ck_assert_int_eq(export_song(DUO, 0, "a.wav"), WEND_OK);
    ck_assert_int_gt(progress.calls, 16);
    ck_assert(!progress.ran_backwards);
    ck_assert_double_eq(progress.seconds, WEND_EXPORT_FALLBACK_BARS * 2);
    ck_assert_double_eq(progress.share, 1);
}
END_TEST

START_TEST(progress_allows_for_the_tempos_of_a_form)
{
    Progress progress = {.cancel_at = 3};
    export_options.sample_rate = 8000;
    export_options.progress = note_progress;
    export_options.user = &progress;
    ck_assert_int_eq(export_song("sections: {a: {bars: 8}, b: {bars: 8, tempo: 30}}\n"
                                 "soundfont: builtin\nform: a b a\ntracks: {m: {steps: 0}}",
                                 0, "a.wav"),
                     WEND_ERROR_CANCELLED);
    ck_assert_double_eq_tol(progress.seconds / progress.share, 16 + 64 + 16, 0.01);
}
END_TEST

START_TEST(cancelling_leaves_everything_as_it_was)
{
    const char *path = _i ? "a.ogg" : "a.mid";
    Progress progress = {.cancel_at = 3};
    export_options.progress = note_progress;
    export_options.user = &progress;
    export_options.stems = "new/parts";
    file_write(path, "precious");
    ck_assert_int_eq(export_song(DUO, 100, path), WEND_ERROR_CANCELLED);
    ck_assert_int_eq(progress.calls, 3);
    ck_assert_double_eq_tol(progress.share, progress.seconds / 200, 0.001);
    assert_file_holds(path, "precious");
    assert_folder_holds(".", path);
}
END_TEST

#ifndef _WIN32 // which has no limit on the size of files
START_TEST(a_full_disk_leaves_the_old_file)
{
    const char *path = _i ? "a.svg" : "a.mid";
    file_write(path, "precious");
    for (uint32_t bars = 1; bars <= 900; bars *= 30) { // within the stream's buffer, and past it
        ck_assert_int_eq(export_song_within(50, DUO, bars, path), WEND_ERROR_FILE);
        assert_contains(export_error(), "cannot write it: File too large");
        assert_file_holds(path, "precious");
        assert_folder_holds(".", path);
    }
}
END_TEST
#endif

START_TEST(one_stem_that_cannot_be_written_stops_them_all)
{
    export_options.stems = ".";
    file_write("all.mid", "precious");
    file_write("low.mid", "precious");
    ck_assert_int_eq(mkdir("high.mid", 0777), 0);
    ck_assert_int_eq(export_song(DUO, 1, "all.mid"), WEND_ERROR_FILE);
    assert_contains(export_error(), "./high.mid: cannot write");
    assert_file_holds("all.mid", "precious");
    assert_file_holds("low.mid", "precious");
    assert_folder_holds(".", "all.mid high.mid low.mid");
}
END_TEST

START_TEST(a_missing_folder_is_explained)
{
    ck_assert_int_eq(export_song(DUO, 1, "nowhere/a.mid"), WEND_ERROR_FILE);
    assert_contains(export_error(), "nowhere/a.mid: cannot write it: its folder does not exist");
    file_write("file", "precious");
    export_options.stems = "file";
    ck_assert_int_eq(export_song(DUO, 1, "a.mid"), WEND_ERROR_FILE);
    assert_contains(export_error(), "folder for the stems");
    assert_folder_holds(".", "file");
}
END_TEST

#ifndef _WIN32 // which has no modes or FIFOs, and no links for most users
static int mode_of(const char *path)
{
    struct stat info;
    ck_assert_int_eq(lstat(path, &info), 0);
    return (int)info.st_mode;
}

START_TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode)
{
    umask(027);
    ck_assert_int_eq(export_song(DUO, 1, "a.mid"), WEND_OK);
    ck_assert_int_eq(mode_of("a.mid") & 0777, 0640);
    ck_assert_int_eq(chmod("a.mid", 0604), 0);
    ck_assert_int_eq(export_song(DUO, 1, "a.mid"), WEND_OK);
    ck_assert_int_eq(mode_of("a.mid") & 0777, 0604);
}
END_TEST

START_TEST(a_symbolic_link_is_written_through)
{
    ck_assert_int_eq(mkdir("real", 0777), 0);
    ck_assert_int_eq(symlink("real/hop", "a.mid"), 0);
    ck_assert_int_eq(symlink("target", "real/hop"), 0);
    if (_i) {
        file_write("real/target", "old");
    }
    ck_assert_int_eq(export_song(DUO, 1, "a.mid"), WEND_OK);
    ck_assert(S_ISLNK(mode_of("a.mid")));
    assert_starts_with("real/target", "MThd");
    assert_folder_holds("real", "hop target");
}
END_TEST

START_TEST(a_fifo_gets_the_whole_file)
{
    ck_assert_int_eq(export_song(DUO, 1, "plain.mid"), WEND_OK);
    size_t length = 0;
    char *expected = file_read("plain.mid", &length);
    ck_assert_int_eq(mkfifo("pipe.mid", 0600), 0);
    const int reader = open("pipe.mid", O_RDONLY | O_NONBLOCK);
    ck_assert_int_eq(export_song(DUO, 1, "pipe.mid"), WEND_OK);
    char bytes[4096];
    ck_assert_int_eq(read(reader, bytes, sizeof bytes), (ssize_t)length);
    ck_assert_mem_eq(bytes, expected, length);
    ck_assert(S_ISFIFO(mode_of("pipe.mid")));
    close(reader);
    free(expected);
}
END_TEST
#endif

// Ogg is left out, since each of its streams draws a serial number.
START_TEST(memory_gets_what_a_file_gets)
{
    const char *const paths[] = {"a.mid", "a.svg", "a.wav", "a.FLAC", "a.mp3"};
    ck_assert_int_eq(export_song(DUO, 1, paths[_i]), WEND_OK);
    size_t file_length = 0;
    char *file = file_read(paths[_i], &file_length);

    WendEngine *engine = engine_for(DUO, 1);
    void *bytes = NULL;
    size_t length = 0;
    ck_assert_int_eq(wend_export_memory(engine, paths[_i] + 2, NULL, &bytes, &length, NULL),
                     WEND_OK);
    ck_assert_uint_eq(length, file_length);
    ck_assert(memcmp(bytes, file, length) == 0);
    assert_folder_holds(".", paths[_i]);
    wend_free(bytes);
    wend_engine_free(engine);
    free(file);
}
END_TEST

START_TEST(memory_takes_neither_stems_nor_an_unknown_format)
{
    WendEngine *engine = engine_for(DUO, 1);
    const WendExportOptions stems = {.size = sizeof stems, .stems = "stems"};
    void *bytes = &bytes;
    size_t length = 1;
    ck_assert_int_eq(wend_export_memory(engine, "mid", &stems, &bytes, &length, NULL),
                     WEND_ERROR_ARGUMENT);
    ck_assert_int_eq(wend_export_memory(engine, "aiff", NULL, &bytes, &length, NULL),
                     WEND_ERROR_ARGUMENT);
    ck_assert(!bytes && length == 0);
    wend_engine_free(engine);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("export");
    tcase_add_checked_fixture(tests, export_setup, export_teardown);
    tcase_add_loop_test(tests, midi_and_svg_need_no_font, 0, 3);
    tcase_add_loop_test(tests, an_unknown_ending_lists_the_known_ones, 0, 4);
    tcase_add_test(tests, a_wrong_call_is_refused);
    tcase_add_test(tests, a_warning_of_the_performance_is_passed_on);
    tcase_add_test(tests, a_midi_stem_has_only_its_own_track);
    tcase_add_test(tests, track_names_neither_escape_nor_collide);
    tcase_add_test(tests, a_stem_is_not_named_as_a_device);
    tcase_add_test(tests, progress_runs_to_the_end_of_the_fallback_bars);
    tcase_add_test(tests, progress_allows_for_the_tempos_of_a_form);
    tcase_add_loop_test(tests, cancelling_leaves_everything_as_it_was, 0, 2);
#ifndef _WIN32
    tcase_add_loop_test(tests, a_full_disk_leaves_the_old_file, 0, 2);
#endif
    tcase_add_test(tests, one_stem_that_cannot_be_written_stops_them_all);
    tcase_add_test(tests, a_missing_folder_is_explained);
#ifndef _WIN32
    tcase_add_test(tests, a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode);
    tcase_add_loop_test(tests, a_symbolic_link_is_written_through, 0, 2);
    tcase_add_test(tests, a_fifo_gets_the_whole_file);
#endif
    tcase_add_loop_test(tests, memory_gets_what_a_file_gets, 0, 5);
    tcase_add_test(tests, memory_takes_neither_stems_nor_an_unknown_format);
    Suite *suite = suite_create("export");
    suite_add_tcase(suite, tests);
    return suite;
}
