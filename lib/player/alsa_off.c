// For systems without ALSA.
#include "player/alsa.h"

void wend_alsa_quietly(void (*work)(void *user), void *user)
{
    work(user);
}

bool wend_alsa_has_sequencer(void)
{
    return false;
}
