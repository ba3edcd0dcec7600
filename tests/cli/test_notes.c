// `wend notes`, and through it the input and the flags that the other commands share.
#include "wend.h"

#include <signal.h>
#include <unistd.h>

static const Example keys[] = {
    {"wend notes '3 2 3 0 1 2' --json", "65 64 65 60 62 64"},
    {"wend notes --json 3 2 '3 0'", "65 64 65 60"},
    {"wend notes -3 0 -1 --json", "55 60 59"},
    {"wend notes --json '-3 0'", "55 60"},
    {"wend notes --json -- -3 0", "55 60"},
    {"wend notes --octave -1 --json 0 1", "0 2"},
    {"wend notes Eb4 --json", "63"},
    {"wend notes . 1 --json", "62"},
    {"wend notes 0..2 --scale Bbm --json", "70 72 73"},
    {"wend notes 0..2 --scale Ebmaj --json", "63 65 67"},
    {"wend notes 2 4 --bpm 60 --rate 1/16 --swing 75 --gate 0.5 --json | grep '\"seconds\": "
     "*0.375,'",
     "67"},
    {"touch 0; wend notes 0 --json", "60"},
    {"echo 'tracks: {a: {steps: 4}}' >take2; wend notes take2 --bars 1 --json", "67 67 67 67"},
    {"wend notes 0 2 --scale='D minor' --direction reverse --json", "65 62"},
    {"wend notes 0 1 --repeat 2 --json", "60 62 60 62"},
    {"wend notes 0 1 2 --bars 1 --json", "60 62 64 60"},
    {"wend notes 0 --rate '4 bars' --loop --json", "60 60 60 60"},
    {"wend notes song.yaml --bars 1 --json", "36"},
    {"wend notes song.yaml --bars 1 --set danger=true --set mode=wild --json", "36 72"},
    {"wend notes song.yaml --bars 1 --set danger=true --solo 'low end' --json", "36"},
    {"wend notes song.yaml --bars 2 --solo tune --go 'yard hall' --auto --json",
     "60 62 64 64 62 60"},
    {"echo '0 set danger false' >a; wend notes song.yaml --script a --set danger=true --bars 1 "
     "--json",
     "36"},
};

START_TEST(input_and_flags_choose_the_notes)
{
    const Outcome *run = shell(0, keys[_i].line);
    ck_assert_str_eq(column(run->out, "key"), keys[_i].expected);
    ck_assert_uint_eq(count_of(run->err, "\n"), count_of(run->err, "stopped after 16 bars"));
}
END_TEST

START_TEST(tempo_rate_and_channel_apply)
{
    const char *json = shell(0, "wend notes 0 1 --tempo 60 --rate 1/8 --channel 3 --json")->out;
    ck_assert_str_eq(column(json, "seconds"), "0 0.5 1");
    ck_assert_str_eq(column(json, "channel"), "3 3");
}
END_TEST

START_TEST(a_song_stops_after_16_bars_unless_its_script_ends_it)
{
    ck_assert_str_eq(column(shell(0, "wend notes song.yaml --json | tail -n 1")->out, "beat"),
                     "64");
    file_write("long.script", "21:1 stop\n");
    const Outcome *run = shell(0, "wend notes song.yaml --script long.script --json | tail -n 1");
    ck_assert_str_eq(column(run->out, "beat"), "80");
    ck_assert_str_eq(run->err, "");
    assert_contains(shell(0, "wend notes song.yaml")->err, "stopped after 16 bars");
    assert_contains(shell(0, "wend render song.yaml -o a.mid")->err, "stopped after 16 bars");
}
END_TEST

START_TEST(json_has_notes_arrivals_grades_and_the_end)
{
    const Outcome *run =
        shell(0, "wend notes song.yaml --auto --go yard --bars 2 --json | cut -d, -f1 | sort -u");
    ck_assert_str_eq(column(run->out, "type"), "arrive end judge note");
}
END_TEST

START_TEST(the_table_says_what_plays)
{
    ck_assert_str_eq(shell(0, "wend notes '3 (Eb4 -1v70)' --scale 'F major'")->out,
                     "F major, 120 BPM, 4/4\n"
                     "bar:beat  seconds  track   step  note  key  velocity  beats\n"
                     "  1:1       0.000  melody     3  Bb4    70        96  0.900\n"
                     "  1:2       0.500  melody        Eb4    63        96  0.450\n"
                     "  1:2.5     0.750  melody    -1  E4     64        70  0.450\n"
                     "  1:3       1.000          end\n");
}
END_TEST

START_TEST(the_table_says_why)
{
    file_write("a.script", "0 go yard\n0 tap\n0.56s tap\n2 tap\n4.5 tap\n");
    const char *table = shell(0, "wend notes song.yaml --script a.script --bars 3")->out;
    assert_contains(table, "> go yard\n");
    assert_contains(table, "good (60 ms late): streak 2, level 1, score 20\n");
    assert_contains(table, "arrives at yard\n");
    assert_contains(table, "  2:1       2.000  beat     comes in, as level >= 1\n");
    assert_contains(table, "  3:1       4.000  beat     is out until level >= 1\n");
    assert_contains(table, "snare");
}
END_TEST

START_TEST(names_cannot_steer_the_terminal)
{
    file_write("a.yaml", "title: \"a\\e[2J\\x9Bb\\nc\"\ntracks: {a: {steps: 0}}\n");
    assert_contains(shell(0, "wend notes a.yaml --bars 1")->out, "a [2J b c: C major");
}
END_TEST

START_TEST(a_warning_is_one_line_on_standard_error)
{
    const Outcome *run = shell(0, "wend notes 70 77 -70 --json");
    assert_contains(run->err, "warning: ");
    ck_assert_uint_eq(count_of(run->err, "\n"), 1);
    ck_assert_str_eq(column(run->out, "type"), "note note note end");
}
END_TEST

START_TEST(a_drawn_seed_is_told_and_plays_the_same_again)
{
    shell(0, "wend notes '0?' --repeat 200 --seed random >first 2>told &&"
             "wend notes '0?' --repeat 200 $(grep -o -e '--seed [0-9]*' told) >second &&"
             "cmp first second");
    shell(1, "wend notes '0?' --repeat 200 | cmp -s - first");
}
END_TEST

START_TEST(dense_music_loses_no_event)
{
    const Outcome *run =
        shell(0, "wend notes '0+1+2+3+4+5+6+7*16' --rate 1/64 --tempo 400 --repeat 600 --json");
    ck_assert_uint_eq(count_of(run->out, "\n"), 8 * 16 * 600 + 1);
}
END_TEST

START_TEST(no_font_is_loaded)
{
    shell(0, "WEND_SOUNDFONT=none.sf2 wend notes 0 --soundfont none.sf2");
}
END_TEST

START_TEST(a_closed_pipe_ends_it_quietly)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    Process process =
        process_start_into(ARGS(wend_program, "notes", "0", "--bars", "1000000"), ends[1]);
    close(ends[1]);
    Outcome outcome = process_wait(&process);
    ck_assert_int_eq(outcome.status, 128 + SIGPIPE);
    ck_assert_str_eq(outcome.err, "");
    outcome_free(&outcome);
}
END_TEST

START_TEST(output_that_cannot_be_written_is_a_failure)
{
    assert_contains(shell(1, "wend notes 0 >&-")->err, "cannot write to standard output");
    assert_contains(shell(1, "ulimit -f 1; wend notes 0 --bars 1000000 >a")->err, "too large");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = cli_case("notes", &suite);
    tcase_add_loop_test(cases, input_and_flags_choose_the_notes, 0, COUNT(keys));
    tcase_add_test(cases, tempo_rate_and_channel_apply);
    tcase_add_test(cases, a_song_stops_after_16_bars_unless_its_script_ends_it);
    tcase_add_test(cases, json_has_notes_arrivals_grades_and_the_end);
    tcase_add_test(cases, the_table_says_what_plays);
    tcase_add_test(cases, the_table_says_why);
    tcase_add_test(cases, names_cannot_steer_the_terminal);
    tcase_add_test(cases, a_warning_is_one_line_on_standard_error);
    tcase_add_test(cases, a_drawn_seed_is_told_and_plays_the_same_again);
    tcase_add_test(cases, dense_music_loses_no_event);
    tcase_add_test(cases, no_font_is_loaded);
    tcase_add_test(cases, a_closed_pipe_ends_it_quietly);
    tcase_add_test(cases, output_that_cannot_be_written_is_a_failure);
    return suite;
}
