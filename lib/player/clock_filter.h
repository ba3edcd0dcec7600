// The time and spacing of a clock's pulses, with their jitter smoothed away. It fits a line through
// ever more of them while the tempo holds, and through fewer again when that changes.
#ifndef WEND_PLAYER_CLOCK_FILTER_H
#define WEND_PLAYER_CLOCK_FILTER_H

// All zeros has had no pulse.
typedef struct ClockFilter {
    double time;   // of the last pulse, without its jitter
    double period; // 0 until there have been two
    double span;   // the seconds since the first
    double window; // about how many pulses the line is fitted through
    double error;  // of the last pulse
    double drift;  // the recent errors' mean, which leaves zero when the tempo changes
    double jitter; // the usual difference between one error and the next
} ClockFilter;

void wend_clock_filter_add(ClockFilter *filter, double time);

// The same, for a pulse that begins a new run: the tempo may have held, but not the phase.
void wend_clock_filter_restart(ClockFilter *filter, double time);

#endif
