// Without libjack no server is ever found, so there is never a client to ask.
#include "player/drivers/jack.h"

Jack *wend_jack_open(const char *name)
{
    (void)name;
    return NULL;
}

void wend_jack_close(Jack *jack)
{
    (void)jack;
}

uint32_t wend_jack_sample_rate(const Jack *jack)
{
    (void)jack;
    return 0;
}

bool wend_jack_list(const Jack *jack, int api, PortNames *names)
{
    (void)jack;
    (void)api;
    (void)names;
    return true;
}

MidiConnection *wend_jack_add_midi_port(Jack *jack, const MidiConnectionConfig *config)
{
    (void)jack;
    (void)config;
    return NULL;
}

bool wend_jack_add_speakers(Jack *jack)
{
    (void)jack;
    return false;
}

void wend_jack_play(Jack *jack, FillFunc fill, void *user)
{
    (void)jack;
    (void)fill;
    (void)user;
}

uint32_t wend_jack_cycle(const Jack *jack)
{
    (void)jack;
    return 0;
}

bool wend_jack_await_delivery(Jack *jack, uint32_t cycle)
{
    (void)jack;
    (void)cycle;
    return false;
}

bool wend_jack_is_lost(const Jack *jack)
{
    (void)jack;
    return true;
}
