// Estimates the player's timing offset from taps made to a click.
#ifndef CLI_JAM_CALIBRATION_H
#define CLI_JAM_CALIBRATION_H

#include <stdbool.h>

enum {
    CALIBRATION_TAPS = 16
};

// All in seconds; late is positive.
typedef struct Calibration {
    double offset; // the mean of the taps that were kept
    double spread; // their standard deviation
    int kept;
    bool steady; // enough of them agree for the offset to mean something
} Calibration;

// `errors` are the times from any click to each tap, and `period` is that between two clicks.
// Sound is late more often than players are early, so the offset is from -1/3 to 2/3 of the period.
Calibration calibration_measure(const double errors[CALIBRATION_TAPS], double period);

#endif
