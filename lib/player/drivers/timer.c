#include "player/drivers/timer.h"

#include "base/diagnostics.h"

// It runs this far ahead of the ports, so that a late timer does not make a late note.
#define LOOKAHEAD (5 * MILLISECOND)

// A timer this late was suspended. It goes on from where it was, rather than rush to catch up.
#define SUSPENDED (250 * MILLISECOND)

// Times are reckoned from `origin`, never from each other, so none drifts.
static void run(void *user)
{
    Timer *timer = user;
    wend_thread_raise_priority();
    double origin = wend_now() + LOOKAHEAD;
    int64_t done = 0;
    while (atomic_load(&timer->running)) {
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

WendStatus wend_timer_start(Timer *timer, FillFunc fill, void *user, WendDiagnostics *diagnostics)
{
    timer->fill = fill;
    timer->user = user;
    atomic_store(&timer->running, true);
    const WendStatus status = wend_thread_start(&timer->thread, run, timer)
                                  ? WEND_OK
                                  : wend_report_no_memory(diagnostics);
    atomic_store(&timer->running, status == WEND_OK);
    return status;
}

void wend_timer_stop(Timer *timer)
{
    if (atomic_exchange(&timer->running, false)) {
        wend_thread_join(&timer->thread);
    }
}
