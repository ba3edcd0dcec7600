// Waking on time. A sleep ends late: by microseconds on one machine, and by a millisecond on
// another. An alarm measures that, sleeps so much less, and spins for the rest.
#ifndef WEND_PLAYER_ALARM_H
#define WEND_PLAYER_ALARM_H

// It starts zeroed.
typedef struct Alarm {
    double oversleep; // the worst of the recent ones, in seconds
} Alarm;

void wend_alarm_learn(Alarm *alarm, double overslept);

// How much of a wait to spend spinning.
double wend_alarm_spin(const Alarm *alarm, double wait);

// As wend_sleep_until(), and measures the oversleep.
void wend_alarm_sleep_until(Alarm *alarm, double deadline);

// The same, but it spins for the last moment.
void wend_alarm_wake_at(Alarm *alarm, double deadline);

#endif
