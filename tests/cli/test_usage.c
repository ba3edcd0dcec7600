// Help, wrong usage and bad input: what is said, where, and with which status.
#include "wend.h"

#include <wend/common.h>

#include <stdlib.h>

static const Example helps[] = {
    {"wend --help", "Step 0 is the root"},
    {"wend -h", "wend play \"3 2 3 0 1 2\""},
    {"wend help", "instruments [FILTER]"},
    {"wend help", "import FILE.mid -o SONG turn"},
    {"wend help verbs", "tempo BPM [over DURATION]          change the tempo"},
    {"wend help play", "--port NAME"},
    {"wend play --help", "Step 0 is the root"},
    {"wend render 0 1 -h", "-o, --output FILE"},
    {"wend notes --help", "--json"},
    {"wend check --help", "--script FILE"},
    {"wend scales --help", "wend scales \"D dorian\""},
    {"wend instruments --help", "wend instruments bass"},
    {"wend ports --help", "--inputs"},
    {"wend panic --help", "--port NAME"},
};

START_TEST(help_has_examples_and_fits_a_terminal)
{
    const Outcome *run = shell(0, helps[_i].line);
    assert_contains(run->out, helps[_i].expected);
    assert_contains(run->out, "Examples:\n  wend ");
    ck_assert_str_eq(run->err, "");
    for (const char *line = run->out; *line; line += strcspn(line, "\n") + 1) {
        ck_assert_msg(strcspn(line, "\n") <= 80, "too long: %.100s", line);
    }
}
END_TEST

START_TEST(the_version_is_the_librarys)
{
    char expected[64];
    snprintf(expected, sizeof expected, "wend %s\n", wend_version());
    ck_assert_str_eq(shell(0, "wend --version")->out, expected);
}
END_TEST

START_TEST(the_manual_has_every_flag)
{
    char *manual = file_read(SOURCE_ROOT "/docs/cli.md", NULL);
    const char *help = shell(0, "wend help play; wend help render; wend help notes")->out;
    for (const char *at = strstr(help, " --"); at; at = strstr(at + 1, " --")) {
        char flag[32];
        ck_assert_int_eq(sscanf(at, " %31[-a-z]", flag), 1);
        ck_assert_msg(strstr(manual, flag), "docs/cli.md lacks %s", flag);
    }
    free(manual);
}
END_TEST

static const Example wrong_usage[] = {
    {"wend", "wend --help"},
    {"wend paly 0", "did you mean `wend play`?"},
    {"wend scale", "did you mean `wend scales`?"},
    {"wend help rendre", "did you mean `wend render`?"},
    {"wend xyzzy", "`wend --help` lists them"},
    {"wend song.yaml", "wend play \"song.yaml\""},
    {"wend --tempo 90 play 0", "the command comes before its flags"},
    {"wend notes", "give a song file or steps"},
    {"wend notes 0 --sacle minor", "did you mean --scale?"},
    {"wend notes 0 --sacle=minor", "unknown flag --sacle;"},
    {"wend notes 0 --inst flute", "did you mean --instrument?"},
    {"wend render 0 -octave 3", "did you mean --octave?"},
    {"wend notes 0 -q", "unknown flag -q"},
    {"wend notes 0 --no-such-flag", "wend notes --help"},
    {"wend notes 0 --port synth", "does not take --port; `wend play` does"},
    {"wend play 0 -o out.wav", "`wend render` does"},
    {"wend scales --json", "does not take --json"},
    {"wend notes 0 --tempo", "--tempo needs a value"},
    {"wend notes 0 --tempo --json", "--tempo needs a value"},
    {"wend notes 0 --json=yes", "--json takes no value"},
    {"wend notes 0 1 --scale E 0 3 7", "put quotes"},
    {"wend notes song.yaml run.script", "--script"},
    {"wend notes 0 --loop --repeat 2", "not both"},
    {"wend render 0", "-o out.wav"},
    {"wend ports all", "takes no argument"},
};

START_TEST(wrong_usage_exits_with_2)
{
    const Outcome *run = shell(2, wrong_usage[_i].line);
    assert_contains(run->err, wrong_usage[_i].expected);
    ck_assert_uint_eq(count_of(run->err, "\n"), 1);
    ck_assert_str_eq(run->out, "");
}
END_TEST

static const Example bad_input[] = {
    {"wend notes sogn.yaml", "sogn.yaml: No such file"},
    {"wend notes songs/walk", "songs/walk: No such file"},
    {"wend notes walk", "walk: No such file"},
    {"wend notes '01 intro.yml'", "01 intro.yml: No such file"},
    {"wend notes 0 1 b3", "<steps>:1:5: "},
    {"wend notes 0 --scale 'D dorain'", "dorian"},
    {"wend notes 0 --tempo fast", "tempo"},
    {"wend notes 0 --bars 0", "--bars needs a whole number from 1"},
    {"wend notes 0 --bars 4x", "not \"4x\""},
    {"wend notes 0 --bars ''", "--bars"},
    {"wend notes 0 --repeat -1", "--repeat"},
    {"wend notes 0 --repeat 4294967297", "--repeat"},
    {"wend render 0 -o a.wav --sample-rate 48", "from 8000 to 192000"},
    {"wend notes song.yaml --set danger", "NAME=VALUE"},
    {"wend notes song.yaml --set dnager=true", "danger"},
    {"wend notes song.yaml --solo tuen", "--solo: "},
    {"wend notes song.yaml --go 'yard\n0 stop'", "line break"},
    {"wend notes song.yaml --set 'danger=true\n0 stop'", "line break"},
    {"wend notes song.yaml --script none.script", "none.script: No such file"},
    {"printf '0 tap\\n1 tpa\\n' >a.script; wend check song.yaml --script a.script",
     "a.script:2:3: "},
    {"printf 'tracks:\\n  a:\\n    stesp: 0\\n' >a.yaml; wend check a.yaml", "a.yaml:3:5: "},
    {"wend play 0 --port 'no such synth'", "wend ports"},
    {"wend play 0 --record none/take.script", "cannot record to none/take.script"},
    {"wend play song.yaml --record ./song.yaml", "would overwrite the song"},
};

START_TEST(bad_input_exits_with_1)
{
    const Outcome *run = shell(1, bad_input[_i].line);
    assert_contains(run->err, bad_input[_i].expected);
    ck_assert_str_eq(run->out, "");
}
END_TEST

START_TEST(a_message_cannot_steer_the_terminal)
{
    assert_lacks(shell(2, "wend 'x\033[2J'")->err, "\033");
    assert_lacks(shell(1, "wend notes 0 --bars '\033[2J'")->err, "\033");
}
END_TEST

START_TEST(a_failure_to_start_leaves_recordings_alone)
{
    file_write("old.script", "0 tap\n");
    shell(1, "wend play 0 --port 'no such synth' --record old.script");
    ck_assert_str_eq(shell(0, "cat old.script")->out, "0 tap\n");
    shell(1, "wend play 0 --port 'no such synth' --record new.script");
    ck_assert(!file_exists("new.script"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = cli_case("usage", &suite);
    tcase_add_loop_test(cases, help_has_examples_and_fits_a_terminal, 0, COUNT(helps));
    tcase_add_test(cases, the_version_is_the_librarys);
    tcase_add_test(cases, the_manual_has_every_flag);
    tcase_add_loop_test(cases, wrong_usage_exits_with_2, 0, COUNT(wrong_usage));
    tcase_add_loop_test(cases, bad_input_exits_with_1, 0, COUNT(bad_input));
    tcase_add_test(cases, a_message_cannot_steer_the_terminal);
    tcase_add_test(cases, a_failure_to_start_leaves_recordings_alone);
    return suite;
}
