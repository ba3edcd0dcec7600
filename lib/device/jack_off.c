// Without libjack no server is ever found, so there is never a watch to ask.
#include "device/jack.h"

#include <stddef.h>

JackWatch *wend_jack_watch_open(void)
{
    return NULL;
}

void wend_jack_watch_close(JackWatch *watch)
{
    (void)watch;
}

uint32_t wend_jack_sample_rate(const JackWatch *watch)
{
    (void)watch;
    return 0;
}

double wend_jack_latency(const JackWatch *watch)
{
    (void)watch;
    return 0;
}

uint32_t wend_jack_cycle(const JackWatch *watch)
{
    (void)watch;
    return 0;
}

bool wend_jack_await_delivery(JackWatch *watch, uint32_t cycle)
{
    (void)watch;
    (void)cycle;
    return false;
}

bool wend_jack_is_lost(const JackWatch *watch)
{
    (void)watch;
    return true;
}
