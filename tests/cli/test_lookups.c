// `wend check`, `wend scales` and `wend instruments`.
#include "wend.h"

#include <wend/theory.h>

START_TEST(check_sums_up_a_song_in_one_line)
{
    const Outcome *run = shell(0, "wend check song.yaml");
    ck_assert_str_eq(run->out, "song.yaml: no errors (Round: C major, 120 BPM, 4/4, 4 tracks, "
                               "2 places, 1 path)\n");
    ck_assert_str_eq(run->err, "");
}
END_TEST

START_TEST(check_warns_without_failing)
{
    file_write("a.yaml", "walker: {start: a}\n"
                         "paths:\n"
                         "  one: {from: a, to: b, steps: 0}\n"
                         "  two: {from: island, to: reef, steps: 0}\n"
                         "tracks: {a: {walk: true}}\n");
    const Outcome *run = shell(0, "wend check a.yaml");
    assert_contains(run->err, "warning: ");
    assert_contains(run->err, "island");
}
END_TEST

START_TEST(every_scale_is_listed)
{
    const char *list = shell(0, "wend scales")->out;
    size_t count = 0;
    for (const WendName *name = NULL; (name = wend_scale_name(count)); count++) {
        assert_contains(list, name->name);
        assert_contains(list, name->aliases);
    }
    ck_assert_uint_eq(count_of(list, "\n"), 1 + count);
}
END_TEST

START_TEST(scales_are_found_by_any_part_of_any_name)
{
    const char *list = shell(0, "wend scales AEOL")->out;
    assert_contains(list, "C D Eb F G Ab Bb ");
    assert_lacks(list, "pentatonic");
    assert_contains(shell(0, "wend scales harmonic-minor")->out, "C D Eb F G Ab B");
    assert_contains(shell(1, "wend scales dorain")->err, "dorian");
}
END_TEST

START_TEST(a_root_asks_for_the_steps_of_one_scale)
{
    ck_assert_str_eq(shell(0, "wend scales 'E 0 3 7'")->out, "step  note  key  semitones\n"
                                                             "   0  E4     64          0\n"
                                                             "   1  G4     67          3\n"
                                                             "   2  B4     71          7\n"
                                                             "   3  E5     76         12\n");
    assert_contains(shell(0, "wend scales D dorian")->out, "   5  B4     71          9\n");
    assert_contains(shell(0, "wend scales 'F#'")->out, "   6  E#5");
}
END_TEST

START_TEST(instruments_and_drums_are_listed)
{
    // A heading each, and a line between.
    ck_assert_uint_eq(count_of(shell(0, "wend instruments")->out, "\n"), 128 + 47 + 3);
    const char *list = shell(0, "wend instruments Kick")->out;
    assert_contains(list, " 36  ");
    assert_lacks(list, "instrument");
    assert_contains(shell(0, "wend instruments warm pad")->out, " 90  ");
    assert_contains(shell(0, "wend instruments 12")->out, "vibraphone");
    assert_contains(shell(1, "wend instruments theremin")->err, "`wend instruments` lists");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = cli_case("lookups", &suite);
    tcase_add_test(cases, check_sums_up_a_song_in_one_line);
    tcase_add_test(cases, check_warns_without_failing);
    tcase_add_test(cases, every_scale_is_listed);
    tcase_add_test(cases, scales_are_found_by_any_part_of_any_name);
    tcase_add_test(cases, a_root_asks_for_the_steps_of_one_scale);
    tcase_add_test(cases, instruments_and_drums_are_listed);
    return suite;
}
