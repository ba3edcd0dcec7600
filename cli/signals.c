#include "signals.h"

#include "platform/system.h"

#include <stdatomic.h>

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
    system_catch_signals(signal_note);
}

int signal_caught(void)
{
    return caught;
}

void signals_deliver(void)
{
    if (caught) {
        system_end_by_signal(caught);
    }
}
