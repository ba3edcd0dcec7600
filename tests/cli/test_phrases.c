// Generated phrases and charts, as the command line shows them.
#include "wend.h"

#include <stdlib.h>

static const char clips[] = "tracks:\n"
                            "  lead:\n"
                            "    chart: {preview: 1 beat}\n"
                            "    choose: 0 2\n"
                            "    clips:\n"
                            "      slow: {when: bar == 1}\n"
                            "      quick: {when: bar == 2, lengths: {1/8: 1}}\n"
                            "  bass: {choose: -7, phrase: 4 beats, rate: 1/2}\n"
                            "  beat: {drums: {kick: x}, rate: 1 bar}\n";

// The step, beat and length of each note that a command line lists. The caller frees it.
static char *notes_of(const char *line)
{
    const char *json = shell(0, line)->out;
    char *text = calloc(3, 4096);
    ck_assert_ptr_nonnull(text);
    size_t length = (size_t)sprintf(text, "%s\n", column(json, "step"));
    length += (size_t)sprintf(text + length, "%s\n", column(json, "beat"));
    sprintf(text + length, "%s", column(json, "beats"));
    return text;
}

START_TEST(choose_stands_in_for_input_and_falls_back_to_16_bars)
{
    const char *steps = column(shell(0, "wend notes --choose '0 2 -3' --json")->out, "step");
    ck_assert_uint_eq(count_of(steps, "0") + count_of(steps, "2") + count_of(steps, "-3"), 64);
    ck_assert_uint_eq(count_of(steps, " "), 63);
    shell(0, "wend check --choose '0 2' && wend render --choose '0 2' --seed 3 -o tune.mid");
    ck_assert(file_exists("tune.mid"));
}
END_TEST

START_TEST(printed_steps_play_the_same_notes)
{
    char *made = notes_of("wend notes --choose '0 2 4 7' --seed 3 --bars 2 --json");
    char *kept =
        notes_of("wend notes \"$(wend notes --choose '0 2 4 7' --seed 3 --steps)\" --json");
    ck_assert_str_eq(kept, made);
    free(made);
    free(kept);
}
END_TEST

START_TEST(one_clip_gives_bare_lines_and_its_rate_aside)
{
    const Outcome *outcome = shell(0, "wend notes --choose 5 --steps --bars 24");
    ck_assert_uint_eq(count_of(outcome->out, "\n"), 3);
    ck_assert_str_eq(outcome->err, "");
    outcome = shell(0, "wend notes --choose 5 --steps --rate 1/2");
    ck_assert_str_eq(outcome->out, "5 5 5 5\n");
    assert_contains(outcome->err, "--rate \"1/2\"");
}
END_TEST

START_TEST(several_clips_are_labelled_and_solo_picks_a_track)
{
    file_write("clips.yaml", clips);
    const char *out = shell(0, "wend notes clips.yaml --steps")->out;
    assert_contains(out, "lead/slow: ");
    assert_contains(out, "\nlead/quick: (");
    assert_contains(out, "\nbass at rate 1/2: -7 -7\n");
    ck_assert_str_eq(shell(0, "wend notes clips.yaml --steps --solo bass")->out, "-7 -7\n");
    assert_contains(shell(1, "wend notes clips.yaml --steps --solo beat")->err, "beat has no");
}
END_TEST

START_TEST(clips_announcements_and_misses_have_rows_and_events)
{
    file_write("clips.yaml", clips);
    const char *out = shell(0, "wend notes clips.yaml --bars 3")->out;
    assert_contains(out, "plays the clip quick: the last clip stopped holding; bar == 2 holds\n");
    assert_contains(out, "is silent: no clip's condition holds\n");
    assert_contains(out, " is due at 1:2, for 1 beat\n");
    assert_contains(out, "miss in lane ");
    assert_lacks(out, " ms ");
    out = shell(0, "wend notes clips.yaml --bars 3 --json")->out;
    assert_contains(out, "\"type\":\"clip\"");
    assert_contains(out, "\"type\":\"chart\"");
    out = shell(0, "wend render clips.yaml --bars 3 -o roll.svg && cat roll.svg")->out;
    assert_contains(out, "miss, streak 0");
}
END_TEST

START_TEST(misuse_is_explained)
{
    assert_contains(shell(2, "wend notes --choose 0 2 4")->err, "put quotes round its steps");
    assert_contains(shell(2, "wend notes --choose 0 --steps --json")->err, "not both");
    assert_contains(shell(1, "wend notes song.yaml --steps")->err, "has no `choose` or `like`");
    ck_assert_str_eq(shell(1, "wend notes --choose ''")->out, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = cli_case("phrases", &suite);
    tcase_add_test(cases, choose_stands_in_for_input_and_falls_back_to_16_bars);
    tcase_add_test(cases, printed_steps_play_the_same_notes);
    tcase_add_test(cases, one_clip_gives_bare_lines_and_its_rate_aside);
    tcase_add_test(cases, several_clips_are_labelled_and_solo_picks_a_track);
    tcase_add_test(cases, clips_announcements_and_misses_have_rows_and_events);
    tcase_add_test(cases, misuse_is_explained);
    return suite;
}
