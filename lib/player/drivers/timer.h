// A thread that drives a player that has neither sound nor JACK's cycle to go by.
#ifndef WEND_PLAYER_DRIVERS_TIMER_H
#define WEND_PLAYER_DRIVERS_TIMER_H

#include "platform/clock.h"
#include "platform/thread.h"
#include "player/timeline.h"

#include <stdbool.h>

enum {
    TIMER_RATE = 1000000, // its frames are microseconds
};

// All zeros is stopped.
typedef struct Timer {
    FillFunc fill;
    void *user;
    Thread thread;
    atomic_bool running;
} Timer;

// `fill` gets no samples, and any number of frames. Errors: MEMORY.
WendStatus wend_timer_start(Timer *timer, FillFunc fill, void *user, WendDiagnostics *diagnostics);

void wend_timer_stop(Timer *timer);

#endif
