#include "pty.h"

#include <math.h>
#include <stdlib.h>

#define PERIOD 0.6

enum {
    TAPS = 16
};

static Pty *start(void)
{
    Pty *pty = pty_start(ARGS("calibrate"));
    pty_await(pty, "0 of 16");
    return pty;
}

// When a flash begins: the earliest of a few sightings, since a busy machine only makes them late.
static double find_the_beat(Pty *pty)
{
    double beat = INFINITY;
    for (int i = 0; i < 3; i++) {
        while (pty_find(pty, " tap ") >= 0) {
            pty_run_until(pty, pty_now() + 0.002);
        }
        pty_await(pty, " tap ");
        beat = i == 0 ? pty_now() : beat + fmin(remainder(pty_now() - beat, PERIOD), 0);
    }
    return beat + PERIOD * ceil((pty_now() - beat) / PERIOD);
}

static void tap(Pty *pty, int number, double at)
{
    char count[32];
    snprintf(count, sizeof count, " %d of 16", number + 1);
    pty_run_until(pty, at);
    pty_type(pty, "\033[32u");
    if (number + 1 < TAPS) {
        pty_await(pty, count);
        pty_type(pty, "\033[32;1:2u\033[32;1:3u");
    }
}

START_TEST(a_steady_take_is_stored_and_jam_uses_it)
{
    Pty *pty = start();
    const double beat = find_the_beat(pty);
    for (int i = 0; i < TAPS; i++) {
        tap(pty, i, beat + i * PERIOD + (i == 3 ? 0.4 : 0.15));
    }
    ck_assert_int_eq(pty_finish(pty), 0);
    const long offset = strtol(shell(0, "cat config/wend/offset")->out, NULL, 10);
    ck_assert_msg(offset > 100 && offset < 250, "the offset is %ld ms", offset);
    assert_lacks(pty->output, "in 16 of 16");

    char shown[32];
    snprintf(shown, sizeof shown, "offset +%ld ms", offset);
    pty = pty_start(ARGS("jam", "song.yaml"));
    pty_await(pty, shown);
    pty_type(pty, "q");
    ck_assert_int_eq(pty_finish(pty), 0);
}
END_TEST

START_TEST(a_hopeless_or_cancelled_take_changes_nothing)
{
    shell(0, "mkdir -p config/wend; echo '12 ms' >config/wend/offset");
    Pty *pty = start();
    for (int i = 0; i < (_i ? 2 : TAPS); i++) {
        tap(pty, i, pty_now() + 0.11);
    }
    pty_type(pty, _i ? "\033" : "");
    ck_assert_int_eq(pty_finish(pty), 1);
    assert_contains(pty->output, _i ? "cancelled" : "too uneven");
    ck_assert_str_eq(shell(0, "cat config/wend/*")->out, "12 ms\n");
}
END_TEST

START_TEST(a_damaged_offset_is_reported_from_the_home_folder)
{
    static const char *const contents[] = {"", "soon\n", "9000 ms\n", "nan\n", "2 s\n"};
    shell(0, "mkdir -p .config/wend");
    file_write(".config/wend/offset", contents[_i]);
    unsetenv("XDG_CONFIG_HOME");
    setenv("HOME", ".", 1);
    Pty *pty = pty_start(ARGS("jam", "song.yaml"));
    ck_assert_int_eq(pty_finish(pty), 1);
    assert_contains(pty->output, ".config/wend/offset must hold an offset");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = NULL;
    TCase *cases = pty_case("calibrate", &suite);
    tcase_add_test(cases, a_steady_take_is_stored_and_jam_uses_it);
    tcase_add_loop_test(cases, a_hopeless_or_cancelled_take_changes_nothing, 0, 2);
    tcase_add_loop_test(cases, a_damaged_offset_is_reported_from_the_home_folder, 0, 5);
    return suite;
}
