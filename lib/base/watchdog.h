// A callback with which a host can stop a performance that is taking too long.
#ifndef WEND_BASE_WATCHDOG_H
#define WEND_BASE_WATCHDOG_H

#include <stdbool.h>

typedef struct Watchdog {
    bool (*ask)(void *user); // or null
    void *user;
    bool has_refused; // after which it is not asked again
} Watchdog;

static inline bool wend_watchdog_allows(Watchdog *watchdog)
{
    if (watchdog->ask && !watchdog->has_refused) {
        watchdog->has_refused = !watchdog->ask(watchdog->user);
    }
    return !watchdog->has_refused;
}

#endif
