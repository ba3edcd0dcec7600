#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

// Atomic, because any of the player's threads may run the handler.
static atomic_int caught;

void signal_note(int number)
{
    int none = 0;
    atomic_compare_exchange_strong(&caught, &none, number);
}

void signal_forget(int number)
{
    atomic_compare_exchange_strong(&caught, &number, 0);
}

void signals_defer(void)
{
    struct sigaction action = {.sa_handler = signal_note};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);

    // Under nohup a hangup stays ignored.
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
}

int signal_caught(void)
{
    return caught;
}

void signals_deliver(void)
{
    if (caught) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL); // JACK leaves SIGPIPE blocked
        signal(caught, SIG_DFL);
        raise(caught);
    }
}
