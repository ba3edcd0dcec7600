// How a game takes the terminal, fits it, and gives it back. pty_finish() checks the last.
#include "pty.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// Paths, and a chart with as many lanes as there can be.
static const char both[] = "title: \"Caf\\u00E9 \\e[31m\"\n"
                           "walker: {moves: 1/8}\n"
                           "paths:\n"
                           "  a: {from: \"\\u5EAD\", to: a place with a long name, steps: 0 1}\n"
                           "  b: {from: \"\\u5EAD\", to: \"\\u5EAD\", steps: 2}\n"
                           "tracks:\n"
                           "  tune: {walk: true}\n"
                           "  lead:\n"
                           "    chart: {preview: 2 beats}\n"
                           "    steps: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19\n";

static Pty *start(const char *song)
{
    Pty *pty = pty_start(ARGS("jam", song, "--record", "take.script"));
    pty_await(pty, "esc quit");
    return pty;
}

static const struct {
    const char *keys;
    int signal;
    int status;
    bool orderly; // with a summary and a whole recording
} exits[] = {
    {"q", 0, 0, true},
    {"\033[27u", 0, 0, true},
    {"\003", 0, 128 + SIGINT, true},
    {"\033[99;5u", 0, 128 + SIGINT, true},
    {"", SIGTERM, 128 + SIGTERM, true},
    {"", SIGHUP, 128 + SIGHUP, true},
    {"\033[92;5u", 0, 128 + SIGQUIT, false},
    {"", SIGUSR1, 128 + SIGUSR1, false},
};

START_TEST(every_exit_restores_the_terminal)
{
    Pty *pty = start("song.yaml");
    assert_contains(pty->output, "\033[>15u");
    ck_assert_int_eq(kill(pty->pid, exits[_i].signal), 0);
    pty_type(pty, exits[_i].keys);
    ck_assert_int_eq(pty_finish(pty), exits[_i].status);
    if (exits[_i].orderly) {
        assert_contains(pty->output, "best streak");
        shell(0, "tail -n 1 take.script | grep -q ' stop$'");
    }
}
END_TEST

// The program may not have stopped yet, and would then miss a single SIGCONT.
static void continue_game(Pty *pty)
{
    for (int tries = 0; tries < 600 && count_of(pty->output, "\033[>15u") < 2; tries++) {
        kill(pty->pid, SIGCONT);
        pty_run_until(pty, pty_now() + 0.05);
    }
}

START_TEST(ctrl_z_pauses_and_lends_the_terminal)
{
    Pty *pty = start("song.yaml");
    pty_type(pty, _i ? "\033[122;5u" : "\032");
    pty_await_output(pty, "\033[?1049l", 1);
    pty_await_modes(pty);
    assert_contains(pty->output, "\033[<u");
    continue_game(pty);
    pty_await(pty, "paused");
    pty_type(pty, "\r");
    pty_await_file(pty, "take.script", " resume\n", 1);
    pty_type(pty, "q");
    ck_assert_int_eq(pty_finish(pty), 0);
}
END_TEST

START_TEST(the_screen_follows_any_size)
{
    static const int sizes[][2] = {{1, 1}, {41, 8}, {160, 3}, {5, 50}, {62, 9}, {160, 50}};
    setenv("LC_ALL", _i ? "C.UTF-8" : "C", 1);
    file_write("both.yaml", both);
    Pty *pty = start("both.yaml");
    pty_await(pty, "Q W E R T Y U I O P A S D F G H J K L ;");
    for (int i = 0; i < COUNT(sizes); i++) {
        pty_resize(pty, sizes[i][0], sizes[i][1]);
        pty_run_until(pty, pty_now() + 0.05);
    }
    pty_resize(pty, 30, 6);
    pty_await(pty, "needs 41x8");
    pty_resize(pty, 100, 30);
    pty_await(pty, "QWERTY... play");
    ck_assert_int_eq(pty_find(pty, "QWERTY... play"), 29);
    pty_type(pty, ";\033");
    ck_assert_int_eq(pty_finish(pty), 0);
    shell(0, "grep -q ' tap 19' take.script");
}
END_TEST

START_TEST(a_plain_terminal_gets_ascii_and_no_colour)
{
    setenv("NO_COLOR", "1", 1);
    file_write("both.yaml", both);
    Pty *pty = start("both.yaml");
    pty_await(pty, "Caf?  [31m");
    for (size_t i = 0; i < pty->length; i++) {
        ck_assert((unsigned char)pty->output[i] < 0x80);
    }
    pty_type(pty, "\033");
    ck_assert_int_eq(pty_finish(pty), 0);
    for (char colour[] = "\033[30m"; colour[3] < '8'; colour[3]++) {
        assert_lacks(pty->output, colour);
    }
}
END_TEST

START_TEST(without_a_terminal_it_says_so_and_spares_the_recording)
{
    file_write("take.script", "0 tap\n");
    assert_contains(shell(1, "wend jam song.yaml --record take.script")->err,
                    "needs a terminal, and standard input is not one");
    assert_contains(shell(1, "wend calibrate")->err, "needs a terminal");
    assert_contains(shell(2, "wend jam")->err, "give a song");

    setenv("TERM", _i ? "dumb" : "no-such-type", 1);
    Pty *pty = pty_start(ARGS("jam", "song.yaml", "--record", "take.script"));
    ck_assert_int_eq(pty_finish(pty), 1);
    assert_contains(pty->output, "cannot draw on a terminal of type");
    ck_assert_str_eq(shell(0, "cat take.script")->out, "0 tap\n");
}
END_TEST

START_TEST(a_port_that_is_missing_is_an_error_and_not_silence)
{
    Pty *pty = pty_start(ARGS("jam", "song.yaml", "--port", "no such synth"));
    ck_assert_int_eq(pty_finish(pty), 1);
    assert_lacks(pty->output, "silently");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = pty_case("terminal", &suite);
    tcase_add_loop_test(cases, every_exit_restores_the_terminal, 0, COUNT(exits));
    tcase_add_loop_test(cases, ctrl_z_pauses_and_lends_the_terminal, 0, 2);
    tcase_add_loop_test(cases, the_screen_follows_any_size, 0, 2);
    tcase_add_test(cases, a_plain_terminal_gets_ascii_and_no_colour);
    tcase_add_loop_test(cases, without_a_terminal_it_says_so_and_spares_the_recording, 0, 2);
    tcase_add_test(cases, a_port_that_is_missing_is_an_error_and_not_silence);
    return suite;
}
