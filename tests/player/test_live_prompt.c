// `wend play` in a pseudo-terminal. pty_finish() checks that the terminal is left as it was found.
#include "jam/pty.h"
#include "listener.h"

#include <signal.h>
#include <stdlib.h>

#define HINT "Tab completes"

static const char band[] = "title: \"Caf\\u00E9 \\e[31m\"\n"
                           "chords: Am\n"
                           "params: {mood: [calm, wild]}\n"
                           "sections: {verse: {}}\n"
                           "tracks:\n"
                           "  low end: {steps: 0 _ -1 .}\n"
                           "  pad: {steps: 2+4, rate: 64 bars}\n"
                           "  lead: {thru: true, rate: 1/4}\n"
                           "  kit: {drums: {kick: x., snare: .x}, rate: 1/4}\n";

static void set_up(void)
{
    setenv("TERM", "screen", 1);
    setenv("EDITRC", "/dev/null", 1);
    unsetenv("NO_COLOR");
    file_write("band.yaml", band);
}

static Pty *start(const char *input)
{
    Pty *pty = pty_start(ARGS("play", input, "--port", SYNTH_PORT, "--record", "take.script"));
    pty_await(pty, HINT);
    return pty;
}

static void leave(Pty *pty)
{
    pty_type(pty, "\025\004");
    ck_assert_int_eq(pty_finish(pty), 0);
}

START_TEST(steps_show_before_they_sound_and_stay_after_the_end)
{
    Pty *pty = pty_start(ARGS("play", "3 2 3 0 1 2", "--tempo", "240", "--port", SYNTH_PORT));
    pty_await(pty, "melody 3   2   3   0   1   2   ");
    ck_assert_uint_lt(listener_count(0x90), 6);
    ck_assert_int_eq(pty_finish(pty), 0);
    ck_assert_int_ge(pty_find(pty, "melody 3   2   3   0   1   2        "), 0);
    ck_assert_int_ge(pty_find(pty, "F4 o       o"), 0);
    ck_assert_int_eq(pty_find(pty, HINT), -1);
}
END_TEST

START_TEST(typing_survives_the_music_and_completes)
{
    setenv("NO_COLOR", "1", 1);
    Pty *pty = start("band.yaml");
    pty_await(pty, "120 BPM  C major  chord Am  section verse");
    pty_await(pty, "low end 0  _  -1 .  0");
    pty_await(pty, "kit     k  s  k  s");
    pty_type(pty, "mu\t\"\t");
    pty_await(pty, "> mute \"low end\" ");
    const int row = pty_find(pty, "> mute");
    pty_await(pty, "1:3");
    ck_assert_int_eq(pty_find(pty, "> mute \"low end\""), row);
    pty_type(pty, "\r");
    pty_await(pty, "muted");
    pty_type(pty, "next 1/8 se\t");
    pty_await(pty, "set  seek");
    pty_type(pty, "t \tw\t\rsolo p\t\r");
    pty_await_file(pty, "take.script", " set mood wild\n", 1);
    pty_await(pty, "silent");
    pty_type(pty, "\033[A\033[A\033[A\001un\r");
    pty_await_file(pty, "take.script", " unmute \"low end\"\n", 1);
    pty_type(pty, "mute bas\r");
    pty_await(pty, "       ^");
    ck_assert_int_eq(pty_find(pty, "       ^"), pty_find(pty, "unknown track") + 2);
    leave(pty);
    assert_lacks(pty->output, "\033[0;");
    assert_lacks(pty->output, "\033[31m");
}
END_TEST

START_TEST(a_recording_is_printed)
{
    Pty *pty = start("band.yaml");
    pty_type(pty, "pause\rseek 0\rrecord lead 2 beats\rresume\rnext beat key 62 96\r");
    pty_await(pty, "REC");
    pty_await(pty, "recorded: steps lead 1 _");
    leave(pty);
}
END_TEST

static const struct {
    const char *keys;
    int signal;
    int status;
} exits[] = {
    {"\004", 0, 0},
    {"stop\r", 0, 0},
    {"half a li\003", 0, 128 + SIGINT},
    {"", SIGTERM, 128 + SIGTERM},
    {"\034", 0, 128 + SIGQUIT},
};

START_TEST(every_exit_restores_the_terminal)
{
    Pty *pty = start("band.yaml");
    ck_assert_int_eq(kill(pty->pid, exits[_i].signal), 0);
    pty_type(pty, exits[_i].keys);
    ck_assert_int_eq(pty_finish(pty), exits[_i].status);
    listener_settle();
    ck_assert(listener_sounding() == 0 || exits[_i].status == 128 + SIGQUIT);
}
END_TEST

START_TEST(ctrl_z_ends_the_notes_and_lends_the_terminal)
{
    Pty *pty = start("band.yaml");
    listener_await(0x90, 3);
    pty_type(pty, "\032");
    pty_await_modes(pty); // a stopped client holds up the server, so nothing more will arrive
    ck_assert_uint_eq(listener_sounding(), 0);
    while (pty_find(pty, HINT) >= 0) {
        pty_run_until(pty, pty_now() + 0.02);
    }
    while (pty_find(pty, HINT) < 0) { // it may not have stopped yet
        kill(pty->pid, SIGCONT);
        pty_run_until(pty, pty_now() + 0.05);
    }
    pty_await_file(pty, "take.script", " resume\n", 1);
    leave(pty);
}
END_TEST

START_TEST(forty_tracks_fit_any_size)
{
    static const int sizes[][2] = {{1, 1}, {12, 8}, {160, 3}, {5, 50}, {40, 2}};
    char song[2048] = "tracks:\n";
    for (int i = 1; i <= 40; i++) {
        snprintf(strchr(song, '\0'), 48, "  t%d: {choose: 0 2 4, rate: 1/8}\n", i);
    }
    file_write("forty.yaml", song);
    Pty *pty = start("forty.yaml");
    pty_await(pty, "tracks 1-15 of 40");
    pty_type(pty, "\033[6~\033[6~");
    pty_await(pty, "tracks 26-40 of 40");
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        pty_resize(pty, sizes[i][0], sizes[i][1]);
        pty_run_until(pty, pty_now() + 0.05);
    }
    pty_resize(pty, 100, 49);
    pty_await(pty, "t1 ");
    pty_await(pty, HINT);
    ck_assert_int_eq(pty_find(pty, HINT), 42);
    leave(pty);
}
END_TEST

START_TEST(json_and_a_dumb_terminal_get_no_prompt)
{
    setenv("TERM", _i ? "dumb" : "screen", 1);
    Pty *pty = pty_start(
        ARGS("play", "0", "--tempo", "600", "--port", SYNTH_PORT, _i ? "--repeat=1" : "--json"));
    ck_assert_int_eq(pty_finish(pty), 0);
    assert_contains(pty->output, _i ? "bar:beat" : "\"note\"");
    assert_lacks(pty->output, "\033");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("prompt");
    TCase *cases = add_live_case(suite, "prompt");
    tcase_add_checked_fixture(cases, set_up, NULL);
    tcase_add_test(cases, steps_show_before_they_sound_and_stay_after_the_end);
    tcase_add_test(cases, typing_survives_the_music_and_completes);
    tcase_add_test(cases, a_recording_is_printed);
    tcase_add_loop_test(cases, every_exit_restores_the_terminal, 0, sizeof exits / sizeof *exits);
    tcase_add_test(cases, ctrl_z_ends_the_notes_and_lends_the_terminal);
    tcase_add_test(cases, forty_tracks_fit_any_size);
    tcase_add_loop_test(cases, json_and_a_dumb_terminal_get_no_prompt, 0, 2);
    return suite;
}
