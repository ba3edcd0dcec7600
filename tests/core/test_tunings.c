// Scala files, and the pitches that they give.
#include "cases.h"

#include "support/process.h"

#include <dirent.h>
#include <math.h>
#include <sys/stat.h>

#define MIDDLE_C 261.6255653005986

static WendDiagnostics *diagnostics;
static WendScale *scale;

static void set_up(void)
{
    scratch_enter();
    diagnostics = wend_diagnostics_new();
}

static void tear_down(void)
{
    wend_scale_free(scale);
    scale = NULL;
    wend_diagnostics_free(diagnostics);
    scratch_leave();
}

static WendStatus load(const char *text)
{
    wend_scale_free(scale);
    wend_diagnostics_clear(diagnostics);
    return wend_scale_new(text, &scale, diagnostics);
}

static WendStatus load_file(const char *contents)
{
    file_write("t.scl", contents);
    return load("t.scl");
}

static double cents_of(int32_t step)
{
    return 1200 * log2(wend_scale_hz(scale, step, 4) / MIDDLE_C);
}

START_TEST(a_pitch_may_be_written_in_any_way_that_the_format_allows)
{
    static const struct {
        const char *file;
        double cents;
    } files[] = {
        {"d\n2\n3/2\n2/1\n", 701.955},
        {"! t.scl\n!\n\n 2 \n!\n\t408.\n\n2", 408},
        {"\uFEFF! t.scl\r\nd\r\n2\r\n100.5 cents\r\n2/1\r\n\x1A", 100.5},
        {"d\r2\r5/4   E\\\r2/1\r", 386.314},
        {"Gr\xFC\xDF\n2 ! notes\n10 / 20!\xE9\n2/1\nand more", -1200},
        {"d\n2\n-5.0\n2/1\n", -5},
        {"d\n2\n\u22125.0\n2/1\n", -5},
        {"d\n2\n.5\n2/1\n", 0.5},
        {"d\n2\n3 is 1902.0 cents\n4\n", 1901.955},
        {"d\n2\n19383245667680019896796723/19342813113834066795298816\n2\n", 3.615},
        {"d\n0\n", 1200},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ck_assert_msg(load_file(files[i].file) == WEND_OK, "file %zu is refused", i);
        ck_assert_double_eq_tol(cents_of(1), files[i].cents, 0.001);
    }
}
END_TEST

START_TEST(a_wrong_file_is_refused_at_its_line)
{
    static const char *const files[][2] = {
        {"", "t.scl:1:1: the number of notes"},
        {"! no description\n2\n3/2\n2/1\n", "t.scl:3:1: the number of notes"},
        {"d\n3\n3/2\n2/1\n", "t.scl:2:1: the file promises 3 notes, but has 2"},
        {"d\n99999999999\n", "at most 10000 notes"},
        {"d\n1\n701,955\n", "t.scl:3:4: cents are written with a point"},
        {"d\n1\n-3/2\n", "t.scl:3:1: a pitch is"},
        {"d\n1\n3/0\n", "a pitch is"},
        {"d\n1\n0\n", "a pitch is"},
        {"d\n1\n3/2/1\n", "a pitch is"},
        {"d\n1\n\xE9t\xE9\n", "not '?t?'"},
        {"d\n1\n99999999.0\n", "a million cents"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ck_assert_int_eq(load_file(files[i][0]), WEND_ERROR_INPUT);
        assert_contains(wend_diagnostics_get(diagnostics, 0)->text, files[i][1]);
    }
    ck_assert_int_eq(load("D none.scl"), WEND_ERROR_INPUT);
    assert_contains(wend_diagnostics_get(diagnostics, 0)->text,
                    ":1:3: cannot read the tuning none.scl: No such file");
}
END_TEST

#define JUST_MAJOR "d\n7\n9/8\n5/4\n4/3\n3/2\n5/3\n15/8\n2/1\n"
#define WHITE_KEYS "7\n0\nx\n1\nx\n2\n3\nX\n4\nx\n5\nx\n6\n"
#define A_432 "! a map\r\n12 ! keys\r\n0\n127\n60\n69\n432.0 Hz\n" WHITE_KEYS

START_TEST(a_keyboard_map_gives_the_steps_and_their_frequencies)
{
    static const struct {
        const char *scale;
        const char *map;
        int32_t length;
        double hz[3]; // of steps -1, 0 and 1
    } cases[] = {
        {"C my scale.scl my map.kbm", A_432, 7, {243, 259.2, 291.6}},
        {"A \"my scale.scl\" \"my map.kbm\"", A_432, 7, {388.8, 432, 486}},
        // With no pattern each key is the next degree, so key 69 is a tenth above key 60.
        {"my scale.scl my map.kbm", "0\n0\n127\n60\n69\n500\n0\n", 7, {187.5, 200, 225}},
        {"my scale.scl my map.kbm", "0\n0\n127\n57\n57\n220\n0\n", 7, {206.25, 220, 247.5}},
        // A triad that repeats at the octave; its last key is left out, and so not mapped.
        {"my scale.scl my map.kbm", "4\n0\n127\n60\n64\n400\n0\n0\n2\n4\n", 3, {150, 200, 250}},
        // A pattern that repeats at the fifth.
        {"my scale.scl my map.kbm", "2\n0\n127\n60\n62\n450\n4\n0\n2\n", 2, {250, 300, 375}},
        // Degrees may lie below the root, and a pattern may fall as it repeats.
        {"my scale.scl my map.kbm", "2\n0\n127\n60\n61\n320\n0\n-1\n0\n", 2, {160, 300, 320}},
        {"my scale.scl my map.kbm", "1\n0\n127\n60\n60\n300\n-7\n0\n", 1, {600, 300, 150}},
    };
    file_write("my scale.scl", JUST_MAJOR);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file_write("my map.kbm", cases[i].map);
        ck_assert_msg(load(cases[i].scale) == WEND_OK, "case %zu is refused", i);
        ck_assert_int_eq(wend_scale_length(scale), cases[i].length);
        for (int32_t step = -1; step <= 1; step++) {
            ck_assert_double_eq_tol(wend_scale_hz(scale, step, 4), cases[i].hz[step + 1], 1e-6);
        }
    }
}
END_TEST

START_TEST(a_wrong_keyboard_map_is_refused_at_its_line)
{
    static const char *const cases[][3] = {
        {"t.scl t.kbm", "12\n0\n127\n60\n", "t.kbm:5:1: the keyboard map ends before the ref"},
        {"t.scl t.kbm", "0\n0\n127\n60\n69\n432,5\n0\n", "t.kbm:6:1: the frequency is a number"},
        {"t.scl t.kbm", "12\n0\n127\n60\n61\n440\n" WHITE_KEYS, "t.kbm:5:1: the reference key"},
        {"t.scl t.kbm", "1\n0\n127\n60\n60\n440\n1\ny\n", "t.kbm:8:1: a key's degree"},
        {"t.scl t.kbm", "1\n0\n127\n60\n60\n440\n9999\n0\n", "a million cents"},
        {"C# t.scl t.kbm", A_432, "the map leaves out key 61"},
        {"C t.kbm", A_432, "a keyboard map comes after a Scala scale file"},
        {"C t.scl none.kbm", A_432, ":1:9: cannot read the tuning none.kbm"},
    };
    file_write("t.scl", JUST_MAJOR);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file_write("t.kbm", cases[i][1]);
        ck_assert_int_eq(load(cases[i][0]), WEND_ERROR_INPUT);
        assert_contains(wend_diagnostics_get(diagnostics, 0)->text, cases[i][2]);
    }
}
END_TEST

START_TEST(a_file_name_is_not_taken_for_a_root)
{
    file_write("b-flat mine.SCL", "d\n1\n2/1\n");
    static const char *const texts[] = {"b-flat mine.SCL", "D b-flat mine.SCL",
                                        "E flat \"b-flat mine.SCL\""};
    static const char *const roots[] = {"C4", "D4", "Eb4"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char name[WEND_NOTE_NAME_SIZE];
        ck_assert_int_eq(load(texts[i]), WEND_OK);
        wend_scale_key(scale, 0, 4, name);
        ck_assert_str_eq(name, roots[i]);
    }
}
END_TEST

START_TEST(steps_wrap_and_fold_by_the_period)
{
    ck_assert_int_eq(load_file("d\n2\n700.0\n1900.0\n"), WEND_OK);
    ck_assert_double_eq_tol(cents_of(-1), -1200, 1e-6);
    ck_assert_double_eq_tol(cents_of(3), 2600, 1e-6);
    ck_assert_int_eq(wend_scale_key(scale, 0, 3, NULL), 48);
    ck_assert_int_eq(wend_scale_key(scale, 100, 4, NULL), 60 + 3 * 19);
    ck_assert_int_eq(wend_scale_key(scale, -100, 4, NULL), 60 - 3 * 19);
}
END_TEST

START_TEST(every_step_of_any_period_is_near_a_key)
{
    static const char *const files[] = {"d\n1\n1/1\n", "d\n2\n50.0\n-77.7\n", "d\n1\n999999.0\n",
                                        "d\n1\n0.001\n", "d\n2\n-90000.0\n12799.9\n"};
    static const int32_t steps[] = {INT32_MIN, -9999, -1, 0, 1, 77, 9999, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(files) * COUNT_OF(steps); i++) {
        const int32_t step = steps[i % COUNT_OF(steps)];
        ck_assert_int_eq(load_file(files[i / COUNT_OF(steps)]), WEND_OK);
        const int32_t key = wend_scale_key(scale, step, 4, NULL);
        ck_assert(key >= 0 && key <= 127);
        ck_assert_double_eq_tol(cents_of(step), 100.0 * (key - 60), 50.001);
    }
}
END_TEST

START_TEST(the_tunings_that_come_with_wend_rise)
{
    DIR *folder = opendir(SOURCE_ROOT "/scales");
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!strstr(entry->d_name, ".scl")) {
            continue;
        }
        char path[sizeof SOURCE_ROOT + sizeof entry->d_name + 8];
        snprintf(path, sizeof path, SOURCE_ROOT "/scales/%s", entry->d_name);
        count++;
        ck_assert_int_eq(load(path), WEND_OK);
        ck_assert_int_ge(wend_scale_length(scale), 5);
        for (int32_t step = 0; step < wend_scale_length(scale); step++) {
            ck_assert_double_gt(cents_of(step + 1), cents_of(step) + 50);
        }
    }
    ck_assert_int_gt(count, 0);
    closedir(folder);
}
END_TEST

START_TEST(songs_sections_and_commands_take_a_tuning)
{
    file_write("t.scl", "d\n2\n3/2\n3/1\n");
    file_write("fine.scl", "d\n1\n40.0\n");
    static const Case cases[] = {
        {"scale: A t.scl\n" STEPS("0 1 2 1# A4"), "", 5, "note {name}={hz}",
         "A4=440 E5=660 E6=1320 F5=699.246 A4=440"},
        {"sections: {a: {bars: 1}, b: {scale: A t.scl}}\n" TRACK("steps: 1, rate: 1 bar"), "", 8,
         "note {hz}", "293.665 660"},
        {"scale: A\n" STEPS("1"), "1 scale A t.scl", 2, "note {hz}", "493.883 660"},
        {"scale: A fine.scl\n" TRACK("steps: 0+1+1+0, mpe: true"), "", 1,
         "note {key}={hz}|warning !", "69=440 70=450.285"},
        {"scale: A t.scl\n" STEPS("0 1 0+1 0+1"), "", 4, "warning {beat}", "2"},
    };
    check_cases(ALL(cases));
    static const Fault faults[] = {
        {"scale: t.scl\ntracks: {^m: {steps: 0+1}}", "mpe: true"},
        {"scale: t.scl\ntracks: {^m: {steps: 0 40}}", "past keys 0..127"},
    };
    check_warnings(ALL(faults));
}
END_TEST

START_TEST(a_song_finds_its_tuning_beside_it_if_it_may)
{
    static const char text[] = "scale: t.scl\n" STEPS("0");
    static const struct {
        const char *scale;
        WendFileAccess files;
        WendStatus status;
    } cases[] = {
        {NULL, WEND_FILES_BESIDE, WEND_OK},
        {NULL, WEND_FILES_NONE, WEND_ERROR_INPUT},
        {"songs/t.scl", WEND_FILES_ANY, WEND_OK},
        {"songs/t.scl", WEND_FILES_NONE, WEND_ERROR_INPUT},
        {"../outside.scl", WEND_FILES_BESIDE, WEND_ERROR_INPUT},
        {"..\\outside.scl", WEND_FILES_BESIDE, WEND_ERROR_INPUT},
#ifdef _WIN32
        {"songs\\t.scl", WEND_FILES_ANY, WEND_OK},
#endif
    };
    ck_assert_int_eq(mkdir("songs", 0700), 0);
    file_write("songs/t.scl", "d\n0\n");
    file_write("outside.scl", "d\n0\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const WendSongOptions options = {
            .size = sizeof options, .scale = cases[i].scale, .files = cases[i].files};
        WendSong *song = NULL;
        ck_assert_int_eq(
            wend_song_load_text(text, strlen(text), "songs/s.yaml", &options, &song, NULL),
            cases[i].status);
        wend_song_release(song);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("tunings");
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, a_pitch_may_be_written_in_any_way_that_the_format_allows);
    tcase_add_test(tcase, a_wrong_file_is_refused_at_its_line);
    tcase_add_test(tcase, a_keyboard_map_gives_the_steps_and_their_frequencies);
    tcase_add_test(tcase, a_wrong_keyboard_map_is_refused_at_its_line);
    tcase_add_test(tcase, a_file_name_is_not_taken_for_a_root);
    tcase_add_test(tcase, steps_wrap_and_fold_by_the_period);
    tcase_add_test(tcase, every_step_of_any_period_is_near_a_key);
    tcase_add_test(tcase, the_tunings_that_come_with_wend_rise);
    tcase_add_test(tcase, songs_sections_and_commands_take_a_tuning);
    tcase_add_test(tcase, a_song_finds_its_tuning_beside_it_if_it_may);
    Suite *suite = suite_create("tunings");
    suite_add_tcase(suite, tcase);
    return suite;
}
