#include "calibration.h"

#include <math.h>
#include <stdlib.h>

// A tap is an outlier beyond three standard deviations, as the median deviation estimates them.
#define DEVIATIONS (3 * 1.4826)
#define LEAST_REACH 0.025
#define MOST_REACH 0.090
#define WIDEST_SPREAD 0.045

enum {
    FEWEST_KEPT = 11
};

// A median that works on a circle: the tap that is nearest to all the others.
static double middle_tap(const double *errors, double period)
{
    double middle = 0;
    double least = INFINITY;
    for (int i = 0; i < CALIBRATION_TAPS; i++) {
        double distance = 0;
        for (int j = 0; j < CALIBRATION_TAPS; j++) {
            distance += fabs(remainder(errors[j] - errors[i], period));
        }
        if (distance < least) {
            least = distance;
            middle = errors[i];
        }
    }
    return middle;
}

static int by_size(const void *a, const void *b)
{
    const double first = fabs(*(const double *)a);
    const double second = fabs(*(const double *)b);
    return (first > second) - (first < second);
}

Calibration calibration_measure(const double errors[CALIBRATION_TAPS], double period)
{
    const double middle = middle_tap(errors, period);
    double deviations[CALIBRATION_TAPS];
    for (int i = 0; i < CALIBRATION_TAPS; i++) {
        deviations[i] = remainder(errors[i] - middle, period);
    }
    qsort(deviations, CALIBRATION_TAPS, sizeof *deviations, by_size);
    const double reach =
        fmin(fmax(DEVIATIONS * fabs(deviations[CALIBRATION_TAPS / 2]), LEAST_REACH), MOST_REACH);

    Calibration result = {0};
    double sum = 0;
    double squares = 0;
    for (; result.kept < CALIBRATION_TAPS && fabs(deviations[result.kept]) <= reach;
         result.kept++) {
        sum += deviations[result.kept];
        squares += deviations[result.kept] * deviations[result.kept];
    }
    const double mean = sum / result.kept; // the middle tap is always kept
    result.offset = remainder(middle + mean - period / 6, period) + period / 6;
    result.spread = sqrt(fmax(squares / result.kept - mean * mean, 0));
    result.steady = result.kept >= FEWEST_KEPT && result.spread <= WIDEST_SPREAD;
    return result;
}
