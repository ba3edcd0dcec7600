// --tune and wend compose, as a user runs them.
#include "wend.h"

static const Example refusals[] = {
    {"wend notes --tune jigg", "did you mean 'jig'"},
    {"wend compose walz", "did you mean 'waltz'"},
    {"wend notes --tune jig --theme '0 1 q'", "<theme>:1:5"},
    {"wend notes --tune jig --theme '0..20'", "its phrase only 12"},
    {"wend notes --tune jig --like '0 1' || exit 1", "--theme builds a tune"},
    {"wend notes --tune jig --theme 0 4 || exit 1", "put quotes round"},
    {"wend notes --theme '0 4' || exit 1", "add --tune"},
    {"wend compose || exit 1", "wend help styles"},
};

START_TEST(mistakes_get_their_cure)
{
    assert_contains(shell(1, refusals[_i].line)->err, refusals[_i].expected);
}
END_TEST

START_TEST(a_tune_ends_unless_it_is_told_to_go_on)
{
    const Outcome *outcome = shell(0, "wend notes --tune jig --json | tail -1");
    ck_assert_str_eq(column(outcome->out, "beat"), "48");
    ck_assert_str_eq(outcome->err, "");
    outcome = shell(0, "wend notes --tune jig --repeat 3 --json | tail -1");
    ck_assert_str_eq(column(outcome->out, "beat"), "144");
    assert_contains(shell(0, "wend notes --tune jig --loop")->err, "does not end");
}
END_TEST

START_TEST(flags_for_a_sound_leave_the_band_alone)
{
    shell(0, "wend notes --tune pop --json | grep -v melody | grep '\"note\"' > a && "
             "wend notes --tune pop --json --octave 2 --gate 0.2 --instrument oboe > all && "
             "grep -v melody all | grep '\"note\"' | cmp - a");
    assert_contains(shell(0, "wend notes 0 --theme 1")->err, "does nothing without a tune");
}
END_TEST

START_TEST(like_and_leap_are_flags)
{
    const Outcome *outcome = shell(0, "wend notes --like '0 1 2' --steps | tr -d '012 '");
    ck_assert_str_eq(outcome->out, "\n");
    shell(1, "wend notes --choose '0 1 2' --leap 1 --steps --bars 400 | grep -E '0 2|2 0'");
    shell(0, "wend notes --choose '0 1 2' --steps --bars 400 | grep -E '0 2|2 0'");
}
END_TEST

START_TEST(printed_steps_play_the_melody_with_its_bends)
{
    file_write("a.yaml", "scale: A minor\nchords: Am E\ntracks: {melody: {tune: pop}}\n");
    shell(0,
          "keys() { wend notes \"$@\" --json | grep '\"note\"' | grep -o "
          "'\"\\(beat\\|key\\)\":[^,]*'; }; "
          "keys a.yaml > a && keys \"$(wend notes a.yaml --steps)\" --scale 'A minor' | cmp - a");
}
END_TEST

START_TEST(compose_overwrites_only_with_force)
{
    file_write("old.yaml", "precious");
    assert_contains(shell(1, "wend compose jig -o old.yaml")->err, "--force");
    shell(1, "wend compose jig --scale nonsense -o old.yaml --force");
    ck_assert_str_eq(shell(0, "cat old.yaml")->out, "precious");
    shell(0, "wend compose jig -o old.yaml --force && wend compose jig | cmp - old.yaml");
    ck_assert_str_eq(shell(0, "wend check old.yaml")->err, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *tests = cli_case("compose", &suite);
    tcase_add_loop_test(tests, mistakes_get_their_cure, 0, COUNT(refusals));
    tcase_add_test(tests, a_tune_ends_unless_it_is_told_to_go_on);
    tcase_add_test(tests, flags_for_a_sound_leave_the_band_alone);
    tcase_add_test(tests, like_and_leap_are_flags);
    tcase_add_test(tests, printed_steps_play_the_melody_with_its_bends);
    tcase_add_test(tests, compose_overwrites_only_with_force);
    return suite;
}
