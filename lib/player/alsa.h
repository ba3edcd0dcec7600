// Trying ALSA without the complaints that it prints when there is no device.
#ifndef WEND_PLAYER_ALSA_H
#define WEND_PLAYER_ALSA_H

#include <stdbool.h>

#if WEND_HAVE_ALSA

// Calls `work` with ALSA's messages off on this thread.
void wend_alsa_quietly(void (*work)(void *user), void *user);

bool wend_alsa_has_sequencer(void);

#else
#define wend_alsa_quietly(work, user) (work)(user)
#define wend_alsa_has_sequencer() false
#endif

#endif
