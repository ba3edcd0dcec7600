#include "ticker.h"

#include "strbuf.h"

#include <wend/player.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

struct Ticker {
    WendEngine *engine;
    pthread_t thread;
    atomic_bool stopping;
};

static void *tick(void *user)
{
    static const struct timespec millisecond = {.tv_nsec = 1000000};
    Ticker *ticker = user;
    for (double then = wend_now(); !ticker->stopping;) {
        nanosleep(&millisecond, NULL);
        const double now = wend_now();
        wend_engine_advance(ticker->engine, now - then, then);
        then = now;
    }
    return NULL;
}

Ticker *ticker_new(WendEngine *engine)
{
    Ticker *ticker = checked(malloc(sizeof *ticker));
    ticker->engine = engine;
    atomic_init(&ticker->stopping, false);
    if (pthread_create(&ticker->thread, NULL, tick, ticker) != 0) {
        free(ticker);
        return NULL;
    }
    return ticker;
}

void ticker_free(Ticker *ticker)
{
    if (ticker) {
        ticker->stopping = true;
        pthread_join(ticker->thread, NULL);
        free(ticker);
    }
}
