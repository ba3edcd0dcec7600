// Playing both games. A busy machine changes the grades, so none is asserted: the tests tap until
// the game has got somewhere, and hold the replay to whatever happened.
#include "pty.h"

#include <stdlib.h>

#define KITTY_REPLY "\033[?15u"

static const char walk[] = "title: Fork\n"
                           "tempo: 200\n"
                           "walker: {start: hall, moves: tap}\n"
                           "paths:\n"
                           "  lane: {from: hall, to: fork, steps: 0 1 2}\n"
                           "  left: {from: fork, to: mill, steps: 3 4}\n"
                           "  high road: {from: fork, to: pond, steps: 5 6 7}\n"
                           "judge: {grid: 1/8, levels: [1], idle: 64 bars}\n"
                           "tracks:\n"
                           "  tune: {walk: true}\n"
                           "  beat: {drums: {kick: x...}, when: level >= 1}\n";

static const char chart[] = "tempo: 200\n"
                            "tracks:\n"
                            "  lead: {chart: {preview: 2 beats}, choose: 0 2, lengths: {1/4: 1}}\n";

// The windows are so wide that a tap hits however late it is read.
static const char long_notes[] =
    "tempo: 60\n"
    "judge: {grid: 16 bars, windows: {perfect: 3s, good: 4s, ok: 5s}}\n"
    "tracks:\n"
    "  lead: {chart: {preview: 1 beat}, steps: . 0 _ _ _ _ _ _ _ _ _ _"
    " _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 2}\n";

static Pty *start(const char *song)
{
    file_write("game.yaml", song);
    Pty *pty = pty_start(ARGS("jam", "game.yaml", "--record", "take.script"));
    pty_await(pty, "playing silently");
    pty_await(pty, "esc quit");
    return pty;
}

// Taps off the tempo, so that some hit and some miss, until the screen shows `text`.
static void tap_until(Pty *pty, const char *keys, const char *text)
{
    for (int taps = 0; pty_find(pty, text) < 0; taps++) {
        ck_assert_msg(taps < 150, "tapping never led to \"%s\"", text);
        pty_type(pty, keys);
        pty_run_until(pty, pty_now() + 0.17);
    }
}

// Quits, and asserts that the recording gives the summary's grades and score. Returns its events.
static const char *quit_and_replay(Pty *pty)
{
    pty_type(pty, "\033");
    ck_assert_int_eq(pty_finish(pty), 0);
    const char *summary = strstr(pty->output, "\033[?1049l");
    assert_contains(summary, "wend play game.yaml --script take.script");

    const char *json = shell(0, "wend notes game.yaml --script take.script --json")->out;
    char text[128];
    snprintf(text, sizeof text, "  %zu perfect, %zu good, %zu ok, %zu miss",
             count_of(json, "\"perfect\""), count_of(json, "\"good\""), count_of(json, "\"ok\""),
             count_of(json, "\"miss\""));
    assert_contains(summary, text);
    const char *scores = column(json, "score");
    const char *last = strrchr(scores, ' ');
    snprintf(text, sizeof text, "score %ld,", strtol(last ? last : scores, NULL, 10));
    assert_contains(summary, text);
    return json;
}

static size_t hits_in(const char *json)
{
    return count_of(json, "\"judge\"") - count_of(json, "\"miss\"");
}

static void assert_starts(const char *text, const char *start)
{
    ck_assert_msg(strncmp(text, start, strlen(start)) == 0, "\"%s\" is not \"%s...\"", text, start);
}

START_TEST(space_alone_walks_the_whole_map)
{
    Pty *pty = start(walk);
    ck_assert(pty_find(pty, "@ hall") >= 0 && pty_find(pty, " pond ") >= 0);
    ck_assert_int_ge(pty_find(pty, "- beat"), 0);
    tap_until(pty, " ", "from pond");
    const char *json = quit_and_replay(pty);
    assert_starts(column(json, "place"), "fork mill fork");
    assert_contains(pty->output, "of 4 places visited");
    assert_starts(
        column(shell(0, "wend notes game.yaml --script take.script --json --solo tune")->out,
               "step"),
        "0 1 2 3 4 4 3 5");
}
END_TEST

START_TEST(a_path_is_picked_early_and_a_turn_plays_the_mirror)
{
    Pty *pty = start(walk);
    pty_type(pty, "]-");
    pty_await(pty, "C minor  octave -1");
    tap_until(pty, " ", "from fork");
    pty_type(pty, "93");
    tap_until(pty, " ", "from pond");
    pty_type(pty, "t");
    pty_await_file(pty, "take.script", " turn\n", 1);
    tap_until(pty, " ", "@ fork");
    quit_and_replay(pty);
    const char *json =
        shell(0, "wend notes game.yaml --script take.script --json --solo tune")->out;
    assert_starts(column(json, "name"), "C3 D3 Eb3 Ab3 ");
    assert_contains(column(json, "step"), "5 5");
    assert_lacks(column(json, "place"), "mill");
}
END_TEST

// The hall is on the left, and the other two places are to the right of the fork.
START_TEST(arrows_pick_the_paths_that_lead_that_way)
{
    file_write("game.yaml", walk);
    file_write("fork.script", "0 go fork\n0 move\n0 move\n0 move\n");
    Pty *pty =
        pty_start(ARGS("jam", "game.yaml", "--script", "fork.script", "--record", "take.script"));
    pty_await(pty, "@ fork");
    pty_type(pty, "\033[D\033[1;1:1C\033[1;1:1C");
    pty_await_file(pty, "take.script", " go ", 4);
    quit_and_replay(pty);
    const char *picked = shell(0, "sed -n 's/.* go //p' take.script | sort -u")->out;
    ck_assert_str_eq(picked, "\"high road\"\nfork\nlane\nleft\n");
}
END_TEST

START_TEST(a_chart_replays_to_the_same_grades_and_notes)
{
    Pty *pty = start(chart);
    pty_await(pty, "#####");
    ck_assert_int_eq(pty_find(pty, " Q "), pty_find(pty, " W "));
    for (int taps = 0; taps < 10; taps++) {
        pty_type(pty, taps % 2 ? "qW" : "qw");
        pty_run_until(pty, pty_now() + 0.17);
        if (taps == 4) {
            pty_resize(pty, 120, 40);
        }
    }
    pty_await_file(pty, "take.script", " tap 1", 1);
    const char *json = quit_and_replay(pty);
    ck_assert_uint_gt(hits_in(json), 0);
    ck_assert_uint_eq(count_of(json, "\"note\""), hits_in(json));
    shell(0, "wend render game.yaml --script take.script -o take.svg");
}
END_TEST

START_TEST(a_kitty_release_ends_the_note_and_repeats_do_nothing)
{
    Pty *pty = start(long_notes);
    pty_type(pty, KITTY_REPLY);
    pty_await(pty, "0:01");
    pty_type(pty, "\033[113;65u");
    pty_await(pty, "HHH");
    pty_type(pty, "\033[113;65:2u\033[113;65:2u\033[113;65:3u");
    pty_await(pty, ":::");
    ck_assert_str_eq(column(quit_and_replay(pty), "score"), "10");
    ck_assert_str_eq(shell(0, "grep -v '#' take.script | cut -d' ' -f2,3")->out,
                     "tap 0\nrelease 0\nstop\n");
}
END_TEST

START_TEST(without_kitty_a_burst_of_repeats_is_one_tap)
{
    Pty *pty = start(long_notes);
    pty_await(pty, "0:01");
    pty_type(pty, "qqqqqqqqqq");
    pty_await(pty, "HHH");
    ck_assert_str_eq(column(quit_and_replay(pty), "score"), "10");
    ck_assert_str_eq(shell(0, "grep -c release take.script || true")->out, "0\n");
}
END_TEST

START_TEST(a_pause_takes_no_taps)
{
    Pty *pty = start(chart);
    pty_type(pty, "\r");
    pty_await(pty, "paused");
    pty_type(pty, "q\r");
    pty_await_file(pty, "take.script", " resume\n", 1);
    quit_and_replay(pty);
    ck_assert_str_eq(shell(0, "grep -v '#' take.script | cut -d' ' -f2")->out,
                     "pause\nresume\nstop\n");
}
END_TEST

START_TEST(auto_plays_perfectly_to_the_end)
{
    file_write("game.yaml", _i ? chart : walk);
    Pty *pty = pty_start(ARGS("jam", "game.yaml", "--auto", "--bars", "1"));
    ck_assert_int_eq(pty_finish(pty), 0);
    assert_contains(pty->output, _i ? "  2 perfect, 0 good, 0 ok, 0 miss: 100% hit"
                                    : "  8 perfect, 0 good, 0 ok, 0 miss: 100% hit");
}
END_TEST

START_TEST(the_offset_moves_each_tap)
{
    shell(0, _i ? "mkdir -p config/wend; echo '-400 ms' >config/wend/offset"
                : "mkdir -p config/wend; echo '400 ms' >config/wend/offset");
    Pty *pty = start(walk);
    pty_await(pty, _i ? "offset -400 ms" : "offset +400 ms");
    pty_type(pty, " ");
    pty_await_file(pty, "take.script", " tap", 1);
    quit_and_replay(pty);
    const double ago = strtod(shell(0, "sed -n 's/.* tap ago //p' take.script")->out, NULL);
    ck_assert_double_gt(_i ? -ago : ago, 100);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = pty_case("jam", &suite);
    tcase_add_test(cases, space_alone_walks_the_whole_map);
    tcase_add_test(cases, a_path_is_picked_early_and_a_turn_plays_the_mirror);
    tcase_add_test(cases, arrows_pick_the_paths_that_lead_that_way);
    tcase_add_test(cases, a_chart_replays_to_the_same_grades_and_notes);
    tcase_add_test(cases, a_kitty_release_ends_the_note_and_repeats_do_nothing);
    tcase_add_test(cases, without_kitty_a_burst_of_repeats_is_one_tap);
    tcase_add_test(cases, a_pause_takes_no_taps);
    tcase_add_loop_test(cases, auto_plays_perfectly_to_the_end, 0, 2);
    tcase_add_loop_test(cases, the_offset_moves_each_tap, 0, 2);
    return suite;
}
