#include "base/macros.h"
#include "platform/clock.h"
#include "player/alarm.h"
#include "support/suite.h"

#define LONG_WAIT 1.0

static double spin_ms(const Alarm *alarm, double wait)
{
    return wend_alarm_spin(alarm, wait) / MILLISECOND;
}

static const struct {
    double overslept_ms, wait_ms, spin_ms;
} spins[] = {
    {0, 25, 0.2},    // a punctual machine
    {-1, 25, 0.2},   // woken early
    {0.4, 25, 0.8},  // twice what was overslept
    {500, 25, 2},    // a stall is not spun away
    {500, 1, 0.5},   // dense messages leave half of the core free
    {500, 0.1, 0.2}, // too short to sleep at all
};

START_TEST(the_spin_follows_the_oversleep_within_bounds)
{
    Alarm alarm = {0};
    wend_alarm_learn(&alarm, spins[_i].overslept_ms * MILLISECOND);
    ck_assert_double_eq_tol(spin_ms(&alarm, spins[_i].wait_ms * MILLISECOND), spins[_i].spin_ms,
                            1e-9);
}
END_TEST

static void wake_on_time(Alarm *alarm, int times)
{
    for (int i = 0; i < times; i++) {
        wend_alarm_learn(alarm, 0);
    }
}

START_TEST(a_stall_is_remembered_and_then_forgotten)
{
    Alarm alarm = {0};
    wend_alarm_learn(&alarm, 60.0);
    wake_on_time(&alarm, 100);
    ck_assert_double_eq_tol(spin_ms(&alarm, LONG_WAIT), 2, 1e-9);
    wake_on_time(&alarm, 2000);
    ck_assert_double_eq_tol(spin_ms(&alarm, LONG_WAIT), 0.2, 1e-9);
}
END_TEST

START_TEST(a_deadline_already_past_is_not_an_oversleep)
{
    Alarm alarm = {0};
    wend_alarm_wake_at(&alarm, wend_now() - 1);
    ck_assert_double_eq_tol(spin_ms(&alarm, LONG_WAIT), 0.2, 1e-9);
}
END_TEST

START_TEST(it_never_wakes_early)
{
    Alarm alarm = {0};
    wend_alarm_learn(&alarm, MILLISECOND);
    const double deadline = wend_now() + 5 * MILLISECOND;
    wend_alarm_wake_at(&alarm, deadline);
    ck_assert_double_ge(wend_now(), deadline);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tcase = tcase_create("alarm");
    tcase_add_loop_test(tcase, the_spin_follows_the_oversleep_within_bounds, 0, COUNT_OF(spins));
    tcase_add_test(tcase, a_stall_is_remembered_and_then_forgotten);
    tcase_add_test(tcase, a_deadline_already_past_is_not_an_oversleep);
    tcase_add_test(tcase, it_never_wakes_early);
    Suite *suite = suite_create("alarm");
    suite_add_tcase(suite, tcase);
    return suite;
}
