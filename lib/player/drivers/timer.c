// The driver of a player that has neither sound nor a port in JACK's cycle.
#include "player/driver.h"

#include "platform/clock.h"
#include "platform/thread.h"

#include <stdlib.h>

enum {
    TIMER_RATE = 1000000, // its frames are microseconds
};

// It runs this far ahead of the ports, so that a late timer does not make a late note.
#define LOOKAHEAD (5 * MILLISECOND)

// A timer this late was suspended. It goes on from where it was, rather than rush to catch up.
#define SUSPENDED (250 * MILLISECOND)

typedef struct Timer {
    Driver driver;
    bool realtime;
    FillFunc fill;
    void *user;
    Thread thread;
    atomic_bool stopping;
} Timer;

// Times are counted from `origin`, never from each other, so none drifts.
static void run(void *user)
{
    Timer *timer = user;
    if (timer->realtime) {
        wend_thread_raise_priority();
    }
    double origin = wend_now() + LOOKAHEAD;
    int64_t done = 0;
    while (!atomic_load(&timer->stopping)) {
        const double now = wend_now();
        const double heard_at = origin + (double)done / TIMER_RATE;
        const double behind = now + LOOKAHEAD - heard_at;
        if (behind > SUSPENDED) {
            origin += behind;
        } else if (behind > 0) {
            const uint32_t frames = (uint32_t)(behind * TIMER_RATE);
            timer->fill(timer->user, NULL, frames, heard_at);
            done += frames;
        }
        wend_sleep(MILLISECOND);
    }
}

static bool start(Driver *driver, FillFunc fill, void *user)
{
    Timer *timer = (Timer *)driver;
    timer->fill = fill;
    timer->user = user;
    return wend_thread_start(&timer->thread, run, timer);
}

static void close_timer(Driver *driver)
{
    Timer *timer = (Timer *)driver;
    atomic_store(&timer->stopping, true);
    wend_thread_join(&timer->thread);
    free(timer);
}

Driver *wend_timer_open(bool realtime)
{
    Timer *timer = malloc(sizeof *timer);
    if (timer) {
        *timer = (Timer){
            .driver = {.name = "the timer",
                       .rate = TIMER_RATE,
                       .start = start,
                       .close = close_timer},
            .realtime = realtime,
        };
    }
    return (Driver *)timer;
}
