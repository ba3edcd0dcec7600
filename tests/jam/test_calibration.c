#include "jam/calibration.h"
#include "support/suite.h"

#include <math.h>
#include <stdlib.h>

#define PERIOD 0.6

enum {
    TRIALS = 2000
};

static unsigned short seed[3] = {1, 2, 3};

static double normal(double deviation)
{
    return deviation * sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
}

// The first `strays` taps are anywhere.
static Calibration play(double offset, double deviation, int strays)
{
    double errors[CALIBRATION_TAPS];
    for (int i = 0; i < CALIBRATION_TAPS; i++) {
        const double error = i < strays ? PERIOD * erand48(seed) : offset + normal(deviation);
        errors[i] = remainder(error, PERIOD);
    }
    return calibration_measure(errors, PERIOD);
}

START_TEST(outliers_do_not_move_the_offset)
{
    const double errors[CALIBRATION_TAPS] = {0.25, 0.03, 0.05, 0.03, 0.05, -0.2, 0.03, 0.05,
                                             0.03, 0.05, 0.16, 0.03, 0.05, 0.03, 0.05, 0.28};
    const Calibration result = calibration_measure(errors, PERIOD);
    ck_assert(result.steady);
    ck_assert_int_eq(result.kept, 12);
    ck_assert_double_eq_tol(result.offset, 0.04, 1e-9);
    ck_assert_double_eq_tol(result.spread, 0.01, 1e-9);
}
END_TEST

// At 300 ms, half of the taps are nearer to the next click.
START_TEST(a_human_is_measured_whether_early_or_late)
{
    static const double offsets[] = {-0.12, 0, 0.035, 0.3, 0.36};
    int good = 0;
    for (int i = 0; i < TRIALS; i++) {
        const Calibration result = play(offsets[_i], 0.02, 2);
        good += result.steady && fabs(result.offset - offsets[_i]) < 0.02;
    }
    ck_assert_int_ge(good, TRIALS * 97 / 100);
}
END_TEST

START_TEST(tapping_at_random_is_refused)
{
    int accepted = 0;
    for (int i = 0; i < TRIALS; i++) {
        accepted += play(0, 0, CALIBRATION_TAPS).steady;
    }
    ck_assert_int_le(accepted, TRIALS / 100);
}
END_TEST

START_TEST(tapping_twice_a_click_is_refused)
{
    double errors[CALIBRATION_TAPS];
    for (int i = 0; i < CALIBRATION_TAPS; i++) {
        errors[i] = i * PERIOD / 2;
    }
    ck_assert(!calibration_measure(errors, PERIOD).steady);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("take");
    TCase *cases = tcase_create("take");
    tcase_add_test(cases, outliers_do_not_move_the_offset);
    tcase_add_loop_test(cases, a_human_is_measured_whether_early_or_late, 0, 5);
    tcase_add_test(cases, tapping_at_random_is_refused);
    tcase_add_test(cases, tapping_twice_a_click_is_refused);
    suite_add_tcase(suite, cases);
    return suite;
}
